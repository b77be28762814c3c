// SPDX-License-Identifier: GPL-2.0
/*
 * fill MARKS
 *
 * Writes that many marks on each CPU, then stops the recording and opens the
 * profile. Prints the ns that the open took, the longest ns for which both kept
 * a neighbour from CPU 0, and the file's size.
 */

#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "program.h"

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

static void watch_stalls(long long *longest)
{
	for (long long before = get_time_ns(), after; ; before = after) {
		usleep(1000);
		after = get_time_ns();
		if (after - before > *longest)
			__atomic_store_n(longest, after - before, __ATOMIC_RELAXED);
	}
}

int main(int, char **argv)
{
	long long *longest = mmap(nullptr, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
	int mark = open("/sys/kernel/perf_boot/mark", O_WRONLY);
	int cpus = sysconf(_SC_NPROCESSORS_CONF);
	long long start, elapsed;
	int data, watcher;

	/* First, as a full buffer starts the stop's worker by itself. */
	write_text("/sys/devices/virtual/workqueue/cpumask", "1");

	/* In turns, so that the merge has to go from CPU to CPU. */
	for (long left = atol(argv[1]); left > 0; left -= 100) {
		for (int cpu = cpus; cpu--;) {
			move_to(cpu);
			for (int i = 0; i < 100; i++) {
				if (write(mark, "m", 1) != 1)
					err(1, "mark");
			}
		}
	}

	watcher = fork();
	if (!watcher)
		watch_stalls(longest);
	usleep(5000);

	write_text("/sys/kernel/perf_boot/state", "stop");
	start = get_time_ns();
	data = open("/sys/kernel/debug/perf_boot.data", O_RDONLY);
	elapsed = get_time_ns() - start;
	if (data < 0)
		err(1, "open");
	usleep(5000);
	kill(watcher, SIGKILL);
	printf("%lld %lld %ld\n", elapsed, *longest, (long)lseek(data, 0, SEEK_END));
	return 0;
}
