# SPDX-License-Identifier: GPL-2.0
#
# For scripts/build-fuzzer, which gives the patched Linux $(tree) and its $(perf),
# and runs this where Linux's generated headers are.

MAKEFLAGS += -r
makefile := $(lastword $(MAKEFILE_LIST))
here := $(dir $(makefile))

# C leaves NULL + 0 undefined, but Linux and perf rely on it.
sanitize := -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize=pointer-overflow \
	    -fno-sanitize-recover=all -fno-sanitize-coverage=stack-depth $(FUZZ_CFLAGS)
compile = mkdir -p $(@D) && clang-22 $(sanitize) -MMD -MP -ffunction-sections -fdata-sections \
	  -I$(here)include $(flags) -c -o $@ $<
link = clang-22 $(sanitize) -fuse-ld=lld -no-pie -Wl,--gc-sections -o $@ $^

# The kernel's side: its real headers and libraries, on top of kernel.c.

linux/%.o harness/%.o: flags = -std=gnu11 -nostdinc -fno-pie -fno-strict-aliasing \
	-fno-strict-overflow -fno-delete-null-pointer-checks -funsigned-char -fshort-wchar \
	-Wno-gnu -Wno-pointer-sign -Wno-address-of-packed-member \
	$(foreach dir,arch/x86/include include arch/x86/include/uapi include/uapi,-I$(tree)/$(dir)) \
	-Iinclude -Iinclude/generated/uapi -Iarch/x86/include/generated \
	-Iarch/x86/include/generated/uapi -iquote $(tree)/kernel/events/boot \
	-include linux/kconfig.h -include linux/compiler_types.h \
	-D__KERNEL__ -D__DISABLE_EXPORTS -DKBUILD_MODNAME='"fuzz"' -DKBUILD_MODFILE='"fuzz"' \
	-DPERF_BOOT_CONFIG_HASH=0 -Dvsnprintf=kernel_vsnprintf $(more)

linux/kernel/events/boot/base/options.o: more = $(addprefix -DCONFIG_,EVENT_TRACING FUNCTION_TRACER DYNAMIC_FTRACE) \
	-DCC_USING_FENTRY
# The libraries are not under test, and the maple tree keeps tags in its pointers.
linux/lib/%.o: more = -fno-sanitize=fuzzer,undefined

linux/%.o: $(tree)/%.c $(makefile)
	$(compile)

harness/%.o: $(here)%.c $(makefile)
	$(compile) -Wall -Werror

kernel = harness/kernel.o $(1:%=linux/kernel/events/boot/%.o) $(2:%=linux/lib/%.o)

fuzz-flag: harness/flag.o $(call kernel,base/options base/globs,ctype glob kstrtox string_helpers)
	$(link)

perfdata := $(basename $(notdir $(wildcard $(tree)/kernel/events/boot/perfdata/*.c)))
fuzz-kept: harness/kept.o host/mutate.o \
	   $(call kernel,base/output log/log log/merge log/weight log/recover $(perfdata:%=perfdata/%), \
		  bitmap find_bit maple_tree radix-tree rbtree timerqueue xarray)
	$(link) -Wl,--defsym=const_pcpu_hot=pcpu_hot

# perf's side: our files are compiled anew, and take precedence over those in its libraries.

built := $(dir $(perf))
perf/%.o host/analysis.o host/input.o: flags = -fno-strict-aliasing \
	$(filter -I% -DHAVE_% -DLIB% -D_GNU% -D_FILE%,$(file <$(built)util/boot/reader/.read.o.cmd)) $(more)

# Its hash tables go by address, and would steer no two runs alike.
perf/util/boot/base/alloc.o: more = -fno-sanitize=fuzzer

perf/%.o: $(tree)/tools/perf/%.c $(makefile)
	$(compile) -std=gnu11

host/%.o: $(here)%.c $(makefile)
	$(compile) -std=gnu23 -Wall -Werror

ours := $(wildcard $(tree)/tools/perf/util/boot/*/*.c)
perf_objects := $(patsubst $(tree)/tools/perf/%.c,perf/%.o,$(filter-out %/record.c,$(ours))) \
		$(wildcard $(built)perf-in.o $(built)lib*.a $(built)lib*/lib*.a)
link_perf = $(link) -Wl,--allow-multiple-definition -ldw -lelf -llzma -ltraceevent -lz -lzstd

fuzz-analysis: host/analysis.o host/mutate.o $(perf_objects)
	$(link_perf) -Wl,--wrap=fork

fuzz-input: host/input.o $(perf_objects)
	$(link_perf)

-include $(shell find . -name '*.d' ! -name '.*')
