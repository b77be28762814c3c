// SPDX-License-Identifier: GPL-2.0
/* Matches names against the globs of trace= and calls=, and reports unmatched globs. */

#include <linux/bitops.h>
#include <linux/glob.h>
#include <linux/string.h>

#include "base/globs.h"
#include "base/warnings.h"

/* As in ftrace, a glob with no colon can name a tracepoint or its system. */
static bool match_glob(const char *glob, const char *system, const char *name)
{
	const char *colon = system ? strpbrk(glob, ":/") : NULL;
	char system_glob[PERF_BOOT_GLOB_SIZE];

	if (!colon)
		return glob_match(glob, name) || (system && glob_match(glob, system));

	strscpy(system_glob, glob, colon - glob + 1);
	return (!*system_glob || glob_match(system_glob, system)) &&
	       (!colon[1] || glob_match(colon + 1, name));
}

/**
 * perf_boot_globs_match() - test a name against a list of globs
 * @globs: the globs of trace= or calls=
 * @system: the tracepoint's system, or NULL for a function
 * @name: the name of the tracepoint or function
 * @mark_matched: whether to add the matching globs to @globs->matched
 *
 * Context: Any context.
 * Return: true if any glob matches.
 */
bool perf_boot_globs_match(struct perf_boot_globs *globs, const char *system, const char *name,
			   bool mark_matched)
{
	bool matched = false;
	unsigned int i;

	for (i = 0; i < globs->count; i++) {
		if (!match_glob(globs->globs[i], system, name))
			continue;
		if (mark_matched)
			set_bit(i, globs->matched);
		matched = true;
	}
	return matched;
}

/**
 * perf_boot_globs_report() - warn about each glob that has matched nothing
 * @globs: the globs of trace= or calls=
 * @option: the option's name, for the warning
 * @description: what the globs match, for the warning
 *
 * Called at the stop, since a module can provide a match until then.
 *
 * Context: Any context except NMI.
 */
void perf_boot_globs_report(const struct perf_boot_globs *globs, const char *option,
			    const char *description)
{
	unsigned int i;

	for (i = 0; i < globs->count; i++) {
		if (!test_bit(i, globs->matched))
			perf_boot_warn("'%s=%s' matched no %s", option, globs->globs[i],
				       description);
	}
}
