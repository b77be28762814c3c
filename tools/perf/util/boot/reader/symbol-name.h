/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_SYMBOL_NAME_H
#define __PERF_BOOT_SYMBOL_NAME_H

#include <stdbool.h>

/* Is @symbol the wrapper that a kernel built with clang's LTO puts around an initcall? */
bool boot_symbol__is_initcall_stub(const char *symbol);

/*
 * Return the interned name that the function of the kernel symbol @symbol has in
 * the source: without a module name, a suffix such as .part.0, or an initcall wrapper.
 */
const char *boot_symbol__get_kernel_name(const char *symbol);

/* Return the user-space symbol @symbol, interned, without the suffixes of LTO. */
const char *boot_symbol__get_user_name(const char *symbol);

#endif /* __PERF_BOOT_SYMBOL_NAME_H */
