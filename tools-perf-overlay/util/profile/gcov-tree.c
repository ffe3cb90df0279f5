// SPDX-License-Identifier: GPL-2.0
/* GCC's profile in memory. It is sorted, so that the same counts give the same file. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "profile/gcov-tree.h"

static const struct gcov_name *findnew_name(struct gcov_tree *tree, const char *text)
{
	struct rb_node **link = &tree->names.rb_node, *above = NULL;
	size_t size = strlen(text) + 1;
	struct gcov_name *name;

	while (*link) {
		int order;

		above = *link;
		name = rb_entry(above, struct gcov_name, rb_node);
		order = strcmp(text, name->text);
		if (!order)
			return name;
		link = order < 0 ? &above->rb_left : &above->rb_right;
	}

	name = zalloc(sizeof(*name) + size);
	if (!name)
		return NULL;

	memcpy(name->text, text, size);
	rb_link_node(&name->rb_node, above, link);
	rb_insert_color(&name->rb_node, &tree->names);
	tree->nr_names++;
	return name;
}

static int compare_to_node(u32 place, const char *name, const struct gcov_node *node)
{
	if (place != node->place)
		return place < node->place ? -1 : 1;

	return name ? strcmp(name, node->name->text) : 0;
}

struct gcov_node *gcov_tree__child(struct gcov_tree *tree, struct gcov_node *parent, u32 place,
				   const char *name)
{
	struct rb_node **link, *above = NULL;
	struct gcov_node *node;
	struct rb_root *root;

	if (!parent)
		return NULL;

	root = name ? &parent->callees : &parent->lines;
	for (link = &root->rb_node; *link;) {
		int order;

		above = *link;
		node = rb_entry(above, struct gcov_node, rb_node);
		order = compare_to_node(place, name, node);
		if (!order)
			return node;
		link = order < 0 ? &above->rb_left : &above->rb_right;
	}

	node = zalloc(sizeof(*node));
	if (node && name)
		node->name = findnew_name(tree, name);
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
