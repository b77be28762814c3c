// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel follows the frame pointer of a program, which most distributions use as a general
 * register. A file's .eh_frame tells for each instruction whether it is a frame pointer there.
 * ARM has no such table, but a function with a frame record has a fixed prologue.
 */
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include "util/dso.h"
#include "util/path.h"
#include "util/boot/base/compat.h"
#include "util/boot/file/metadata.h"
#include "frame-pointers.h"

#ifdef HAVE_LIBDW_SUPPORT
#include <dwarf.h>
#include <gelf.h>
#include <elfutils/libdwelf.h>

/* Numbers of registers in DWARF */
#define X86_64_RBP	6
#define I386_EBP	5
#define ARM64_X29	29
#define RISCV_S0	8

#define ARM_MOV_IP_SP		"\x0d\xc0\xa0\xe1"
#define ARM_PROLOGUE_SIZE	12

struct table {
	Elf *elf;		/* NULL if no file has the build id */
	Dwarf_CFI *cfi;		/* or NULL */
};

static void open_table(struct table *table, const char *path, const struct build_id *expected)
{
	int fd = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	const void *build_id;
	Elf *elf;

	if (fd < 0)
		return;

	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (elf && !elf_cntl(elf, ELF_C_FDREAD) &&
	    dwelf_elf_gnu_build_id(elf, &build_id) == (ssize_t)expected->size &&
	    !memcmp(build_id, expected->data, expected->size)) {
		elf_end(table->elf);
		*table = (struct table){ elf, dwarf_getcfi_elf(elf) };
	} else {
		elf_end(elf);
	}
	close(fd);
}

static const struct table *findnew_table(struct boot_unwind_tables *tables, struct dso *dso)
{
	static const enum dso_binary_type types[] = {
		DSO_BINARY_TYPE__SYSTEM_PATH_DSO, DSO_BINARY_TYPE__BUILD_ID_CACHE,
	};
	const char *build_id = boot_format_build_id(dso__bid(dso));
	struct table **table = (void *)boot_map__get_slot(&tables->by_build_id, build_id, 0);
	char path[PATH_MAX], root_directory[] = "";

	if (*table)
		return *table;

	*table = boot_new(struct table);
	for (size_t i = 0; *build_id && !(*table)->cfi && i < ARRAY_SIZE(types); i++) {
		if (!dso__read_binary_type_filename(dso, types[i], root_directory, path,
						    sizeof(path)))
			open_table(*table, path, dso__bid(dso));
	}
	return *table;
}

/* Return the rules for the instruction at @offset, which the caller frees, or NULL. */
static Dwarf_Frame *find_rules(const struct table *table, u64 offset)
{
	Dwarf_Frame *rules;
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(table->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz &&
		    !dwarf_cfi_addrframe(table->cfi, offset - segment.p_offset + segment.p_vaddr,
					 &rules))
			return rules;
	}
	return NULL;
}

static bool is_frame_base(Dwarf_Frame *rules, unsigned int number)
{
	size_t count;
	Dwarf_Op *ops;

	return !dwarf_frame_cfa(rules, &ops, &count) && count == 1 &&
	       ops->atom == DW_OP_bregx && ops->number == number;
}

static bool is_saved(Dwarf_Frame *rules, unsigned int number)
{
	Dwarf_Op memory[3], *ops;
	size_t count;

	return !dwarf_frame_register(rules, number, memory, &ops, &count) && count;
}

static bool has_apcs_frame(Elf *elf, u64 offset, u64 function_offset)
{
	size_t size;
	const char *bytes = elf_rawfile(elf, &size);

	return bytes && offset < size && function_offset < offset &&
	       offset - function_offset >= ARM_PROLOGUE_SIZE &&
	       !memcmp(bytes + function_offset, ARM_MOV_IP_SP, strlen(ARM_MOV_IP_SP));
}

bool boot_unwind_tables__has_frame(struct boot_unwind_tables *tables, struct dso *dso, u64 offset,
				   u64 function_offset)
{
	const struct table *table = findnew_table(tables, dso);
	bool has_frame = false;
	Dwarf_Frame *rules;
	GElf_Ehdr header;

	if (!gelf_getehdr(table->elf, &header))
		return false;
	if (header.e_machine == EM_ARM)
		return has_apcs_frame(table->elf, offset, function_offset);

	rules = table->cfi ? find_rules(table, offset) : NULL;
	if (!rules)
		return false;

	/* On arm64 the stack pointer remains the base, and x29 has no other use. */
	if (header.e_machine == EM_AARCH64)
		has_frame = is_saved(rules, ARM64_X29);
	else if (header.e_machine == EM_X86_64)
		has_frame = is_frame_base(rules, X86_64_RBP);
	else if (header.e_machine == EM_386)
		has_frame = is_frame_base(rules, I386_EBP);
	else if (header.e_machine == EM_RISCV)
		has_frame = is_frame_base(rules, RISCV_S0);
	free(rules);
	return has_frame;
}

static void delete_table(void *data)
{
	struct table *table = data;

	if (table->cfi)
		dwarf_cfi_end(table->cfi);
	elf_end(table->elf);
	free(table);
}

void boot_unwind_tables__exit(struct boot_unwind_tables *tables)
{
	boot_map__exit(&tables->by_build_id, delete_table);
}
#else
bool boot_unwind_tables__has_frame(struct boot_unwind_tables *tables __maybe_unused,
				   struct dso *dso __maybe_unused, u64 offset __maybe_unused,
				   u64 function_offset __maybe_unused)
{
	return false;
}

void boot_unwind_tables__exit(struct boot_unwind_tables *tables __maybe_unused)
{
}
#endif
