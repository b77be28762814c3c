// SPDX-License-Identifier: GPL-2.0
/* The data of the timeline page, which page/profile.js reads. */
#include <linux/kernel.h>
#include "util/boot/base/units.h"
#include "util/boot/model/functions.h"
#include "html-writer.h"
#include "output.h"
#include "page.h"
#include "redact.h"
#include "report-json.h"

static void write_metadata(struct boot_html *html)
{
	const struct boot_profile *profile = html->profile;
	const struct boot_metadata *metadata = &profile->metadata;
	struct boot_json *json = &html->json;

	boot_json__add_string(json, "release", metadata->release);
	boot_json__add_string(json, "arch", metadata->arch);
	boot_json__add_string(json, "options", boot_redact_cmdline(metadata));
	boot_json__add_string(json, "memory", boot_format_size(metadata->memory_bytes));
	boot_json__add_number(json, "cpuCount", metadata->cpus_online);
	boot_json__add_number(json, "total", profile->finish.total);
	boot_json__add_number(json, "initTime", metadata->init_time);
	boot_json__add_number(json, "lastJobEnd", profile->systemd.last_job_end);
	boot_json__add_number(json, "finish", profile->finish.time);
	boot_json__add_bool(json, "finished", profile->finish.reached);
	boot_json__add_string(json, "until", profile->finish.title);
	boot_json__add_number(json, "end", metadata->end_time);
	boot_json__add_number(json, "sampleCount", profile->sample_count);
	boot_json__add_number(json, "sampleInterval", html->analysis->quality.sample_interval);

	boot_json__add_pre_kernel(json, profile);

	boot_json__open(json, "warnings", '[');
	boot_array__for_each(warning, &html->analysis->quality.warnings)
		boot_json__add_string(json, NULL, boot_redact_warning(metadata, *warning));
	boot_json__close(json, ']');

	boot_json__open(json, "activities", '[');
	for (int activity = 0; activity < BOOT_NR_ACTIVITIES; activity++)
		boot_json__add_string(json, NULL, boot_activity__get_name(activity));
	boot_json__close(json, ']');
}

static void write_frames(struct boot_html *html)
{
	long function_count = 0;

	boot_json__open(&html->json, "functions", '[');
	boot_array__for_each(frame, &html->profile->frames) {
		if (boot_html__get_index(html, (*frame)->function) < 0) {
			boot_html__set_index(html, (*frame)->function, function_count++);
			boot_json__add_string(&html->json, NULL, (*frame)->function);
		}
	}
	boot_json__close(&html->json, ']');

	boot_html__open_track(html, "frames");
	boot_array__for_each(pos, &html->profile->frames) {
		const struct boot_frame *frame = *pos;
		s64 columns[] = {
			boot_html_get_id(frame->caller),
			boot_html__get_index(html, frame->function), frame->user,
			boot_frame__is_dispatcher(frame),
		};

		boot_html__write_numbers(html, columns, ARRAY_SIZE(columns));
	}
	boot_json__close(&html->json, ']');
}

static void write_span(struct boot_json *json, const struct boot_span *span)
{
	boot_json__open(json, NULL, '{');
	boot_json__add_span_identity(json, span->kind, span->name, span->detail);
	boot_json__add_string(json, "title",
			      span->kind == BOOT_SPAN_MARK ? span->name :
							     boot_span__get_title(span));
	boot_json__add_number(json, "start", span->start);
	boot_json__add_number(json, "end", span->end);
	boot_json__add_number(json, "thread", boot_html_get_id(span->thread));
	boot_json__add_number(json, "depth", span->depth);
	boot_json__add_number(json, "blocked", span->off_cpu.blocked);
	boot_json__add_number(json, "runnable", span->off_cpu.runnable);
	if (span->result)
		boot_json__add_number(json, "result", span->result);
	if (span->deferral_reason)
		boot_json__add_string(json, "deferralReason", span->deferral_reason);
	if (span->open)
		boot_json__add_bool(json, "open", true);
	if (span->kind == BOOT_SPAN_MARK)
		boot_json__add_bool(json, "mark", true);
	if (span->queuer || span->queuer_function) {
		boot_json__add_number(json, "queueTime", span->queue_time);
		boot_json__add_number(json, "queuer", boot_html_get_id(span->queuer));
		boot_json__add_string(json, "queuerFunction", span->queuer_function);
	}
	boot_json__close(json, '}');
}

static void write_sites(struct boot_html *html)
{
	struct boot_json *json = &html->json;

	boot_json__open(json, "sites", '[');
	boot_array__for_each(site, &html->profile->sites) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "name", (*site)->name);
		boot_json__add_string(json, "caller", (*site)->caller);
		boot_json__add_number(json, "count", (*site)->count);
		if ((*site)->kind == BOOT_SITE_IRQCALL)
			boot_json__add_bool(json, "irq", true);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');
}

void boot_write_html(const struct boot_analysis *analysis, FILE *out)
{
	const struct boot_profile *profile = analysis->profile;
	struct boot_html html = { .json.out = out, .analysis = analysis, .profile = profile };
	struct boot_json *json = &html.json;

	boot_page__write_prologue(out);
	boot_json__open(json, NULL, '{');
	write_metadata(&html);
	write_frames(&html);
	write_sites(&html);
	boot_html__write_units(&html);
	boot_html__write_report(&html);

	boot_json__open(json, "spans", '[');
	boot_array__for_each(span, &profile->spans)
		write_span(json, *span);
	boot_json__close(json, ']');

	boot_html__write_threads(&html);
	boot_json__close(json, '}');
	boot_page__write_epilogue(out);
	boot_map__exit(&html.indexes, NULL);
}
