// SPDX-License-Identifier: GPL-2.0
/*
 * job sleep MS TIMES	sleeps, and prints for how many ns
 * job spin MS		uses the CPU for that long
 * job count MILLIONS	does a fixed amount of work, and prints how many ns it took
 * job pingpong TIMES	bounces a byte between two processes, with a sleep each 100 times
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program.h"

static inline void run_iterations(long times)
{
	while (times--)
		asm volatile("");
}

/* Not static, so that the compiler keeps them and their names. */
void job_sleep(long ms)
{
	usleep(ms * 1000);
}

void job_spin(long ms)
{
	for (long long end = get_time_ns() + ms * 1000000; get_time_ns() < end;) {
		for (int i = 0; i < 20000; i++)
			asm volatile("");
	}
}

static void bounce_byte(long times)
{
	int there[2], back[2];
	char byte = 0;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	if (!fork()) {
		close(there[1]);
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			;
		exit(0);
	}
	while (times--) {
		if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
			err(1, "pingpong");
		if (times % 100 == 0)
			job_sleep(1);
	}
}

int main(int argc, char **argv)
{
	long long start = get_time_ns();
	long amount;

	if (argc < 3)
		errx(2, "see the source for the usage");

	amount = atol(argv[2]);
	if (!strcmp(argv[1], "sleep")) {
		for (int i = argc > 3 ? atoi(argv[3]) : 1; i; i--)
			job_sleep(amount);
	} else if (!strcmp(argv[1], "spin")) {
		job_spin(amount);
	} else if (!strcmp(argv[1], "count")) {
		run_iterations(amount * 1000000);
	} else {
		bounce_byte(amount);
	}
	printf("%lld\n", get_time_ns() - start);
	return 0;
}
