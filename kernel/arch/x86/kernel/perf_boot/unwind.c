// SPDX-License-Identifier: GPL-2.0
/*
 * Caches the layout of the frame at each return address. unwind_next_frame() takes about 400
 * instructions to find and interpret an ORC entry, and is left the frames of modules, of entry
 * code and of variable size.
 */

#include <linux/bitfield.h>
#include <linux/bsearch.h>
#include <linux/kallsyms.h>
#include <linux/objtool.h>
#include <asm/orc_lookup.h>
#include <asm/orc_types.h>
#include <asm/perf_boot.h>
#include <asm/sections.h>
#include <asm/unwind.h>

/* Before Linux 6.4 */
#ifndef ORC_TYPE_CALL
#define ORC_TYPE_CALL	UNWIND_HINT_TYPE_CALL
#endif

/* A layout is one word, so that all CPUs and contexts can share the cache without a lock. */
#define LAYOUT_IP	GENMASK(63, 32)	/* signed: the kernel is in the last 2 GiB */
#define LAYOUT_SIZE	GENMASK(31, 16)	/* of the frame; 0 if it needs unwind_next_frame() */
#define LAYOUT_BP	GENMASK(15, 8)	/* bytes from the saved bp to the frame's end, or 0 */
#define LAYOUT_IS_LAST	BIT(0)

static unsigned long layouts[512];

static int compare_with_range(const void *key, const void *entry)
{
	const int *offset = entry;

	return key < offset_to_ptr(offset) ? -1 : key >= offset_to_ptr(offset + 1);
}

/* Returns NULL outside the kernel's image, whose layouts alone never change. */
static const struct orc_entry *find_orc_entry(unsigned long ip)
{
	unsigned long block = (ip - LOOKUP_START_IP) / LOOKUP_BLOCK_SIZE;
	unsigned int first = orc_lookup_end[-1];
	unsigned int end = __stop_orc_unwind_ip - __start_orc_unwind_ip - 1;
	const int *offset;

	if (ip >= LOOKUP_START_IP && ip < LOOKUP_STOP_IP) {
		first = orc_lookup[block];
		end = min(end, orc_lookup[block + 1] + 1);
	} else if (!is_kernel_inittext(ip)) {
		return NULL;
	}
	offset = __inline_bsearch((void *)ip, __start_orc_unwind_ip + first, end - first,
				  sizeof(*offset), compare_with_range);
	return offset ? &__start_orc_unwind[offset - __start_orc_unwind_ip] : NULL;
}

static noinline unsigned long find_layout(unsigned long ip)
{
	const struct orc_entry *orc = find_orc_entry(ip);
	unsigned int bp;

	if (orc && orc->sp_reg == ORC_REG_UNDEFINED)
		return LAYOUT_IS_LAST;
	if (!orc || orc->type != ORC_TYPE_CALL || orc->sp_reg != ORC_REG_SP || orc->sp_offset <= 0)
		return 0;

	bp = orc->bp_reg == ORC_REG_PREV_SP ? -orc->bp_offset : 0;
	if (bp > min_t(unsigned int, orc->sp_offset, FIELD_MAX(LAYOUT_BP)) ||
	    (!bp && orc->bp_reg != ORC_REG_UNDEFINED))
		return 0;
	return FIELD_PREP(LAYOUT_SIZE, orc->sp_offset) | FIELD_PREP(LAYOUT_BP, bp);
}

static __always_inline unsigned long *get_slot(unsigned long ip)
{
	return &layouts[ip % ARRAY_SIZE(layouts)];
}

/* Returns 0 unless @state is at a return address whose layout is cached. */
static __always_inline unsigned long get_cached_layout(const struct unwind_state *state)
{
	unsigned long layout = READ_ONCE(*get_slot(state->ip));

	return (long)layout >> __bf_shf(LAYOUT_IP) == state->ip && !state->signal ? layout : 0;
}

/* A tracer's return address, for which an NMI may not find the original. */
static bool is_trampoline(unsigned long ip)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	return ip == (unsigned long)return_to_handler;
#else
	return false;
#endif
}

/* Also restores a return address that a tracer has replaced. Returns 0 if it is invalid. */
static noinline unsigned long load_layout(struct unwind_state *state)
{
	unsigned long layout;

	if (!state->signal)
		state->ip = unwind_recover_ret_addr(state, state->ip, (void *)state->sp - 8);
	if (!__kernel_text_address(state->ip) || is_trampoline(state->ip))
		return 0;

	layout = get_cached_layout(state) ?:
		 find_layout(state->ip - !state->signal) | FIELD_PREP(LAYOUT_IP, (u32)state->ip);
	if (!state->signal)
		WRITE_ONCE(*get_slot(state->ip), layout);
	return layout;
}

/* Returns false if the frame needs unwind_next_frame(). */
static __always_inline bool pop_frame(struct unwind_state *state, unsigned long layout)
{
	unsigned long *end = (void *)state->sp + FIELD_GET(LAYOUT_SIZE, layout);

	if (unlikely(!(layout & LAYOUT_SIZE) || end > state->stack_info.end ||
		     state->sp < (unsigned long)state->stack_info.begin))
		return false;

	if (layout & LAYOUT_BP)
		state->bp = READ_ONCE_NOCHECK(*(end - FIELD_GET(LAYOUT_BP, layout) / sizeof(long)));
	state->ip = READ_ONCE_NOCHECK(end[-1]);
	state->sp = (unsigned long)end;
	state->signal = false;
	return true;
}

/* Stores the address of the frame in @state and those of its callers, and returns their number. */
static unsigned int unwind_frames(struct unwind_state *state, unsigned long *ip,
				  unsigned int max_entries)
{
	unsigned long layout;
	unsigned int nr = 0;

	/* unwind_init() writes this entry last. */
	if (!orc_lookup_end[-1] || get_stack_info((unsigned long *)state->sp, current,
						  &state->stack_info, &state->stack_mask))
		return 0;

	while (nr < max_entries) {
		layout = get_cached_layout(state) ?: load_layout(state);
		if (!layout)
			break;
		ip[nr++] = state->ip;
		if (pop_frame(state, layout))
			continue;
		if (layout & LAYOUT_IS_LAST)
			break;
		if (!state->signal) {
			state->regs = NULL;
			state->prev_regs = NULL;
		}
		if (!unwind_next_frame(state))
			break;
	}
	return nr;
}

/**
 * perf_boot_arch_unwind() - implement stack_trace_save_regs() with the cache
 * @regs: the interrupted registers
 * @ip: receives the addresses
 * @max_entries: the capacity of @ip
 *
 * Context: Any context.
 * Return: the number of addresses stored.
 */
unsigned int perf_boot_arch_unwind(struct pt_regs *regs, unsigned long *ip,
				   unsigned int max_entries)
{
	struct unwind_state state = {
		.task = current, .ip = regs->ip, .sp = regs->sp, .bp = regs->bp,
		.regs = regs, .full_regs = true, .signal = true,
	};

	return unwind_frames(&state, ip, max_entries);
}

/**
 * perf_boot_arch_unwind_current() - implement stack_trace_save() with the cache
 * @ip: receives the addresses
 * @max_entries: the capacity of @ip
 *
 * Context: Any context.
 * Return: the number of addresses stored.
 */
noinline unsigned int perf_boot_arch_unwind_current(unsigned long *ip, unsigned int max_entries)
{
	const struct stack_frame *frame = __builtin_frame_address(0);
	struct unwind_state state = {
		.task = current, .ip = _RET_IP_, .sp = (unsigned long)(frame + 1),
		.bp = (unsigned long)READ_ONCE_NOCHECK(frame->next_frame),
	};

	return unwind_frames(&state, ip, max_entries);
}
