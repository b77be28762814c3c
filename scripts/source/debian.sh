# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Downloading single packages from any Debian suite.

# update_lists ARCH [SUITE]: sets the command apt. Private package lists need no
# root, and leave the machine's own suites and architectures unchanged.
update_lists() {
	apt=(apt-get -qq -o "Dir::State::Lists=$tmp/lists" -o "Dir::Cache=$tmp"
		-o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "APT::Sandbox::User=$(id -un)")
	mkdir -p "$tmp"/{lists,archives}/partial
	if [ $# = 2 ]; then
		get_apt_source "$2" >"$tmp/sources.list"
		apt+=(-o "Dir::Etc::SourceList=$tmp/sources.list" -o Dir::Etc::SourceParts=-)
	fi
	"${apt[@]}" update >&2
}

# unpack_package PACKAGE ARCH [SUITE]: into $tmp/root.
unpack_package() {
	log_message "Fetching $1 ($2)"
	update_lists "${@:2}"
	(cd "$tmp" && "${apt[@]}" download "$1" >&2) || exit_with_error "Debian does not offer $1 here"
	dpkg-deb -x "$tmp/$1"_*.deb "$tmp/root"
}
