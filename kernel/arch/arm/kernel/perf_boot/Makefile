# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCOV_INSTRUMENT := n

subdir-ccflags-y += $(PERF_BOOT_CFLAGS)

obj-$(CONFIG_UNWINDER_ARM) += unwind.o
