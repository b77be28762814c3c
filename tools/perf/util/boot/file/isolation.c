// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps the state of the reading machine from affecting a boot profile. The profile is
 * recognized by its first record, because a stream has its metadata at the end.
 */
#include <limits.h>
#include <string.h>
#include <linux/string.h>
#include "util/debug.h"
#include "util/dso.h"
#include "util/map.h"
#include "util/path.h"
#include "util/symbol.h"
#include "util/boot/base/trial.h"
#include "isolation.h"

#define LOAD_TIMEOUT_SECONDS 60

/* Global, because perf creates threads and loads maps without a reference to their session. */
static bool is_enabled;

void boot_isolation__update(const char *map_name)
{
	if (strstarts(map_name, "[kernel.kallsyms"))
		is_enabled = strstr(map_name, BOOT_REFERENCE_PREFIX);
}

bool boot_isolation__is_enabled(void)
{
	return is_enabled;
}

/* Return whether dso__load() can find a file for @dso. This parses none. */
static bool has_symbol_file(struct dso *dso)
{
	char path[PATH_MAX], root_directory[] = "";

	if (dso__kernel(dso))
		return !symbol_conf.ignore_vmlinux;

	for (int type = 0; type < DSO_BINARY_TYPE__NOT_FOUND; type++) {
		/* A debug link is in the file of DSO_BINARY_TYPE__SYSTEM_PATH_DSO. */
		path[0] = '\0';
		if (type != DSO_BINARY_TYPE__DEBUGLINK &&
		    !dso__read_binary_type_filename(dso, type, root_directory, path,
						    sizeof(path)) &&
		    is_regular_file(path))
			return true;
	}
	return false;
}

static int load_map(void *map)
{
	dso__load(map__dso(map), map);
	return 0;
}

int boot_isolation__load_dso(struct dso *dso, struct map *map)
{
	if (!is_enabled || !has_symbol_file(dso) ||
	    boot_try_in_child(load_map, map, LOAD_TIMEOUT_SECONDS))
		return dso__load(dso, map);

	pr_warning("Ignoring the damaged symbol file of %s.\n", dso__long_name(dso));
	dso__set_loaded(dso);
	return -1;
}
