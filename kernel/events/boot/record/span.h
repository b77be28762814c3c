/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_SPAN_H
#define _PERF_BOOT_SPAN_H

#include <linux/perf_boot.h>

#include "log/records.h"

void perf_boot_open_span(struct perf_boot_span *span, enum perf_boot_span_kind kind,
			 unsigned long function, const char *name, const char *detail,
			 const struct perf_boot_queuer *queuer);
void perf_boot_drop_span(struct perf_boot_span *span);

extern const struct perf_boot_queuer perf_boot_no_queuer;

void perf_boot_init_queuer(struct perf_boot_queuer *queuer, unsigned long caller);

void perf_boot_read_boundary(struct perf_boot_phase_boundary *boundary);

#endif /* _PERF_BOOT_SPAN_H */
