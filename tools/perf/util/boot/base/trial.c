// SPDX-License-Identifier: GPL-2.0
/* Runs a parser that trusts its input in a child process, where a crash does no harm. */
#include <errno.h>
#include <signal.h>
#include <unistd.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include "trial.h"

bool boot_try_in_child(int (*function)(void *argument), void *argument, unsigned int cpu_seconds)
{
	const struct rlimit no_core = {}, timeout = { cpu_seconds, cpu_seconds };
	pid_t child = fork();
	int status = 0;

	if (!child) {
		close(STDOUT_FILENO);
		close(STDERR_FILENO);
		signal(SIGSEGV, SIG_DFL);
		signal(SIGFPE, SIG_DFL);
		setrlimit(RLIMIT_CORE, &no_core);
		setrlimit(RLIMIT_CPU, &timeout);
		_exit(!!function(argument));
	}
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	return !status;
}
