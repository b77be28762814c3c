# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# The cache of sources and builds, and the stamps that tell whether an entry is current.

cache=$(realpath -m "${PERF_BOOT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-boot}")

# Holds the cache until the script ends; the scripts that it calls share the hold.
lock_cache() {
	[ "${PERF_BOOT_LOCKED:-}" != "$cache" ] || return 0
	mkdir -p "$cache"
	exec 9>"$cache/lock"
	flock -n 9 || { log_message "Waiting for another user of $cache"; flock 9; }
	export PERF_BOOT_LOCKED=$cache PERF_BOOT_RUN=$$-$EPOCHREALTIME
}

# hash_paths PATH...: one hash of the names and contents below these paths of the repository.
hash_paths() (
	cd "$repo" || exit
	for path; do
		[ ! -e "$path" ] || find "$path" -type f -print0
	done | sort -z | xargs -0r sha256sum | sha256sum
)

# stamp_matches FILE VALUE: whether FILE holds VALUE.
stamp_matches() { [ -f "$1" ] && [ "$(<"$1")" = "$2" ]; }
