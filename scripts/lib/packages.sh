# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Debian's packages, and the required compiler.

gcc_version=16
build_packages=(make binutils libc6-dev flex bison libelf-dev)
perf_libraries=(libdw-dev libtraceevent-dev zlib1g-dev liblzma-dev libbz2-dev libzstd-dev)

run_as_root() {
	if [ "$EUID" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Tests that run side by side take turns, as an update does not wait for apt's own lock.
run_apt_get() {
	run_as_root flock -o /var/lib/apt env DEBIAN_FRONTEND=noninteractive \
		apt-get -qqy -o DPkg::Lock::Timeout=600 "$@"
}

# get_apt_source SUITE: a line for sources.list, with the machine's own mirror.
get_apt_source() {
	local mirror

	# shellcheck disable=SC2016
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
		awk '!/security/ && $2 ~ /^(bookworm|trixie|(old)*stable)$/ && !n++ { print $1 }')
	[ "$mirror" ] || exit_with_error "apt knows no Debian mirror to get $1 from"
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main"
}

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
	local installed package missing=()

	installed=$(dpkg-query -Wf '<${db:Status-Status} ${Package}>' "$@" 2>/dev/null || true)
	for package; do
		[[ $installed == *"<installed $package>"* ]] || missing+=("$package")
	done
	[ ${#missing[@]} != 0 ] || return 0
	log_message "Installing ${missing[*]}"
	run_apt_get update >&2
	run_apt_get install --no-install-recommends "${missing[@]}" >/dev/null
}

# require_gcc: exits unless the default gcc is GCC 16 or later.
require_gcc() {
	local version

	version=$(gcc -dumpfullversion 2>/dev/null) || version=none
	[[ $version =~ ^([0-9]+)\. && ${BASH_REMATCH[1]} -ge $gcc_version ]] ||
		exit_with_error "GCC $gcc_version is required as the gcc on PATH (found: $version)"
}
