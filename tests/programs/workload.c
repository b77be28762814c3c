// SPDX-License-Identifier: GPL-2.0
/*
 * workload MARK NODE	runs NODE between the marks "start MARK" and "MARK", and prints its ns
 *
 * A step renames its process to NAME while it lasts. A NODE is one of:
 *
 *   work NAME MS
 *   sleep HOW NAME MS		HOW is nanosleep, timerfd, itimer, or naps of 20 us each
 *   serve NAME COUNT		a server process, NAME, works for 70 us on each request
 *   both FIRST SECOND		in sequence
 *   join HOW CHILD PARENT	in parallel, until the child signals by exit, pipe, socket,
 *				eventfd or condition
 *   lock HOW HOLDER WAITER	in parallel; then the waiter takes the holder's flock, posix,
 *				ofd or mutex lock
 *   loop HOW NAME MS NOISE	an event loop, which a process wakes in vain after NOISE. HOW is
 *				poll, select or timerfd, or event for another process's wake-up.
 */

#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#include "program.h"

constexpr long long MS = 1'000'000;

struct node {
	const char *type, *how, *name;
	long amount;
	struct node *first, *second;
};

struct shared {
	pthread_mutex_t mutex;
	pthread_cond_t condition;
	bool is_set;
};

static void run_node(const struct node *node);

static bool is_equal(const char *a, const char *b)
{
	return !strcmp(a, b);
}

static long check_result(long result)
{
	if (result < 0)
		err(1, "a system call failed");
	return result;
}

static struct node *parse_node(char ***words)
{
	struct node *node = calloc(1, sizeof(*node));
	const char *type = node->type = *(*words)++;
	bool has_two = is_equal(type, "both") || is_equal(type, "join") || is_equal(type, "lock");

	if (!is_equal(type, "work") && !is_equal(type, "serve") && !is_equal(type, "both"))
		node->how = *(*words)++;
	if (!has_two) {
		node->name = *(*words)++;
		node->amount = atol(*(*words)++);
	}
	if (has_two || is_equal(type, "loop"))
		node->first = parse_node(words);
	if (has_two)
		node->second = parse_node(words);
	return node;
}

static void set_name(const char *name)
{
	prctl(PR_SET_NAME, name);
}

static void send_event(int fd)
{
	check_result(write(fd, &(uint64_t){ 1 }, sizeof(uint64_t)));
}

static bool receive_event(int fd)
{
	return check_result(read(fd, &(uint64_t){}, sizeof(uint64_t)));
}

static void spin_for(long long ns)
{
	for (long long end = get_time_ns() + ns; get_time_ns() < end;) {
		for (int i = 0; i < 1000; i++)
			asm volatile("");
	}
}

static void arm_timerfd(int fd, long long deadline)
{
	struct itimerspec time = { .it_value = { deadline / (1000 * MS), deadline % (1000 * MS) } };

	check_result(timerfd_settime(fd, TFD_TIMER_ABSTIME, &time, nullptr));
}

static void ignore_signal(int)
{
}

static void sleep_for(const char *how, long ms)
{
	long long deadline = get_time_ns() + ms * MS;

	if (is_equal(how, "timerfd")) {
		int fd = check_result(timerfd_create(CLOCK_MONOTONIC, 0));

		arm_timerfd(fd, deadline);
		receive_event(fd);
	} else if (is_equal(how, "itimer")) {
		struct itimerval time = { .it_value = { ms / 1000, ms % 1000 * 1000 } };

		signal(SIGALRM, ignore_signal);
		setitimer(ITIMER_REAL, &time, nullptr);
		pause();
	} else if (is_equal(how, "naps")) {
		while (get_time_ns() < deadline)
			usleep(20);
	} else {
		usleep(ms * 1000);
	}
}

static void run_server(const struct node *node)
{
	int requests[2], replies[2];

	check_result(pipe(requests) | pipe(replies));
	if (!check_result(fork())) {
		set_name(node->name);
		for (long i = 0; i < node->amount; i++) {
			receive_event(requests[0]);
			spin_for(70'000);
			send_event(replies[1]);
		}
		exit(0);
	}
	for (long i = 0; i < node->amount; i++) {
		send_event(requests[1]);
		receive_event(replies[0]);
	}
}

static struct shared *create_shared(void)
{
	struct shared *shared = mmap(nullptr, sizeof(*shared), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pthread_mutexattr_t mutex;
	pthread_condattr_t condition;

	pthread_mutexattr_init(&mutex);
	pthread_mutexattr_setpshared(&mutex, PTHREAD_PROCESS_SHARED);
	pthread_mutex_init(&shared->mutex, &mutex);
	pthread_condattr_init(&condition);
	pthread_condattr_setpshared(&condition, PTHREAD_PROCESS_SHARED);
	pthread_cond_init(&shared->condition, &condition);
	return shared;
}

static void run_join(const struct node *node)
{
	struct shared *shared = create_shared();
	int fds[2];
	pid_t child;

	if (is_equal(node->how, "socket"))
		check_result(socketpair(AF_UNIX, SOCK_STREAM, 0, fds));
	else if (is_equal(node->how, "eventfd"))
		fds[0] = fds[1] = check_result(eventfd(0, 0));
	else
		check_result(pipe(fds));

	child = check_result(fork());
	if (!child) {
		run_node(node->first);
		pthread_mutex_lock(&shared->mutex);
		shared->is_set = true;
		pthread_mutex_unlock(&shared->mutex);
		pthread_cond_signal(&shared->condition);
		send_event(fds[1]);
		exit(0);
	}

	run_node(node->second);
	if (is_equal(node->how, "exit")) {
		check_result(waitpid(child, nullptr, 0));
	} else if (is_equal(node->how, "condition")) {
		pthread_mutex_lock(&shared->mutex);
		while (!shared->is_set)
			pthread_cond_wait(&shared->condition, &shared->mutex);
		pthread_mutex_unlock(&shared->mutex);
	} else {
		receive_event(fds[0]);
	}
}

/* Each process opens the file itself, because flock and OFD locks belong to the open file. */
static int take_lock(const char *how, const char *path, struct shared *shared)
{
	int fd = check_result(open(path, O_RDWR | O_CREAT, 0600));
	struct flock range = { .l_type = F_WRLCK };

	if (is_equal(how, "mutex"))
		pthread_mutex_lock(&shared->mutex);
	else if (is_equal(how, "flock"))
		check_result(flock(fd, LOCK_EX));
	else
		check_result(fcntl(fd, is_equal(how, "ofd") ? F_OFD_SETLKW : F_SETLKW, &range));
	return fd;
}

static void run_lock(const struct node *node)
{
	struct shared *shared = create_shared();
	int fds[2], fd;
	char path[64];

	snprintf(path, sizeof(path), "/lock-%s", node->first->name);
	check_result(pipe(fds));
	if (!check_result(fork())) {
		fd = take_lock(node->how, path, shared);
		send_event(fds[1]);
		run_node(node->first);
		close(fd);
		if (is_equal(node->how, "mutex"))
			pthread_mutex_unlock(&shared->mutex);
		exit(0);
	}
	receive_event(fds[0]);
	run_node(node->second);
	close(take_lock(node->how, path, shared));
}

/* Returns false at the deadline. */
static bool wait_for_noise(const char *how, int noise, int finish, long long deadline)
{
	long ms = (deadline - get_time_ns() + MS - 1) / MS;
	struct pollfd fds[] = { { noise, POLLIN, 0 }, { finish, POLLIN, 0 } };
	struct epoll_event event = {};
	fd_set set = {};
	int epoll;

	if (is_equal(how, "poll"))
		return ms > 0 && poll(fds, 1, ms);
	if (is_equal(how, "event"))
		return poll(fds, 2, -1) && !fds[1].revents;
	if (is_equal(how, "select")) {
		FD_SET(noise, &set);
		return ms > 0 && select(noise + 1, &set, nullptr, nullptr,
					&(struct timeval){ ms / 1000, ms % 1000 * 1000 });
	}

	/* Like a loop with several timers, set another deadline in between. */
	arm_timerfd(finish, deadline + 1000 * MS);
	arm_timerfd(finish, deadline);
	epoll = check_result(epoll_create1(0));
	epoll_ctl(epoll, EPOLL_CTL_ADD, noise, &(struct epoll_event){ EPOLLIN, { .fd = noise } });
	epoll_ctl(epoll, EPOLL_CTL_ADD, finish, &(struct epoll_event){ EPOLLIN, { .fd = finish } });
	epoll_wait(epoll, &event, 1, -1);
	close(epoll);
	return event.data.fd == noise;
}

static void run_loop(const struct node *node)
{
	long long deadline = get_time_ns() + node->amount * MS;
	bool is_event = is_equal(node->how, "event");
	int noise = check_result(eventfd(0, 0));
	int finish = check_result(is_event ? eventfd(0, 0) : timerfd_create(CLOCK_MONOTONIC, 0));

	if (!check_result(fork())) {
		usleep(300);
		run_node(node->first);
		send_event(noise);
		exit(0);
	}
	if (is_event && !check_result(fork())) {
		set_name(node->name);
		usleep(node->amount * 1000);
		send_event(finish);
		exit(0);
	}

	if (!is_event)
		set_name(node->name);
	while (wait_for_noise(node->how, noise, finish, deadline))
		receive_event(noise);
}

static void run_node(const struct node *node)
{
	if (is_equal(node->type, "work")) {
		set_name(node->name);
		spin_for(node->amount * MS);
	} else if (is_equal(node->type, "sleep")) {
		set_name(node->name);
		sleep_for(node->how, node->amount);
	} else if (is_equal(node->type, "serve")) {
		run_server(node);
	} else if (is_equal(node->type, "join")) {
		run_join(node);
	} else if (is_equal(node->type, "lock")) {
		run_lock(node);
	} else if (is_equal(node->type, "loop")) {
		run_loop(node);
	} else {
		run_node(node->first);
		run_node(node->second);
	}
	set_name("workload");
}

int main(int argc, char **argv)
{
	char **words = argv + 2, start_mark[64];
	const struct node *root;
	long long start;

	if (argc < 5)
		errx(2, "see the source for the usage");
	root = parse_node(&words);

	snprintf(start_mark, sizeof(start_mark), "start %s", argv[1]);
	write_text("/sys/kernel/perf_boot/mark", start_mark);
	start = get_time_ns();
	run_node(root);
	start = get_time_ns() - start;
	write_text("/sys/kernel/perf_boot/mark", argv[1]);
	printf("%lld\n", start);
	return 0;
}
