/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_RESOLVER_H
#define __PERF_BOOT_RESOLVER_H

#include "util/boot/model/profile.h"

struct machine;
struct perf_sample;

/* Converts the addresses in samples into the frames of a profile. */
struct boot_resolver;

struct boot_resolver *boot_resolver__new(struct boot_profile *profile, bool keep_addresses);
void boot_resolver__delete(struct boot_resolver *resolver);

/* Invalidate the cached addresses of all processes, or else of the kernel. */
void boot_resolver__invalidate(struct boot_resolver *resolver, bool user);

/*
 * Return the name of the kernel function at @address. If there is none, return NULL, or
 * the address in hexadecimal for a profile without symbols.
 */
const char *boot_resolver__resolve_function(struct boot_resolver *resolver, struct machine *machine,
					    u64 address);

/* Return the call chain of @sample. If it is empty, return its ip if @use_ip, else NULL. */
const struct boot_frame *boot_resolver__resolve_chain(struct boot_resolver *resolver,
						      struct machine *machine,
						      const struct perf_sample *sample,
						      bool use_ip);

#endif /* __PERF_BOOT_RESOLVER_H */
