// SPDX-License-Identifier: GPL-2.0
/*
 * Resolves the addresses in a profile. The core kernel's functions are written as
 * kallsyms text. Those of modules and BPF programs are valid only while loaded, and are
 * written as PERF_RECORD_KSYMBOL.
 */

#include <linux/bitmap.h>
#include <linux/ctype.h>
#include <linux/slab.h>
#include <asm/sections.h>

#include "perfdata/names.h"

/* Tags an entry of the loaded tree once its PERF_RECORD_KSYMBOL has been written. */
#define ANNOUNCED	1UL

/* The bitmap of used addresses covers these ranges consecutively. */
static const struct {
	const char	*start;
	const char	*end;
} text_ranges[] = { { _stext, _etext }, { _sinittext, _einittext } };

/* Returns the bit of an address of this kernel, or -1. */
static long address_to_bit(unsigned long address)
{
	long first = 0;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(text_ranges); i++) {
		if (address >= (unsigned long)text_ranges[i].start &&
		    address < (unsigned long)text_ranges[i].end)
			return first + address - (unsigned long)text_ranges[i].start;
		first += text_ranges[i].end - text_ranges[i].start;
	}
	return -1;
}

/**
 * perf_boot_alloc_used_bitmap() - allocate a zeroed bit for each byte of kernel text
 *
 * Context: Process context. May sleep.
 * Return: the bitmap, to be freed with kvfree(), or NULL.
 */
unsigned long *perf_boot_alloc_used_bitmap(void)
{
	return kvcalloc(BITS_TO_LONGS((_etext - _stext) + (_einittext - _sinittext)), sizeof(long),
			GFP_KERNEL);
}

static bool is_kernel_address(const struct perf_boot_profile *profile, u64 address)
{
	return address >= profile->metadata.text && address < profile->metadata.text_end;
}

/**
 * perf_boot_is_entry_code() - test whether an address is in the kernel's entry code
 * @profile: the profile
 * @address: a recorded address
 *
 * Context: Any context.
 * Return: true if so; the next frame can then be an interrupted instruction, not a return
 * address.
 */
bool perf_boot_is_entry_code(const struct perf_boot_profile *profile, u64 address)
{
	return address >= profile->metadata.entry_text &&
	       address < profile->metadata.entry_text_end;
}

/**
 * perf_boot_names_init() - initialize a resolver with no loaded symbols
 * @names: the resolver
 * @profile: the profile
 * @used: a bitmap from perf_boot_alloc_used_bitmap(), or NULL
 *
 * Context: Any context.
 */
void perf_boot_names_init(struct perf_boot_names *names, const struct perf_boot_profile *profile,
			  unsigned long *used)
{
	names->profile = profile;
	names->used = used;
	mt_init(&names->loaded);
}

/**
 * perf_boot_names_exit() - free a resolver's memory
 * @names: the resolver
 *
 * Context: Process context. May sleep.
 */
void perf_boot_names_exit(struct perf_boot_names *names)
{
	mtree_destroy(&names->loaded);
}

static int store_symbol(struct perf_boot_names *names, const struct perf_boot_symbol *symbol,
			unsigned long tag)
{
	return mtree_store_range(&names->loaded, symbol->address,
				 symbol->address + symbol->size - 1, (void *)symbol + tag,
				 GFP_KERNEL);
}

static const struct perf_boot_symbol *untag_entry(const void *entry)
{
	return (const void *)((unsigned long)entry & ~ANNOUNCED);
}

/**
 * perf_boot_names_load() - add a symbol, unless it overlaps a loaded one
 * @names: the resolver
 * @symbol: the symbol's record
 *
 * Context: Process context. May sleep.
 * Return: 0, or a negative errno.
 */
int perf_boot_names_load(struct perf_boot_names *names, const struct perf_boot_symbol *symbol)
{
	unsigned long index = symbol->address;

	if (mt_find(&names->loaded, &index, symbol->address + symbol->size - 1))
		return 0;
	return store_symbol(names, symbol, 0);
}

/**
 * perf_boot_names_mark_used() - record that the file refers to an address
 * @names: the resolver
 * @address: a recorded address
 *
 * Context: Process context. May sleep.
 * Return: a symbol that the caller must first register in the file, or NULL.
 */
const struct perf_boot_symbol *perf_boot_names_mark_used(struct perf_boot_names *names, u64 address)
{
	const struct perf_boot_symbol *symbol;
	long bit;

	if (is_kernel_address(names->profile, address)) {
		bit = names->used ? address_to_bit(address + names->profile->text_shift) : -1;
		if (bit >= 0)
			__set_bit(bit, names->used);
		return NULL;
	}

	symbol = mtree_load(&names->loaded, address);
	if (symbol != untag_entry(symbol))
		return NULL;
	/* Replacing an entry with one of the same range allocates nothing. */
	if (symbol)
		store_symbol(names, symbol, ANNOUNCED);
	return symbol;
}

/**
 * perf_boot_names_unload() - remove symbols, up to the first that the file has registered
 * @names: the resolver
 * @range: the record of the unloaded address range
 *
 * Context: Process context. May sleep.
 * Return: that symbol, for the caller to unregister before it calls again; or NULL.
 */
const struct perf_boot_symbol *perf_boot_names_unload(struct perf_boot_names *names,
						      const struct perf_boot_symbol *range)
{
	unsigned long index = range->address;
	void *entry;

	mt_for_each(&names->loaded, entry, index, range->address + range->size - 1) {
		mtree_erase(&names->loaded, untag_entry(entry)->address);
		if (entry != untag_entry(entry))
			return untag_entry(entry);
	}
	return NULL;
}

/* Returns what follows "__<counter>_<line>_" at @text, or NULL. */
static char *skip_initcall_id(char *text)
{
	int i;

	if (*text++ != '_')
		return NULL;
	for (i = 0; i < 2; i++) {
		if (*text++ != '_' || !isdigit(*text))
			return NULL;
		text += strspn(text, "0123456789");
	}
	return *text == '_' && text[1] ? text + 1 : NULL;
}

/* Removes the level that ends an initcall stub's @name: 0 to 7, 1s to 7s, or a word. */
static void strip_initcall_level(char *name)
{
	static const char * const named_levels[] = { "early", "rootfs", "con" };
	size_t i, length = strlen(name), suffix = name[length - 1] == 's' ? 2 : 1;

	for (i = 0; i < ARRAY_SIZE(named_levels); i++) {
		if (length > strlen(named_levels[i]) &&
		    !strcmp(name + length - strlen(named_levels[i]), named_levels[i]))
			suffix = strlen(named_levels[i]);
	}
	if (length > suffix)
		name[length - suffix] = '\0';
}

/**
 * perf_boot_normalize_name() - turn a symbol's name into the one in the source
 * @name: from kallsyms; modified in place
 *
 * With LTO, clang adds .llvm.<hash> to static functions and calls each initcall
 * through __initstub__<module>__<counter>_<line>_<function><level>. Both change
 * from build to build.
 *
 * Context: Any context.
 * Return: the function's name, which points into @name.
 */
const char *perf_boot_normalize_name(char *name)
{
	char *function, *text;

	text = strstr(name, ".llvm.");
	if (text)
		*text = '\0';
	if (!str_has_prefix(name, "__initstub__"))
		return name;

	for (text = name + strlen("__initstub__"); *text; text++) {
		function = skip_initcall_id(text);
		if (function) {
			strip_initcall_level(function);
			return function;
		}
	}
	return name;
}

/**
 * perf_boot_lookup_name() - resolve an address at the current time
 * @names: the resolver
 * @address: a recorded address
 *
 * Context: Process context. May sleep.
 * Return: the function's name, or @address in hexadecimal; valid until the next call.
 */
const char *perf_boot_lookup_name(struct perf_boot_names *names, u64 address)
{
	const struct perf_boot_profile *profile = names->profile;
	const struct perf_boot_symbol *symbol = untag_entry(mtree_load(&names->loaded, address));

	if (symbol)
		return symbol->name;
	if (profile->symbols_missing || !is_kernel_address(profile, address) ||
	    lookup_symbol_name(address + profile->text_shift, names->name))
		snprintf(names->name, sizeof(names->name), "0x%llx", address);
	return perf_boot_normalize_name(names->name);
}

static void write_symbol_line(struct perf_boot_output *out, const struct perf_boot_profile *profile,
			      unsigned long address, const char *name)
{
	perf_boot_printf(out, "%0*lx T %s\n", 2 * (int)sizeof(long), address - profile->text_shift,
			 name);
}

static void write_used_symbols(struct perf_boot_output *out,
			       const struct perf_boot_profile *profile, const unsigned long *used,
			       const char *text, unsigned long bytes)
{
	unsigned long first = address_to_bit((unsigned long)text), bit, address, size, offset;
	char name[KSYM_NAME_LEN];

	for (bit = find_next_bit(used, first + bytes, first); bit < first + bytes;
	     bit = find_next_bit(used, first + bytes, bit + 1)) {
		address = (unsigned long)text + bit - first;
		if (!kallsyms_lookup(address, &size, &offset, NULL, name))
			continue;
		/* Readers relocate by the reference, whose address in Thumb code is odd. */
		if (address - profile->text_shift != profile->metadata.reference)
			address -= offset;
		write_symbol_line(out, profile, address, perf_boot_normalize_name(name));
		if (size > offset)
			bit += size - offset - 1;
		cond_resched();
	}
}

/**
 * perf_boot_write_kallsyms() - write a kallsyms line for each function that the file refers to
 * @out: the output buffer
 * @profile: the profile
 * @used: the bitmap that perf_boot_names_mark_used() has filled
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_kallsyms(struct perf_boot_output *out, const struct perf_boot_profile *profile,
			      const unsigned long *used)
{
	size_t i, start = out->used;

	perf_boot_printf(out, "\n# perf=boot symbols\n");
	for (i = 0; i < ARRAY_SIZE(text_ranges) && !profile->symbols_missing; i++) {
		write_used_symbols(out, profile, used, text_ranges[i].start,
				   text_ranges[i].end - text_ranges[i].start);
		/*
		 * Readers extend a symbol up to the next one, and some the last over all
		 * modules.
		 */
		write_symbol_line(out, profile, (unsigned long)text_ranges[i].end,
				  "outside_kernel_text");
	}
	emit_u8(out, '\n');
	emit_padding(out, start, '\n');
}
