# SPDX-License-Identifier: GPL-2.0
#
# Writes the series of "base" to the folder "out" as whole files 1, 2, ..., and
# prints "NUMBER cover|patch TOPIC STORED-FILE" for each. Runs at the project's top.

function stored(from_base, entry)
{
	return "patches/" (entry ~ /^\.\.\// ? substr(entry, 4) : from_base "/" entry)
}

function keep(file, line)
{
	text[file, ++size[file]] = line
}

# A port fits at the stated lines, letter for letter, or not at all.
function load_port(file,	line, parent, at, range, mark)
{
	if (file in loading || (getline line <file) <= 0 || !sub(/^Port of /, "", line))
		die(file " is missing, or no port")
	loading[file]
	parent = line
	resolve(parent)
	is_patch[file] = is_patch[parent]
	date[file] = date[parent]

	at = 1
	while ((getline line <file) > 0) {
		mark = substr(line, 1, 1)
		if (mark == "@") {
			split(substr(line, 5), range, /[, ]/)
			while (at < range[1] + 0)
				keep(file, text[parent, at++])
			continue
		}
		line = substr(line, 2)
		if (mark != "+" && (at > size[parent] || text[parent, at++] "" != line))
			die(file " does not fit " parent)
		if (mark != "-")
			keep(file, line)
	}
	close(file)
	while (at <= size[parent])
		keep(file, text[parent, at++])
}

function resolve(file)
{
	if (file in resolved)
		return
	if (file ~ /\.port$/)
		load_port(file)
	else
		load(file)
	resolved[file]
}

BEGIN {
	numbers_file = "patches/" base "/line-numbers"
	while ((getline <numbers_file) > 0)
		moved[$1, ++listed[$1]] = substr($0, length($1) + 1)

	while ((getline entry <("patches/" base "/series")) > 0) {
		file = stored(base, entry)
		resolve(file)
		if (!is_patch[file]) {
			topic = entry
			sub(/\/[^\/]*$/, "", topic)
			sub(/.*\//, "", topic)
		} else if (topic == "") {
			die(file " has no cover letter before it")
		}
		# A base that takes a patch twice lists its numbers twice.
		hunks = (entry, ++taken[entry]) in moved ? moved[entry, taken[entry]] : numbers[file]
		if (!write_whole(file, hunks, out "/" ++count))
			die(numbers_file " does not fit " file)
		print count, is_patch[file] ? "patch" : "cover", topic, file
	}
}
