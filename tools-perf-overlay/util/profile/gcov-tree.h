/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_GCOV_TREE_H
#define __PERF_PROFILE_GCOV_TREE_H

#include <stdbool.h>
#include <linux/rbtree.h>
#include <linux/types.h>

/*
 * @file is the source of a static function, or else empty. @index is the place of the
 * name in the profile's table, once that is written.
 */
struct gcov_name {
	struct rb_node	rb_node;
	u32		index;
	const char	*file;
	char		text[];
};

/**
 * struct gcov_node - a function, a line of one, or a function that a line calls.
 * @rb_node: among its parent's @lines or @callees, by @place and then by @name
 * @place: of a line or an inlined function: the line's offset from that on which the
 *	   parent is declared in the upper half, and its discriminator in the lower
 * @name: NULL for a line
 * @count: how often the line ran or the function was called; 0 if it is inlined
 * @lines: of a function
 * @callees: those that are inlined into a function, or called by a line
 * @nr_lines: how many @lines there are
 * @nr_callees: and how many @callees
 */
struct gcov_node {
	struct rb_node		rb_node;
	u32			place;
	const struct gcov_name	*name;
	u64			count;
	struct rb_root		lines;
	struct rb_root		callees;
	u32			nr_lines;
	u32			nr_callees;
};

/**
 * struct gcov_tree - GCC's profile, in no version. All zeroes is an empty one.
 * @root: its callees are the functions
 * @names: all that the nodes have
 * @nr_names: how many those are
 * @is_short: memory ran out
 */
struct gcov_tree {
	struct gcov_node	root;
	struct rb_root		names;
	u32			nr_names;
	bool			is_short;
};

#define gcov__for_each(pos, root)						\
	for (struct rb_node *rb_ = rb_first(root);				\
	     rb_ && ((pos) = rb_entry(rb_, typeof(*(pos)), rb_node)); rb_ = rb_next(rb_))

/* Finds or makes one. Returns NULL for lack of memory. */
struct gcov_name *gcov_tree__name(struct gcov_tree *tree, const char *text, const char *file);

/*
 * Finds or makes a child of @parent: a line if @name is NULL, or else a callee. Returns
 * NULL for lack of memory, or if @parent is NULL. @file may be NULL.
 */
struct gcov_node *gcov_tree__child(struct gcov_tree *tree, struct gcov_node *parent, u32 place,
				   const char *name, const char *file);

/* Adds @from to @tree, less the distinctions that a version of GCC does not make. */
void gcov_tree__add(struct gcov_tree *tree, const struct gcov_tree *from, int gcc_version);

/* Does nothing without a @node */
void gcov_node__add(struct gcov_node *node, u64 count);

/* GCC's counters are signed, and must not overflow. */
u64 gcov_sum(u64 a, u64 b);

void gcov_tree__exit(struct gcov_tree *tree);

#endif /* __PERF_PROFILE_GCOV_TREE_H */
