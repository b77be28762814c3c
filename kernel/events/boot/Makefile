# SPDX-License-Identifier: GPL-2.0

# Much of this runs in NMIs, in the scheduler, and before the tracers and
# sanitizers are set up.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCOV_INSTRUMENT := n
KCSAN_SANITIZE := n

subdir-ccflags-y += -I$(srctree)/kernel/events/boot $(PERF_BOOT_CFLAGS)

config-hash := $(shell sed -n '/^CONFIG_/p' $(KCONFIG_CONFIG) | sha1sum | cut -c1-16)
ccflags-y += -DPERF_BOOT_CONFIG_HASH=$(config-hash) -D'pr_fmt(fmt)="perf_boot: " fmt'

# The layers, lowest first. A file may use only its own layer and earlier ones.
obj-y += base/warnings.o
obj-y += base/options.o
obj-y += base/globs.o
obj-y += base/clock.o
obj-y += base/state.o
obj-y += base/output.o

obj-y += log/log.o
obj-y += log/profile.o
obj-y += log/merge.o
obj-y += log/weight.o
obj-$(CONFIG_PERF_BOOT_KEEP) += log/recover.o

obj-y += perfdata/formats.o
obj-y += perfdata/features.o
obj-y += perfdata/names.o
obj-y += perfdata/write_sideband.o
obj-y += perfdata/write_sample.o
obj-y += perfdata/write_span.o
obj-y += perfdata/writer.o
obj-y += perfdata/file.o

obj-y += record/callchain.o
obj-y += record/wait.o
obj-y += record/object_names.o
obj-y += record/object.o
obj-y += record/disk.o
obj-y += record/script.o
obj-y += record/service.o
obj-y += record/join.o
obj-y += record/interrupt.o
obj-y += record/sample.o
obj-$(CONFIG_PERF_BOOT_STEPS) += record/step.o
obj-y += record/tick.o
obj-y += record/rate.o
obj-y += record/events.o
obj-y += record/idle.o
obj-y += record/memory.o
obj-y += record/wait_log.o
obj-y += record/wait_event.o
obj-y += record/span.o
obj-y += record/origin.o
obj-y += record/timer.o
obj-y += record/wait_hooks.o
obj-y += record/work.o
obj-y += record/task.o
obj-y += record/cpu.o
obj-$(CONFIG_DYNAMIC_FTRACE) += record/calls.o
obj-y += record/symbols.o
obj-$(CONFIG_EVENT_TRACING) += record/tracepoints.o

obj-y += control/loader.o
obj-y += control/collect.o
obj-$(CONFIG_PERF_BOOT_KEEP) += control/reset.o
obj-$(CONFIG_PERF_BOOT_KEEP) += control/persist.o
obj-y += control/phase.o
obj-y += control/statistics.o
obj-$(CONFIG_PERF_BOOT_SUMMARY) += control/summary.o
obj-y += control/core.o

obj-y += fs/reader.o
obj-y += fs/sysfs.o
obj-$(CONFIG_PERF_BOOT_DEBUGFS) += fs/debugfs.o
obj-$(CONFIG_PERF_BOOT_DEBUGFS) += fs/stream.o

obj-$(CONFIG_PERF_BOOT_KUNIT_TEST) += tests/
