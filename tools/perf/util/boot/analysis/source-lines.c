// SPDX-License-Identifier: GPL-2.0
/* Maps the nodes of a call tree to source lines. */
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include "util/build-id.h"
#include "util/debug.h"
#include "util/symbol.h"
#include "util/boot/base/compat.h"
#include "util/boot/reader/symbol-name.h"
#include "source-lines.h"

#ifdef HAVE_LIBDW_SUPPORT
#include "util/debuginfo.h"
#include "util/dwarf-aux.h"

static int find_offset(struct boot_source_lines *lines, const struct boot_profile *profile)
{
	for (int i = dwfl_module_getsymtab(lines->info->mod); i-- > 0;) {
		GElf_Addr address;
		GElf_Sym symbol;
		const char *name = dwfl_module_getsym_info(lines->info->mod, i, &symbol, &address,
							   NULL, NULL, NULL);

		if (name && !strcmp(name, profile->reference_symbol)) {
			lines->offset = symbol.st_value - profile->reference_address;
			return 0;
		}
	}
	return -ENOENT;
}

/* Return why @vmlinux cannot be used, or NULL. */
static const char *load_vmlinux(struct boot_source_lines *lines, const char *vmlinux,
				const struct boot_profile *profile)
{
	struct build_id build_id = {};

	if (access(vmlinux, R_OK))
		return strerror(errno);
	if (filename__read_build_id(vmlinux, &build_id) <= 0 ||
	    boot_format_build_id(&build_id) != profile->metadata.build_id)
		return "not the vmlinux of the kernel that was profiled";

	lines->info = debuginfo__new(vmlinux);
	/* Debug information is optional if the file supplied the profile's symbols. */
	if (!lines->info && symbol_conf.vmlinux_name)
		return NULL;
	if (!lines->info || find_offset(lines, profile))
		return "no source lines in it; build with CONFIG_DEBUG_INFO";
	return NULL;
}

void boot_source_lines__close(struct boot_source_lines *lines)
{
	debuginfo__delete(lines->info);
}

/* Find the function at @address. For an initcall stub, that is the initcall inlined into it. */
static bool find_function(Dwarf_Die *unit, Dwarf_Addr address, Dwarf_Die *function)
{
	Dwarf_Die initcall;

	if (!die_find_realfunc(unit, address, function))
		return false;
	if (boot_symbol__is_initcall_stub(dwarf_diename(function) ?: "") &&
	    die_find_top_inlinefunc(function, address, &initcall))
		*function = initcall;
	return true;
}

/* Return the file of @address and set its line @number. For inlined code, use the call site. */
static const char *find_line(Dwarf_Die *unit, Dwarf_Addr address, int *number)
{
	Dwarf_Die function, inlined;
	Dwarf_Line *line;

	if (find_function(unit, address, &function) &&
	    die_find_top_inlinefunc(&function, address, &inlined)) {
		*number = die_get_call_lineno(&inlined);
		return die_get_call_file(&inlined);
	}
	line = dwarf_getsrc_die(unit, address);
	return line && !dwarf_lineno(line, number) ? dwarf_linesrc(line, NULL, NULL) : NULL;
}

const char *boot_source_lines__find(const struct boot_source_lines *lines,
				    const struct boot_node *node)
{
	const struct boot_frame *frame = node ? node->frames.top_key : NULL;
	const char *file;
	Dwarf_Die unit;
	int number;

	if (!lines->info || !frame || frame->user ||
	    !dwarf_addrdie(lines->info->dbg, frame->address + lines->offset, &unit))
		return NULL;

	file = find_line(&unit, frame->address + lines->offset, &number);
	return file ? boot_format("%s:%d", basename(file), number) : NULL;
}
#else
static const char *load_vmlinux(struct boot_source_lines *lines __maybe_unused,
				const char *vmlinux __maybe_unused,
				const struct boot_profile *profile __maybe_unused)
{
	return "source lines need a perf that is built with libdw";
}

void boot_source_lines__close(struct boot_source_lines *lines __maybe_unused)
{
}

const char *boot_source_lines__find(const struct boot_source_lines *lines __maybe_unused,
				    const struct boot_node *node __maybe_unused)
{
	return NULL;
}
#endif

int boot_source_lines__open(struct boot_source_lines *lines, const char *vmlinux,
			    const struct boot_profile *profile)
{
	const char *error = load_vmlinux(lines, vmlinux, profile);

	if (error)
		pr_err("%s: %s\n", vmlinux, error);
	return error ? -EINVAL : 0;
}
