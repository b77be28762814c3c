// SPDX-License-Identifier: GPL-2.0
/* The symbol table that a boot profile stores between its attributes and its records. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <internal/lib.h>
#include <symbol/kallsyms.h>
#include "util/dso.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/session.h"
#include "util/symbol.h"
#include "metadata.h"
#include "symbols.h"

void perf_session__read_boot_symbols(struct perf_session *session)
{
	struct perf_data *data = session->data;
	size_t size = session->header.data_offset;
	char *buffer, *table;

	if (!perf_session__is_boot_profile(session) || size > data->file.size)
		return;

	buffer = malloc(size);
	if (buffer && preadn(perf_data__fd(data), buffer, size, 0) == (ssize_t)size) {
		table = memmem(buffer, size, BOOT_SYMBOLS_HEADING, strlen(BOOT_SYMBOLS_HEADING));
		if (table)
			session->machines.host.boot_symbols = strndup(table, buffer + size - table);
	}
	free(buffer);
}

int dso__load_boot_symbols(struct dso *dso, struct map *map)
{
	const char *table = maps__machine(map__kmaps(map))->boot_symbols, *line = table;
	int count = 0;

	while (line && (line = strchr(line, '\n'))) {
		char name[KSYM_NAME_LEN], *type;
		struct symbol *symbol;
		u64 address;

		if (*++line == '\n')
			continue;
		address = strtoull(line, &type, 16);
		if (type == line || *type++ != ' ' || !kallsyms__is_function(*type) ||
		    type[1] != ' ')
			continue;

		scnprintf(name, sizeof(name), "%.*s", (int)strcspn(type + 2, "\t\n"), type + 2);
		symbol = symbol__new(address, 0, kallsyms2elf_binding(*type), STT_FUNC, name);
		if (!symbol)
			return -ENOMEM;
		symbols__insert(dso__symbols(dso), symbol);
		count++;
	}
	/*
	 * The table is empty if a kernel of another build recovered the profile. An error
	 * keeps the caller from using this machine's kallsyms.
	 */
	if (!count)
		return table ? -ENOENT : 0;

	symbols__fixup_end(dso__symbols(dso), true);
	symbols__fixup_duplicate(dso__symbols(dso));
	map__fixup_start(map);
	map__fixup_end(map);

	dso__set_symtab_type(dso, DSO_BINARY_TYPE__KALLSYMS);
	dso__set_binary_type(dso, DSO_BINARY_TYPE__KALLSYMS);
	return count;
}
