/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_SIDEBAND_H
#define __PERF_BOOT_SIDEBAND_H

#include "state.h"

/* Make @reader->tool handle the records that are not samples. */
void boot_reader__set_sideband_handlers(struct boot_reader *reader);

/* If the program that @thread has just executed has a truncated form of @name, rename it. */
void boot_thread__complete_program_name(struct boot_thread *thread, const char *name);

#endif /* __PERF_BOOT_SIDEBAND_H */
