# SPDX-License-Identifier: GPL-2.0

# The NMI can arrive while ftrace patches the kernel's text.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCOV_INSTRUMENT := n
KCSAN_SANITIZE := n

subdir-ccflags-y += $(PERF_BOOT_CFLAGS)

ccflags-y += -D'pr_fmt(fmt)="perf_boot: " fmt'
# For base/compat.h
ccflags-y += -I$(srctree)/kernel/events/boot

obj-$(CONFIG_PERF_BOOT_NMI) += nmi.o platform.o timer.o
obj-$(CONFIG_UNWINDER_ORC) += unwind.o
