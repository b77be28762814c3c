# SPDX-License-Identifier: GPL-2.0
"""The harness must notice what goes wrong, or no other test means much."""

import random

import pytest

from harness import parse_script, run_shell


def test_files_and_status_come_back(boot, tmp_path):
    sent = tmp_path / "sent"
    sent.write_bytes(random.Random(1).randbytes(3_000_001))
    guest = boot(
        "", files={"/in/a b": sent}, check=False, script="cp '/in/a b' back; echo said; exit 7"
    )
    assert (guest.status, guest.output) == (7, "said\n")
    assert (guest.dir / "back").read_bytes() == sent.read_bytes()


def test_a_kernel_warning_fails(boot):
    script = "echo '<4>WARNING: injected' >/dev/kmsg"
    with pytest.raises(AssertionError, match="WARNING: injected"):
        boot("", script=script)
    guest = boot("", script=script, check=False)
    assert guest.find_new_warnings(boot("")) == ["WARNING: injected"]


@pytest.mark.parametrize(
    "options, message",
    [
        ({"script": "reboot -f"}, "ended without a result"),
        ({"script": "while :; do :; done", "timeout": 1}, "no result within"),
    ],
)
def test_silence_fails(boot, options, message):
    with pytest.raises(AssertionError, match=message):
        boot("", **options)


def test_icount_boots_repeat(boot):
    first, second = (boot("", run_id=n).dmesg.partition("Run /init") for n in range(2))
    assert first[1] and first[0] == second[0]


def test_stop_on_ends_a_hung_guest(boot):
    guest = boot("", script="echo hung >/dev/console; while :; do :; done", stop_on="^hung")
    assert guest.status is None and "hung" in guest.console


def test_reset_on_boots_again(boot):
    guest = boot(
        "", script="echo up >/dev/console; sleep 3", parallel=True, quiet=False, reset_on="^up"
    )
    assert guest.status == 0 and guest.console.count("Linux version") == 2


def test_installs_are_serialized(tmp_path):
    """On a fresh machine, two tests can miss a package at the same time."""
    apt = tmp_path / "apt-get"
    apt.write_text("#!/bin/sh\necho begin >>log; sleep 0.1; echo end >>log\n")
    apt.chmod(0o755)
    run_shell(
        'run_as_root() { "$@"; }; PATH=$PWD:$PATH; '
        "install_packages no-such-package & install_packages nor-this-one; wait",
        cwd=tmp_path,
    )
    assert (tmp_path / "log").read_text().split() == ["begin", "end"] * 4


def test_parse_script():
    first, second = parse_script(
        "  kworker/0:1 x    12/13    [001]     1.000000002:       1000 "
        "cpu-clock: \n"
        "\tffffffff81000010 inner ([kernel.kallsyms])\n"
        "\tffffffff81000020 outer.cold ([kernel.kallsyms])\n\n"
        "swapper     0/0     [000]     0.000000005:          1 boot:end: "
        "name=two words detail= result=-517 ffffffff81000030 f ([mod])\n"
    )
    assert (
        first.comm,
        first.pid,
        first.tid,
        first.cpu,
        first.time,
        first.period,
        first.event,
        first.chain,
    ) == ("kworker/0:1 x", 12, 13, 1, 1_000_000_002, 1000, "cpu-clock", ["inner", "outer.cold"])
    assert (second.event, second.symbol, second.fields) == (
        "boot:end",
        "f",
        {"name": "two words", "detail": "", "result": -517},
    )
