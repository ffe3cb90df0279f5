# SPDX-License-Identifier: GPL-2.0
#
# What pack.awk and unpack.awk share. A file is held as text[FILE, 1..size[FILE]].
#
# The bare form of a patch lacks what would set equal changes apart: its date,
# and the numbers of its hunks. Ports are differences between bare forms.

function die(message)
{
	print message >"/dev/stderr"
	exit 1
}

# Keeps the bare form of a file, and beside it its date and numbers.
function load(file,	line, status, n, in_diff, word)
{
	while ((status = getline line <file) > 0) {
		if (!n)
			is_patch[file] = line ~ /^From 0+ /
		if (is_patch[file] && !(file in date) && line ~ /^Date: /) {
			date[file] = line
			line = "Date:"
		} else if (is_patch[file] && line ~ /^diff --git /) {
			in_diff = 1
		} else if (in_diff && match(line, /^@@ -[0-9,]+ \+[0-9,]+ @@/)) {
			split(line, word, " ")
			numbers[file] = numbers[file] " " word[2] word[3]
			line = "@@" substr(line, RLENGTH + 1)
		}
		text[file, ++n] = line
	}
	if (status < 0)
		die(file " is missing")
	close(file)
	size[file] = n
}

# Writes the bare form of a file to "to".
function write_bare(file, to,	i)
{
	for (i = 1; i <= size[file]; i++)
		print text[file, i] >to
	close(to)
}

# Writes it with its date and the given numbers. Returns whether they were one a hunk.
function write_whole(file, hunks, to,	i, line, dated, in_diff, hunk, count, used)
{
	count = split(hunks, hunk, " ")
	for (i = 1; i <= size[file]; i++) {
		line = text[file, i]
		if (is_patch[file] && line == "Date:" && !dated++) {
			line = date[file]
		} else if (is_patch[file] && line ~ /^diff --git /) {
			in_diff = 1
		} else if (in_diff && line ~ /^@@( |$)/) {
			sub(/\+/, " +", hunk[++used])
			line = "@@ " hunk[used] " " line
		}
		print line >to
	}
	close(to)
	return used == count
}
