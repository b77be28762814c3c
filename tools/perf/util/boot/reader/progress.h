/* SPDX-License-Identifier: GPL-2.0 */
/* If standard error is a terminal, make ui_progress draw a bar there for a large file. */
#ifndef __PERF_BOOT_PROGRESS_H
#define __PERF_BOOT_PROGRESS_H

void boot_progress__enable(void);

#endif /* __PERF_BOOT_PROGRESS_H */
