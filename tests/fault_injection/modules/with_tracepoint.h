/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM inject

#if !defined(WITH_TRACEPOINT_H) || defined(TRACE_HEADER_MULTI_READ)
#define WITH_TRACEPOINT_H

#include <linux/tracepoint.h>

TRACE_EVENT(injected,
	    TP_PROTO(int number),
	    TP_ARGS(number),
	    TP_STRUCT__entry(__field(int, number)),
	    TP_fast_assign(__entry->number = number),
	    TP_printk("number=%d", __entry->number));

#endif /* WITH_TRACEPOINT_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE with_tracepoint
#include <trace/define_trace.h>
