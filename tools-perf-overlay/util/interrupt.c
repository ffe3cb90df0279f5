// SPDX-License-Identifier: GPL-2.0
/* Ctrl-C for the commands that read a recording */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "data.h"
#include "debug.h"
#include "interrupt.h"
#include "session.h"

/* How long a writer that was interrupted too has to send what it still holds */
#define LAST_DATA_SECONDS	5

bool interrupt_drains_queue;

static sig_atomic_t interrupted, ending;
static int input_pipe = -1, empty_input = -1;

static void watch_pipe(struct perf_data *data)
{
	if (empty_input < 0)
		empty_input = open("/dev/null", O_RDONLY | O_CLOEXEC);
	input_pipe = perf_data__fd(data);
}

/*
 * System calls have to be restarted after a signal, or stdio would lose output.
 * Let a read() that waits for the pipe find the end of the input instead.
 */
static void end_pipe(void)
{
	int saved_errno = errno;

	if (input_pipe >= 0)
		dup2(empty_input, input_pipe);
	errno = saved_errno;
}

static void interrupt__stop(int sig __maybe_unused)
{
	interrupted = 1;
	session_done = 1;
	end_pipe();
}

void perf_session__stop_on_interrupt(struct perf_session *session)
{
	if (perf_data__is_pipe(session->data))
		watch_pipe(session->data);
	signal(SIGINT, interrupt__stop);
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

static void interrupt__start_ending(int sig __maybe_unused)
{
	if (!ending)
		alarm(LAST_DATA_SECONDS);
	ending = 1;
}

static void interrupt__end(int sig __maybe_unused)
{
	end_pipe();
}

/**
 * perf_session__process_until_interrupt - process events, with Ctrl-C as their end
 * @session: the session to process
 * @ended: set to true if an interrupt ended the input
 *
 * Ctrl-C is how a recording into a pipe is ended, and it reaches the reader too.
 * Read on until the writer closes the pipe, or for a few seconds if it does not,
 * and then deliver everything as at the end of any input. A file has an end of
 * its own, so there SIGINT keeps its meaning.
 *
 * Return: as perf_session__process_events()
 */
int perf_session__process_until_interrupt(struct perf_session *session, bool *ended)
{
	sighandler_t old_int, old_alarm;
	struct stat st;
	int err;

	if (!perf_data__is_pipe(session->data) ||
	    fstat(perf_data__fd(session->data), &st) || S_ISREG(st.st_mode))
		return perf_session__process_events(session);

	ending = 0;
	watch_pipe(session->data);
	old_alarm = signal(SIGALRM, interrupt__end);
	old_int = signal(SIGINT, interrupt__start_ending);

	err = perf_session__process_events(session);

	signal(SIGINT, old_int);
	alarm(0);
	signal(SIGALRM, old_alarm);
	if (ending)
		*ended = true;
	return err;
}
