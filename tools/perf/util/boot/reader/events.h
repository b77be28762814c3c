/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_EVENTS_H
#define __PERF_BOOT_EVENTS_H

#include "state.h"

struct evsel;

/* Look up the file's events and their fields by name. Return 0 or -EINVAL. */
int boot_reader__bind_events(struct boot_reader *reader);
void boot_reader__unbind_events(struct boot_reader *reader);

/* Add a sample of any event to the profile. Return 0 or -EINVAL. */
int boot_reader__add_sample(struct boot_reader *reader, struct evsel *evsel,
			    struct perf_sample *sample, struct machine *machine);

#endif /* __PERF_BOOT_EVENTS_H */
