/* SPDX-License-Identifier: GPL-2.0 */
/* The writer's output buffer. Bytes beyond its size are only counted, which measures a file. */
#ifndef _PERF_BOOT_OUTPUT_H
#define _PERF_BOOT_OUTPUT_H

#include <linux/align.h>
#include <linux/string.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

struct perf_boot_output {
	u8	*buffer;
	size_t	size;
	size_t	used;
};

static inline void emit_at(struct perf_boot_output *out, size_t offset, const void *bytes,
			   size_t size)
{
	if (size && offset + size <= out->size)
		memcpy(out->buffer + offset, bytes, size);
}

static inline void emit_bytes(struct perf_boot_output *out, const void *bytes, size_t size)
{
	emit_at(out, out->used, bytes, size);
	out->used += size;
}

static inline void emit_u8(struct perf_boot_output *out, u8 value)
{
	emit_bytes(out, &value, sizeof(value));
}

static inline void emit_u16(struct perf_boot_output *out, u16 value)
{
	emit_bytes(out, &value, sizeof(value));
}

static inline void emit_u32(struct perf_boot_output *out, u32 value)
{
	emit_bytes(out, &value, sizeof(value));
}

static inline void emit_u64(struct perf_boot_output *out, u64 value)
{
	emit_bytes(out, &value, sizeof(value));
}

/* Pads what was written since @start to a multiple of 8. */
static inline void emit_padding(struct perf_boot_output *out, size_t start, u8 fill)
{
	while ((out->used - start) % 8)
		emit_u8(out, fill);
}

/* Replaces newlines: perf parses the whole file as kallsyms, so @text must not start a line. */
static inline void emit_text(struct perf_boot_output *out, const char *text, size_t length)
{
	while (length--) {
		emit_u8(out, *text == '\n' ? '?' : *text);
		text++;
	}
}

static inline void emit_string(struct perf_boot_output *out, const char *text)
{
	emit_text(out, text, strlen(text) + 1);
}

/* Returns the start of the record, for emit_record_end(). */
static inline size_t emit_record_start(struct perf_boot_output *out, u32 type, u16 misc)
{
	struct perf_event_header header = { .type = type, .misc = misc };

	emit_bytes(out, &header, sizeof(header));
	return out->used - sizeof(header);
}

static inline void emit_record_end(struct perf_boot_output *out, size_t start)
{
	u16 size;

	emit_padding(out, start, 0);
	size = out->used - start;
	emit_at(out, start + offsetof(struct perf_event_header, size), &size, sizeof(size));
}

__printf(2, 3) void perf_boot_printf(struct perf_boot_output *out, const char *fmt, ...);

#endif /* _PERF_BOOT_OUTPUT_H */
