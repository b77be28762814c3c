# SPDX-License-Identifier: GPL-2.0
"""The standalone perf-boot, names from LTO builds, and missing hooks."""

import json
import os
import re
import struct

import pytest

from harness import REPO, run_command
from harness.perf import Perf
from harness.profiles import STATE
from harness.perf_data import PerfData, read_report
from harness.stored import write_stored_profile

SUBCOMMANDS = ["diff", "record", "report", "timeline"]
LONG_INITCALL = b"kernel_do_mounts_initrd_sysctls_init"


@pytest.fixture
def profile(tmp_path):
    return write_stored_profile("format-1", tmp_path, "stored.data")


@pytest.fixture
def perf_boot(perf, tmp_path):
    path = tmp_path / "bin/perf-boot"
    path.parent.mkdir()
    path.symlink_to(perf.path)
    return Perf(path, tmp_path)


@pytest.fixture(params=["direct", "debian"])
def run_perf_boot(request, target, perf_boot, tmp_path):
    """Run perf-boot directly with no other perf in PATH, or through Debian's perf."""
    config = tmp_path / "perfconfig"
    config.write_text('[man]\nviewer = stub\n[man "stub"]\ncmd = echo man\n')
    env = {"PATH": str(perf_boot.path.parent), "PERF_CONFIG": str(config)}
    command = [perf_boot] if request.param == "direct" else [target.get_perf("debian"), "boot"]
    return lambda *arguments, **options: command[0](*command[1:], *arguments, env=env, **options)


def replace_symbols(source, destination, replacements):
    """Copy a profile, and rename functions in its symbol table."""
    data = PerfData(source)
    head = data.bytes[: data.start].rstrip(b"\0")
    for old, new in replacements.items():
        assert f" {old}\n".encode() in head
        head = head.replace(f" {old}\n".encode(), f" {new}\n".encode())
    head = bytearray(head + bytes(8 - len(head) % 8))
    struct.pack_into("<Q", head, 40, len(head))
    records = data.bytes[data.start : data.end]
    data.bytes, data.start = bytes(head), len(head)
    return data.write(destination, [records])


def add_missing_hooks(source, destination, *features):
    """Copy a profile, and add the facts that a kernel without these hooks writes."""
    data = PerfData(source)
    if "waits" in features:
        data.change_facts(waits="off")
    facts = data.features[data.CMDLINE]
    facts = struct.pack("<I", int.from_bytes(facts[:4], "little") + len(features)) + facts[4:]
    for feature in features:
        word = f"missing={feature}".encode()
        word += bytes(8 - len(word) % 8)
        facts += struct.pack("<I", len(word)) + word
    data.features[data.CMDLINE] = facts
    return data.write(destination)


def get_diff(perf, old, new):
    return json.loads(perf("boot", "diff", "--json", old, new).stdout)


def test_analysis_matches_that_of_perf(run_perf_boot, perf, profile):
    for arguments in (
        ["report", profile],
        ["diff", profile, profile],
        ["timeline", "--format=folded", profile],
    ):
        output = run_perf_boot(*arguments).stdout
        assert output and output == perf("boot", *arguments).stdout


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_usage_names_the_program(run_perf_boot, subcommand):
    result = run_perf_boot(subcommand, "-h", check=False)
    assert f"Usage: perf-boot {subcommand} " in result.stderr
    assert "--verbose" in result.stdout + result.stderr


def test_errors_and_exit_statuses(run_perf_boot, profile):
    for arguments, status, message in [
        (["reprot"], 129, "'reprot' is not a subcommand of perf-boot"),
        (["report", __file__, "-f"], 2, "run 'perf-boot record'"),
        (["record", "out.data"], 2, "Unexpected argument 'out.data'"),
        (["record", "--previous", "--release"], 2, "--release frees only"),
        (["report", "--budget=1ms", profile], 1, "Over the budget"),
    ]:
        result = run_perf_boot(*arguments, check=False)
        assert result.returncode == status
        assert message in result.stdout + result.stderr


def test_help_opens_the_man_page(run_perf_boot):
    assert run_perf_boot("--help").stdout == "man perf-boot\n"


@pytest.mark.arch("x86_64")
def test_record_saves_and_releases(boot, perf):
    guest = boot(
        files={"/bin/perf-boot": perf},
        script=f"""
        cp /sys/kernel/debug/perf_boot.data expected.data
        perf-boot record --release 2>summary
        cat {STATE} >state""",
    )
    assert guest.data.read_bytes() == (guest.dir / "expected.data").read_bytes()
    assert "Captured and wrote" in guest.read_text("summary")
    assert guest.read_text("state") == "released\n"


@pytest.mark.parametrize(
    "words, expected",
    [
        (["re"], ["record", "report"]),
        (["record", "--re"], ["--release"]),
        (["timeline", "--format", "=", "t"], ["trace"]),
        (["timeline", "--stacks", ""], ["cpu", "waits", "both"]),
        (["report", "file"], []),
    ],
)
def test_completion(perf_boot, words, expected):
    result = run_command(
        "bash",
        "-c",
        """
        . "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _perf_boot "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
        """,
        REPO / "tools/perf/util/boot/cmd/completion.sh",
        perf_boot,
        *words,
        env={**os.environ, "PERF_CONFIG": os.devnull},
    )
    assert result.stdout.split() == expected


def test_lto_symbols_do_not_change_the_analysis(perf, profile, tmp_path):
    renamed = replace_symbols(
        profile,
        tmp_path / "lto.data",
        {
            "burn_then_sleep": "__initstub__kmod_my__waits__512_97_burn_then_sleep6",
            "acpi_init": "__initstub__kmod_acpi__7_1460_acpi_init4.llvm.77",
            "calibrate_APIC_clock": "calibrate_APIC_clock.llvm.1234567890",
        },
    )
    assert read_report(perf, renamed) == read_report(perf, profile)
    assert get_diff(perf, profile, renamed)["functions"] == []


@pytest.mark.parametrize(
    "stub, expected",
    [
        ("a__1_2_init6", "init"),
        ("a__1_2_init7s", "init"),
        ("a__1_2_md56", "md5"),
        ("a__1_2_f_1early", "f_1"),
        ("a__1_2_rootfsrootfs", "rootfs"),
        ("a__1_2_fcon", "f"),
        ("a__b__10_22___f__g4", "__f__g"),
        ("a__1_2_f6.llvm.9", "f"),
        ("a__1_f6", "__initstub__kmod_a__1_f6"),
    ],
)
def test_initcall_span_is_unwrapped(perf, profile, stub, expected):
    name = f"__initstub__kmod_{stub}".encode().ljust(len(LONG_INITCALL), b"\0")
    assert len(name) == len(LONG_INITCALL)
    old_names = {span["name"] for span in read_report(perf, profile)["spans"]}
    profile.write_bytes(profile.read_bytes().replace(LONG_INITCALL, name))
    assert {span["name"] for span in read_report(perf, profile)["spans"]} - old_names == {expected}


def test_initcall_that_is_not_inlined_has_one_frame(perf, profile, tmp_path):
    renamed = replace_symbols(
        profile,
        tmp_path / "lto.data",
        {"acpi_init": "__initstub__kmod_acpi__7_1460_acpi_scan_init4"},
    )
    before, after = (
        perf("boot", "timeline", "--format=folded", path).stdout for path in (profile, renamed)
    )
    assert ";do_one_initcall;acpi_init;acpi_scan_init;acpi_bus_scan" in before
    assert ";do_one_initcall;acpi_scan_init;acpi_bus_scan" in after
    assert "acpi_scan_init;acpi_scan_init" not in after


def test_missing_hooks_are_reported(perf, profile, tmp_path):
    assert read_report(perf, profile)["missing_hooks"] == []
    partial = add_missing_hooks(profile, tmp_path / "partial.data", "work items", "driver probes")
    result = read_report(perf, partial)
    assert result["missing_hooks"] == ["driver probes", "work items"]

    (warning,) = (line for line in result["trust"]["warnings"] if "hooks" in line)
    assert "driver probes, work items" in warning
    assert warning in re.sub(r"\s+", " ", perf("boot", "report", partial).stdout)
    assert warning in perf("boot", "timeline", "-o", "-", partial).stdout


def test_missing_wait_hooks_do_not_blame_the_option(perf, profile, tmp_path):
    partial = add_missing_hooks(profile, tmp_path / "partial.data", "waits")
    warnings = " ".join(read_report(perf, partial)["trust"]["warnings"])
    assert "cannot go beyond process 1" in warnings and "waits=off" not in warnings


def test_diff_reports_different_missing_hooks(perf, profile, tmp_path):
    old = add_missing_hooks(profile, tmp_path / "old.data", "work items", "driver probes")
    new = add_missing_hooks(profile, tmp_path / "new.data", "driver probes", "work items")
    assert get_diff(perf, old, new)["differences"] == []
    assert "different hooks" not in perf("boot", "diff", old, new).stdout

    assert get_diff(perf, profile, new)["differences"] == [
        {"what": "missing_hooks", "old": "", "new": "driver probes, work items"}
    ]
    assert "different hooks" in perf("boot", "diff", profile, new).stdout
