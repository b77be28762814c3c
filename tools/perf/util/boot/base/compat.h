/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between the versions of perf. tree.h has the probes of 10-record.hooks. */
#ifndef __PERF_BOOT_COMPAT_H
#define __PERF_BOOT_COMPAT_H

#include "util/boot/tree.h"

/* How perf_tool.sample gets its event: as a parameter before the machine, or from the sample */
#if BOOT_HAS_EVSEL_PARAMETER
#define BOOT_EVSEL_PARAMETER	struct evsel *evsel,
#define BOOT_SAMPLE_EVSEL	evsel
#else
#define BOOT_EVSEL_PARAMETER
#define BOOT_SAMPLE_EVSEL	(sample->evsel)
#endif

#ifdef HAVE_LIBTRACEEVENT
#if BOOT_HAS_TRACEEVENT_DIRECTORY
#include <traceevent/event-parse.h>
#else
#include <event-parse.h>
#endif
#endif

#if !BOOT_HAS_EVLIST_NR_ENTRIES
#define evlist__nr_entries(evlist)	((evlist)->core.nr_entries)
#endif

#if !BOOT_HAS_EVLIST_STATS
#define evlist__stats(evlist)		(&(evlist)->stats)
#endif

#if !BOOT_HAS_EVSEL_TP_FORMAT
#define evsel__tp_format(evsel)		((evsel)->tp_format)
#endif

#if defined(HAVE_DWARF_SUPPORT) && !defined(HAVE_LIBDW_SUPPORT)
#define HAVE_LIBDW_SUPPORT
#endif

#endif /* __PERF_BOOT_COMPAT_H */
