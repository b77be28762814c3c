// SPDX-License-Identifier: GPL-2.0
/*
 * chains.rounds=N spins at the ends of seeded paths through two functions with
 * equal frames. The leaf tells the path's parity, so a stale frame shows.
 */

#include <linux/init.h>
#include <linux/prandom.h>

#include "inject.h"

#define LONGEST_PATH	45

INJECT_OPTION(rounds);

static void chain_step(u64 path, unsigned int steps, bool odd);

/* The barriers prevent tail calls, and the arguments keep the twins from being merged. */
static noinline void chain_left(u64 path, unsigned int steps, bool odd)
{
	chain_step(path, steps, !odd);
	barrier();
}

static noinline void chain_right(u64 path, unsigned int steps, bool odd)
{
	chain_step(path, steps, odd);
	barrier();
}

static noinline void chain_odd(void)
{
	inject_work(1);
}

static noinline void chain_even(void)
{
	inject_work(2);
}

static noinline void chain_step(u64 path, unsigned int steps, bool odd)
{
	if (steps)
		(path & 1 ? chain_left : chain_right)(path >> 1, steps - 1, odd);
	else
		(odd ? chain_odd : chain_even)();
	barrier();
}

static int __init chain_init(void)
{
	struct rnd_state random;
	unsigned int steps;
	u64 path = 0;

	prandom_seed_state(&random, 1);
	while (rounds--) {
		path ^= BIT_ULL(prandom_u32_state(&random) % 8);
		steps = prandom_u32_state(&random) % (rounds % 2 ? 8 : LONGEST_PATH);
		chain_step(path, steps, false);
	}
	return 0;
}
late_initcall(chain_init);
