// SPDX-License-Identifier: GPL-2.0
/* Follows the stream by poll(), and prints how many ms a mark takes to show in it. */

#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "program.h"

static char buffer[1 << 20];

static ssize_t wait_and_read(struct pollfd *stream)
{
	ssize_t size;

	if (poll(stream, 1, 5000) != 1)
		errx(1, "poll() saw nothing");
	size = read(stream->fd, buffer, sizeof(buffer));
	if (size < 0)
		err(1, "read() after poll()");
	return size;
}

int main(void)
{
	struct pollfd stream = {
		.fd	= open("/sys/kernel/debug/perf_boot.stream", O_RDONLY | O_NONBLOCK),
		.events	= POLLIN,
	};
	ssize_t size;
	long long start;

	while ((size = read(stream.fd, buffer, sizeof(buffer))) > 0)
		;
	if (!size || errno != EAGAIN)
		err(1, "no EAGAIN at the present");

	start = get_time_ns();
	write_text("/sys/kernel/perf_boot/mark", "are we live");
	while (!memmem(buffer, wait_and_read(&stream), "are we live", 11))
		;
	printf("%lld\n", (get_time_ns() - start) / 1000000);

	write_text("/sys/kernel/perf_boot/state", "stop");
	while (wait_and_read(&stream))
		;
	return !(stream.revents & POLLHUP);
}
