# SPDX-License-Identifier: GPL-2.0
#
# The reverse of unpack.awk, for all bases at once: writes patches/ from the whole
# files BASE/NUMBER. Reads "BASE NUMBER cover|patch TOPIC", in the order of each
# series. What comes first is stored whole, but the topic "plain" before all.

function subject_slug(file,	i, slug)
{
	for (i = 1; text[file, i] !~ /^Subject: /; i++)
		;
	slug = text[file, i]
	while (text[file, ++i] ~ /^ /)
		slug = slug text[file, i]
	gsub(/\?= |=\?UTF-8\?q\?|\?=$/, "", slug)
	sub(/^Subject: \[PATCH\]/, "", slug)
	gsub(/(=[0-9A-F][0-9A-F]|[^A-Za-z0-9._])+/, "-", slug)
	gsub(/\.\.+/, ".", slug)
	gsub(/^[-.]+|[-.]+$/, "", slug)
	return slug
}

# The lines that a patch adds and removes, and the files that it names.
function change(file,	i, lines, in_diff)
{
	for (i = 1; i <= size[file]; i++) {
		if (in_diff ? text[file, i] !~ /^( |@@|$)/ : text[file, i] ~ /^Overlay: /)
			lines = lines "\n" text[file, i]
		in_diff += is_patch[file] ? text[file, i] == "---" : 0
	}
	return lines
}

function bare(file)
{
	if (!(file in has_bare))
		write_bare(file, file ".bare")
	has_bare[file]
	return file ".bare"
}

# Sets "difference", and returns its number of lines.
function compare(old, new,	command, line, n)
{
	difference = ""
	command = "diff --text -U1 " bare(old) " " bare(new)
	while ((command | getline line) > 0)
		if (++n > 2)
			difference = difference line "\n"
	close(command)
	return n ? n - 2 : 0
}

function new_path(file, suffix,	folder, path, n)
{
	folder = base[file] "/" topic[file]
	if (!folders[folder]++ && system("mkdir -p patches/" folder))
		exit 1
	if (!is_patch[file])
		return folder "/0000-cover-letter" (suffix == ".port" ? suffix : ".txt")
	if (folder == plain)
		return sprintf("%s/%04d-%.52s%s", folder, ++numbered, title[file], suffix)
	path = folder "/" substr(title[file], 1, 100)
	n = ++named[tolower(path)]
	return path (n > 1 ? "~" n : "") suffix
}

# Sets home[file], which is the file that its series names. The same change is
# never stored whole again; another with its title is, unless a port is much shorter.
function store(file,	lines, count, relative, i, cost, least, parent, port)
{
	lines = is_patch[file] ? change(file) : file
	if (base[file] "/" topic[file] != plain)
		count = split(with_change[lines] with_title[title[file]], relative, " ")
	for (i = 1; i <= count; i++) {
		cost = compare(relative[i], file)
		if (i == 1 || cost < least) {
			least = cost
			parent = relative[i]
			port = difference
		}
	}

	if (count && !least) {
		home[file] = home[parent]
		original[file] = parent
		return
	}
	if (count && (with_change[lines] != "" || 3 * least <= 2 * size[file])) {
		home[file] = new_path(file, ".port")
		printf "Port of patches/%s\n%s", home[parent], port >("patches/" home[file])
		close("patches/" home[file])
	} else {
		home[file] = new_path(file, ".patch")
		write_whole(file, numbers[file], "patches/" home[file])
		original[file] = file
	}
	with_change[lines] = with_change[lines] " " file
	with_title[title[file]] = with_title[title[file]] " " file
}

function list(file,	entry, own)
{
	own = index(home[file], base[file] "/") == 1
	entry = own ? substr(home[file], length(base[file]) + 2) : "../" home[file]
	print entry >("patches/" base[file] "/series")
	if (numbers[file] != "" && (original[file] != file || uses[base[file], home[file]] > 1))
		print entry numbers[file] >("patches/" base[file] "/line-numbers")
}

{
	file = files[NR] = $1 "/" $2
	load(file)
	base[file] = $1
	topic[file] = $4
	title[file] = is_patch[file] ? subject_slug(file) : "cover " $4
	if (!folders[$1]++ && system("mkdir -p patches/" $1))
		exit 1
}

END {
	for (n = 1; n <= NR; n++)
		if (base[files[n]] "/" topic[files[n]] == plain)
			store(files[n])
	for (n = 1; n <= NR; n++) {
		if (!(files[n] in home))
			store(files[n])
		uses[base[files[n]], home[files[n]]]++
	}
	for (n = 1; n <= NR; n++)
		list(files[n])
}
