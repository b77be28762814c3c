# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Messages, paths and logs. Scripts print results on stdout, all else on stderr.

set -euo pipefail
shopt -s nullglob inherit_errexit
export LC_ALL=C

# What our Makefile was given must not steer Linux's.
unset ARCH CROSS_COMPILE DESTDIR MAKEFLAGS MAKELEVEL MFLAGS KBUILD_OUTPUT

repo=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scripts=$repo/scripts
default_series=6.12

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

log_message() { printf '%s\n' "$*" >&2; }
exit_with_error() { log_message "${0##*/}: $*"; exit 1; }

# Prints the script's head comment.
exit_with_usage() {
	sed -n '4,/^$/s/^# \?//p' "$0" >&2
	exit 2
}

# resolve_path PATH: make passes on a leading ~ unexpanded.
resolve_path() {
	case $1 in
	\~ | \~/*) realpath -m -- "$HOME${1:1}" ;;
	*) realpath -m -- "$1" ;;
	esac
}

# resolve_config CONFIG: the name of one of our configs, or else the absolute path of a file.
resolve_config() {
	if [[ $1 != */* && -f $scripts/configs/$1.config ]]; then echo "$1"; else resolve_path "$1"; fi
}

# parse_mib SIZE: prints SIZE, such as 16G, in MiB.
parse_mib() {
	[[ ${1^^} =~ ^([0-9]+)\ ?([MGT])(I?B)?$ ]] || exit_with_error "'$1' is not a memory size such as 512M or 16G"
	numfmt --from=iec --to-unit=1Mi "${BASH_REMATCH[1]}${BASH_REMATCH[2]}"
}

# run_logged LOG COMMAND...: runs a build, showing its progress. Diagnostics go to LOG.err.
run_logged() {
	local log=$1 steps=0

	shift
	"$@" >"$log" 2>"$log.err" &
	while kill -0 $! 2>/dev/null; do
		sleep 0.2
		((++steps % 100)) || log_message "  $(wc -l <"$log") steps, now$(tail -n 1 "$log" | tr -s ' ')"
	done
	wait $! && return
	cat "$log.err" >&2
	exit_with_error "the build failed; its log is $log${failure_hint:+. $failure_hint}"
}
