// SPDX-License-Identifier: GPL-2.0
/*
 * bpf_burn NAME MS	loads a BPF program of that name, and runs it for that long
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/bpf.h>
#include <sys/syscall.h>

#define LOOPS	20000
#define REPEATS	100

static int call_bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	int result = syscall(SYS_bpf, command, attr, sizeof(*attr));

	if (result < 0)
		err(1, "command %d", command);
	return result;
}

static int load_program(const char *name)
{
	static const struct bpf_insn count_down[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = LOOPS },
		{ .code = BPF_ALU64 | BPF_SUB | BPF_K, .imm = 1 },
		{ .code = BPF_JMP | BPF_JNE | BPF_K, .off = -2 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	static union bpf_attr attr;

	attr.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	attr.insns = (unsigned long)count_down;
	attr.insn_cnt = sizeof(count_down) / sizeof(*count_down);
	attr.license = (unsigned long)"GPL";
	snprintf(attr.prog_name, sizeof(attr.prog_name), "%s", name);
	return call_bpf(BPF_PROG_LOAD, &attr);
}

int main(int argc, char **argv)
{
	static union bpf_attr attr;
	static char packet[64];

	if (argc != 3)
		errx(2, "see the source for the usage");

	attr.test.prog_fd = load_program(argv[1]);
	attr.test.data_in = (unsigned long)packet;
	attr.test.data_size_in = sizeof(packet);
	attr.test.repeat = REPEATS;
	for (long long left = atol(argv[2]) * 1000000LL; left > 0;) {
		call_bpf(BPF_PROG_TEST_RUN, &attr);
		left -= (long long)attr.test.duration * REPEATS;
	}
	return 0;
}
