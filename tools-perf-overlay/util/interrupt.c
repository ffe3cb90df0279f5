// SPDX-License-Identifier: GPL-2.0
/* Ctrl-C for the commands that read a recording */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "data.h"
#include "debug.h"
#include "interrupt.h"
#include "session.h"

bool interrupt_drains_queue;

static sig_atomic_t interrupted;
static int input_pipe = -1;

static void interrupt__handler(int sig __maybe_unused)
{
	int saved_errno = errno;

	interrupted = 1;
	session_done = 1;

	/*
	 * System calls have to be restarted, or stdio would lose output. Let a
	 * read() that waits for the pipe find the end of the input instead.
	 */
	if (input_pipe >= 0) {
		int empty = open("/dev/null", O_RDONLY);

		dup2(empty, input_pipe);
		close(empty);
	}
	errno = saved_errno;
}

void perf_session__stop_on_interrupt(struct perf_session *session)
{
	input_pipe = perf_data__is_pipe(session->data) ? perf_data__fd(session->data) : -1;
	signal(SIGINT, interrupt__handler);
}

static void interrupt__do_nothing(int sig __maybe_unused)
{
}

/* Once the output is sure to be whole. SIG_IGN would pass on to children. */
void interrupt__ignore(void)
{
	signal(SIGINT, interrupt__do_nothing);
}

/* The status to exit with, for a command that has returned @status */
int interrupt__exit_status(int status)
{
	if (!interrupted)
		return status;

	pr_err("Interrupted: the output is incomplete.\n");
	return 128 + SIGINT;
}
