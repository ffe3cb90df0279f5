/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_CALL_H
#define __PERF_PROFILE_CALL_H

struct code_source;
struct source_span;
struct trace;

/* If the branch of @trace calls a function, the start of that; else NULL */
const struct source_span *trace__callee(const struct trace *trace, struct code_source *source);

#endif /* __PERF_PROFILE_CALL_H */
