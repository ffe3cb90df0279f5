// SPDX-License-Identifier: GPL-2.0
/* GCC's profile in memory. It is sorted, so that the same counts give the same file. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "debug.h"
#include "profile/gcov-tree.h"
#include "profile/set.h"

static int compare_to_name(const char *text, const char *file, const struct gcov_name *name)
{
	return strcmp(text, name->text) ?: strcmp(file, name->file);
}

struct gcov_name *gcov_tree__name(struct gcov_tree *tree, const char *text, const char *file)
{
	struct rb_node **link = &tree->names.rb_node, *above = NULL;
	size_t size = strlen(text) + 1;
	struct gcov_name *name;

	while (*link) {
		int order;

		above = *link;
		name = rb_entry(above, struct gcov_name, rb_node);
		order = compare_to_name(text, file, name);
		if (!order)
			return name;
		link = order < 0 ? &above->rb_left : &above->rb_right;
	}

	name = zalloc(sizeof(*name) + size + strlen(file) + 1);
	if (!name)
		return NULL;

	memcpy(name->text, text, size);
	name->file = memcpy(name->text + size, file, strlen(file));
	rb_link_node(&name->rb_node, above, link);
	rb_insert_color(&name->rb_node, &tree->names);
	tree->nr_names++;
	return name;
}

static int compare_to_node(u32 place, const char *name, const char *file,
			   const struct gcov_node *node)
{
	if (place != node->place)
		return place < node->place ? -1 : 1;

	return name ? compare_to_name(name, file, node->name) : 0;
}

struct gcov_node *gcov_tree__child(struct gcov_tree *tree, struct gcov_node *parent, u32 place,
				   const char *name, const char *file)
{
	struct rb_node **link, *above = NULL;
	struct gcov_node *node;
	struct rb_root *root;

	if (!parent)
		return NULL;

	file = file ?: "";
	root = name ? &parent->callees : &parent->lines;
	for (link = &root->rb_node; *link;) {
		int order;

		above = *link;
		node = rb_entry(above, struct gcov_node, rb_node);
		order = compare_to_node(place, name, file, node);
		if (!order)
			return node;
		link = order < 0 ? &above->rb_left : &above->rb_right;
	}

	node = zalloc(sizeof(*node));
	if (node && name)
		node->name = gcov_tree__name(tree, name, file);
	if (!node || (name && !node->name)) {
		free(node);
		tree->is_short = true;
		return NULL;
	}

	node->place = place;
	rb_link_node(&node->rb_node, above, link);
	rb_insert_color(&node->rb_node, root);
	if (name)
		parent->nr_callees++;
	else
		parent->nr_lines++;
	return node;
}

u64 gcov_sum(u64 a, u64 b)
{
	return a > INT64_MAX || b > INT64_MAX - a ? INT64_MAX : a + b;
}

void gcov_node__add(struct gcov_node *node, u64 count)
{
	if (node)
		node->count = gcov_sum(node->count, count);
}

/* GCC knows a function's file from 16 on, and then only the last part of its path. */
static const char *file_for(const struct gcov_name *name, int gcc_version)
{
	return gcc_version < 16 ? "" : profile__base_name(name->file);
}

/*
 * Up to 12, GCC knows no discriminators. It lets the last entry of a line replace the
 * others, and misses an inlined function that has one.
 */
static u32 place_for(const struct gcov_node *node, int gcc_version)
{
	return gcc_version <= 12 ? node->place & 0xffff0000 : node->place;
}

/* Calls always add up. Where lines meet, they add up if @sum, or else the largest counts. */
static void add_node(struct gcov_tree *tree, struct gcov_node *to, const struct gcov_node *from,
		     int gcc_version, bool sum)
{
	const struct gcov_node *node;
	struct gcov_node *child;

	if (!to)
		return;

	if (sum || from->name)
		gcov_node__add(to, from->count);
	else
		to->count = max(to->count, from->count);

	gcov__for_each(node, &from->lines) {
		child = gcov_tree__child(tree, to, place_for(node, gcc_version), NULL, NULL);
		add_node(tree, child, node, gcc_version, sum);
	}

	gcov__for_each(node, &from->callees) {
		child = gcov_tree__child(tree, to, place_for(node, gcc_version), node->name->text,
					 file_for(node->name, gcc_version));
		add_node(tree, child, node, gcc_version, sum);
	}
}

static void warn_of_namesakes(const struct gcov_tree *tree, int gcc_version)
{
	const struct gcov_node *function;

	gcov__for_each(function, &tree->root.callees) {
		const struct gcov_name *name = function->name, *other;
		char text[ESCAPED_PATH_SIZE], file[ESCAPED_PATH_SIZE];

		for (struct rb_node *at = rb_next(&function->rb_node); at; at = rb_next(at)) {
			other = rb_entry(at, struct gcov_node, rb_node)->name;
			if (strcmp(name->text, other->text))
				break;
			if (strcmp(file_for(name, gcc_version), file_for(other, gcc_version)))
				continue;

			pr_warning("Two functions called %s share their counts, in %s",
				   escape_path(text, name->text),
				   escape_path(file, name->file[0] ? name->file : "some file"));
			pr_warning(" and %s: rename one\n",
				   escape_path(file, other->file[0] ? other->file : "another"));
			break;
		}
	}
}

void gcov_tree__add(struct gcov_tree *tree, const struct gcov_tree *from, int gcc_version)
{
	struct gcov_tree folded = {};

	warn_of_namesakes(from, gcc_version);

	/* A line ran as often as that of its blocks which ran most. */
	add_node(&folded, &folded.root, &from->root, gcc_version, false);
	add_node(tree, &tree->root, &folded.root, gcc_version, true);
	tree->is_short |= from->is_short || folded.is_short;
	gcov_tree__exit(&folded);
}

static void delete_nodes(struct rb_root *root)
{
	struct gcov_node *node, *next;

	rbtree_postorder_for_each_entry_safe(node, next, root, rb_node) {
		delete_nodes(&node->lines);
		delete_nodes(&node->callees);
		free(node);
	}
}

void gcov_tree__exit(struct gcov_tree *tree)
{
	struct gcov_name *name, *next;

	delete_nodes(&tree->root.callees);
	rbtree_postorder_for_each_entry_safe(name, next, &tree->names, rb_node)
		free(name);
}
