// SPDX-License-Identifier: GPL-2.0
/* Which branches are calls in the source. A compiler makes jumps of some. */
#include <string.h>

#include "code/insn.h"
#include "code/source.h"
#include "profile/call.h"
#include "profile/trace.h"

const struct source_span *trace__callee(const struct trace *trace, struct code_source *source)
{
	const struct source_span *callee, *caller;

	if (trace->kind != TRACE_TAKEN || !trace->to || trace->flow == INSN_RET ||
	    trace->flow == INSN_ERET)
		return NULL;

	callee = code_source__find(source, trace->to);
	if (!callee || callee->function->entry != trace->to)
		return NULL;

	if (!trace->from || insn_flow__is_call(trace->flow))
		return callee;

	/* A loop may start at the entry, and a function may go on in a part that was split off. */
	caller = code_source__find(source, trace->from);
	if (caller && !strcmp(caller->function->body.name, callee->function->body.name))
		return NULL;

	return callee;
}
