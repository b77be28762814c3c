/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_NAMES_H
#define _PERF_BOOT_NAMES_H

#include <linux/kallsyms.h>
#include <linux/maple_tree.h>

#include "base/output.h"
#include "log/profile.h"

/**
 * struct perf_boot_names - resolves addresses while a profile is read in time order
 * @profile: the profile
 * @used: if not NULL, a bit for each byte of kernel text, set if the file refers to it
 * @loaded: the symbol records of the code that is loaded at the current time
 * @name: the buffer for the result of perf_boot_lookup_name()
 */
struct perf_boot_names {
	const struct perf_boot_profile	*profile;
	unsigned long			*used;
	struct maple_tree		loaded;
	char				name[KSYM_NAME_LEN];
};

void perf_boot_names_init(struct perf_boot_names *names, const struct perf_boot_profile *profile,
			  unsigned long *used);
void perf_boot_names_exit(struct perf_boot_names *names);
int perf_boot_names_load(struct perf_boot_names *names, const struct perf_boot_symbol *symbol);
const struct perf_boot_symbol *perf_boot_names_mark_used(struct perf_boot_names *names,
							 u64 address);
const struct perf_boot_symbol *perf_boot_names_unload(struct perf_boot_names *names,
						      const struct perf_boot_symbol *range);
const char *perf_boot_normalize_name(char *name);
const char *perf_boot_lookup_name(struct perf_boot_names *names, u64 address);
bool perf_boot_is_entry_code(const struct perf_boot_profile *profile, u64 address);

unsigned long *perf_boot_alloc_used_bitmap(void);
void perf_boot_write_kallsyms(struct perf_boot_output *out, const struct perf_boot_profile *profile,
			      const unsigned long *used);

#endif /* _PERF_BOOT_NAMES_H */
