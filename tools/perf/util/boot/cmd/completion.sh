# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Bash completion for perf-boot. The program lists its own subcommands and options.

_perf_boot()
{
	local program=$1 current=$2 previous=$3 candidates

	# Bash makes the "=" of --option=value a word of its own.
	if [ "$current" = = ]; then
		current=
	elif [ "$previous" = = ]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	fi

	if [ "$COMP_CWORD" = 1 ]; then
		candidates="$("$program" --list-cmds) --help"
	elif [ "$previous" = --format ]; then
		candidates="html trace folded"
	elif [ "$previous" = --stacks ]; then
		candidates="cpu waits both"
	elif [[ $current == -* ]]; then
		candidates=$("$program" "${COMP_WORDS[1]}" --list-opts 2>/dev/null)
	else
		# "-o default" then completes file names.
		candidates=
	fi
	mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "$current")
}

complete -o default -F _perf_boot perf-boot
