/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_SYMBOLS_H
#define __PERF_BOOT_SYMBOLS_H

#define BOOT_SYMBOLS_HEADING "\n# perf=boot symbols\n"

struct dso;
struct map;
struct perf_session;

/* If the file of @session is a boot profile, store its symbol table in the host machine. */
void perf_session__read_boot_symbols(struct perf_session *session);

/*
 * Load that symbol table into the kernel's @dso. Return the number of symbols, 0 if the
 * machine of @map has no such table, or -errno.
 */
int dso__load_boot_symbols(struct dso *dso, struct map *map);

#endif /* __PERF_BOOT_SYMBOLS_H */
