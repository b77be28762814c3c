# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Running perf's build.

perf_packages=("${build_packages[@]}" pkgconf python3 "${perf_libraries[@]}")

# run_perf_build OUT ARGUMENT...: runs perf's build in $tree, with -Werror for our files only.
# In some stable releases jitdump.c lacks an include.
# shellcheck disable=SC2154
run_perf_build() {
	mkdir -p "$1"
	run_logged "$1/build.log" make -C "$tree/tools/perf" -f Makefile.perf O="$1" -j"$(nproc)" \
		WERROR=0 BOOT_CFLAGS=-Werror CFLAGS_builtin-boot.o=-Werror \
		CFLAGS_jitdump.o=-Wno-implicit-function-declaration \
		NO_{JVMTI,LIBBPF,LIBLLVM,LIBPERL,LIBPYTHON,RUST,SHELLCHECK}=1 "${@:2}"
}

# build_static_perf OUT ARGUMENT...: without the libraries that a guest does not need.
build_static_perf() {
	run_perf_build "$1" LDFLAGS=-static prefix=/usr/local "$1/perf" \
		NO_{AIO,AUXTRACE,BABELTRACE2,CAPSTONE,DEMANGLE,JEVENTS,LIBAUDIT,LIBBABELTRACE,LIBBFD}=1 \
		NO_{LIBCAP,LIBCRYPTO,LIBDEBUGINFOD,LIBNUMA,LIBPFM4,LIBUNWIND,SDT,SLANG}=1 \
		NO_PERF_READ_VDSO{32,X32}=1 "${@:2}"
}

# get_perf_series SERIES: the series whose perf reads the profiles of that kernel.
get_perf_series() {
	case $1 in 6.1 | local) echo "$default_series" ;; *) echo "$1" ;; esac
}
