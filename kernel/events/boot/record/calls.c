// SPDX-License-Identifier: GPL-2.0
/* calls=: records each call of the matching functions, through the function tracer. */

#include <linux/ftrace.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>

#include "base/compat.h"
#include "base/globs.h"
#include "base/module_symbols.h"
#include "base/warnings.h"
#include "log/log.h"
#include "record/calls.h"

static void record_call(unsigned long callee, unsigned long caller, struct ftrace_ops *ops,
			struct ftrace_regs *regs)
{
	enum perf_boot_record_type type = PERF_BOOT_RECORD_CALL;
	struct perf_boot_call *call;
	struct perf_boot_log *log;

	/* During interrupt entry and exit in_task() is true, but the stack differs. */
	if (!in_task() || !object_is_on_stack(__builtin_frame_address(0))) {
		if (!perf_boot_options.irqcalls)
			return;
		type = PERF_BOOT_RECORD_IRQCALL;
	}

	/* Nothing that this calls is traced, so there is no recursion to guard against. */
	log = perf_boot_log_get();
	call = __perf_boot_reserve(log, type, sizeof(*call), 0);
	if (call) {
		call->caller = caller;
		call->callee = callee;
		perf_boot_commit(log, &call->record);
	}
	perf_boot_log_put();
}

static struct ftrace_ops ops = {
	.func	= record_call,
	/* The logs are protected by RCU, which some architectures' traced code runs without. */
	.flags	= IS_ENABLED(CONFIG_ARCH_WANTS_NO_INSTR) ? 0 : FTRACE_OPS_FL_RCU,
};

/* Protects the mode. Taken before ftrace's locks. */
static DEFINE_MUTEX(calls_lock);
static enum { IDLE, FILTERED, UNFILTERED, STOPPED } mode;

/* The tracer's call sites in the functions that matched. */
struct sites {
	unsigned long	*addresses;
	size_t		count;
	size_t		capacity;
};

static int add_site_if_matching(struct sites *sites, const char *name, unsigned long address)
{
	unsigned long *resized, site;

	if (!perf_boot_globs_match(&perf_boot_options.calls, NULL, name, false))
		return 0;
	site = ftrace_location(address);
	if (!site)
		return 0;
	perf_boot_globs_match(&perf_boot_options.calls, NULL, name, true);

	if (sites->count == sites->capacity) {
		sites->capacity = 2 * sites->capacity + 64;
		resized = krealloc_array(sites->addresses, sites->capacity, sizeof(*resized),
					 GFP_KERNEL | __GFP_NOWARN);
		if (!resized)
			return -ENOMEM;
		sites->addresses = resized;
	}
	sites->addresses[sites->count++] = site;
	return 0;
}

/* An empty filter matches every function, so the tracer is registered on the first match. */
static void trace_sites(struct sites *sites, int err)
{
	mutex_lock(&calls_lock);
	if (!err && sites->count && mode != STOPPED) {
		err = ftrace_set_filter_ips(&ops, sites->addresses, sites->count, 0, 0);
		if (!err && mode == IDLE)
			err = register_ftrace_function(&ops);
		if (!err)
			mode = FILTERED;
	}
	mutex_unlock(&calls_lock);

	if (err)
		perf_boot_warn("calls= misses some functions: error %d", err);
	kfree(sites->addresses);
}

#ifdef CONFIG_MODULES
/**
 * perf_boot_calls_add_module() - trace a module's functions that match calls=
 * @module: a module in MODULE_STATE_COMING, whose call sites ftrace has registered
 *
 * Context: Process context. May sleep.
 */
void perf_boot_calls_add_module(struct module *module)
{
	const struct mod_kallsyms *table = rcu_dereference_raw(module->kallsyms);
	struct sites sites = { };
	const Elf_Sym *symbol = NULL;
	int err = 0;

	if (!perf_boot_options.calls.count || READ_ONCE(mode) == UNFILTERED)
		return;

	while (!err && (symbol = perf_boot_next_function(table, symbol))) {
		err = add_site_if_matching(&sites, table->strtab + symbol->st_name,
					   kallsyms_symbol_value(symbol));
	}
	trace_sites(&sites, err);
}
#endif

static int __init add_builtin_site(void *sites, const char *name, PERF_BOOT_KALLSYMS_ARGS(address))
{
	return add_site_if_matching(sites, name, address);
}

/**
 * perf_boot_calls_init() - trace the core kernel's functions that match calls=
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_calls_init(void)
{
	struct perf_boot_globs *globs = &perf_boot_options.calls;
	struct sites sites = { };
	unsigned int i;

	for (i = 0; i < globs->count; i++) {
		if (!strcmp(globs->globs[i], "*") && !register_ftrace_function(&ops)) {
			bitmap_fill(globs->matched, PERF_BOOT_MAX_GLOBS);
			mode = UNFILTERED;
			return;
		}
	}

	/* Iterate over kallsyms once; ftrace's own matching does a lookup for each function. */
	if (globs->count)
		trace_sites(&sites, kallsyms_on_each_symbol(add_builtin_site, &sites));
}

/**
 * perf_boot_calls_stop() - stop tracing calls
 *
 * Context: Process context. May sleep.
 */
void perf_boot_calls_stop(void)
{
	if (!perf_boot_options.calls.count)
		return;

	mutex_lock(&calls_lock);
	if (mode != IDLE)
		unregister_ftrace_function(&ops);
	ftrace_free_filter(&ops);
	mode = STOPPED;
	mutex_unlock(&calls_lock);
}
