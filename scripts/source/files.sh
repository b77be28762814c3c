# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Where this project's files go in a Linux tree.

# list_added_files [tools/perf]: "PATH HERE<tab>PATH IN LINUX" for each file that we add.
list_added_files() {
	local root

	for root in Kconfig kernel Documentation "$@"; do
		(cd "$repo" && find "$root" -path "$root/hooks" -prune -o \
			-type f ! -name '.*' ! -name '*~' ! -name '*.orig' ! -name '*.rej' -print)
	done | sort | sed -E 's,.*,&\t&,; s,\tkernel/(include|arch)/,\t\1/,
		s,\tKconfig$,\tkernel/events/boot/Kconfig,'
	# perf builds against its own copies of the kernel's UAPI headers.
	[ $# = 0 ] || printf '%s/include/uapi/linux/perf_boot.h\t%s/include/uapi/linux/perf_boot.h\n' kernel tools
}

# list_applied_files LINUX: the files that "apply" added to that tree, and those with hooks.
list_applied_files() {
	cut -c 67- "$1/.perf-boot/files"
	find "$1/.perf-boot/hooks" -type f -printf '%P\n'
}
