# SPDX-License-Identifier: GPL-2.0
"""The main job, on a kernel of any config and compiler."""

import json

import pytest

from harness.profiles import assert_close, read_facts, get_spans, get_injected_duration
from harness.perf_data import read_report

pytestmark = pytest.mark.any_config

SLOW_CONFIG = [pytest.mark.full, pytest.mark.arch("x86_64"), pytest.mark.series("6.12")]
# Debian has the virtio bus as a module, so test_appliance.py boots its config.
CONFIGS = ["small", pytest.param("clang-lto", marks=SLOW_CONFIG)]


@pytest.fixture(params=CONFIGS)
def guest(boot, request):
    return boot(config=request.param, cmdline="burn.late=1000 waits.all=1", timeout=1200)


def test_profile_is_complete(guest, perf):
    assert read_facts(guest)["ended"] == "running"
    assert read_report(perf, guest.data)["trust"]["lost"] == []


def test_report_names_the_slow_function(guest, perf):
    (row,) = (
        row
        for row in read_report(perf, guest.data)["critical_path"]
        if "burn_late" in json.dumps(row) and row["kind"] == "work"
    )
    assert_close(row["ns"], get_injected_duration(guest, "burn_late"), percent=5)


def test_sleep_is_timed(guest):
    (span,) = get_spans(guest, "initcall", "burn_then_sleep")
    assert_close(span.fields["blocked"], get_injected_duration(guest, "sleep"))


def test_names_are_those_of_the_source(guest):
    names = {span.fields["name"] for span in get_spans(guest, "initcall")}
    assert {"populate_rootfs", "wait_pmu_init"} <= names
    names.update(name for sample in guest.samples for name in sample.chain)
    assert not [name for name in names if "__initstub__" in name or ".llvm." in name]


@pytest.mark.full
@pytest.mark.arch("x86_64")
@pytest.mark.series("6.12")
def test_diff_pairs_initcalls_across_compilers(target, boot, perf):
    assert " __initstub__" in (target.get_build_directory("clang-lto") / "System.map").read_text()
    old, new = (
        boot(config=config, cmdline=f"burn.late={ms}")
        for config, ms in (("small", 100), ("clang-lto", 300))
    )
    changes = json.loads(perf("boot", "diff", "--json", old.data, new.data, check=False).stdout)
    largest = max(changes["spans"], key=lambda span: span["change_ns"])
    assert largest["verdict"] == "slower"
    assert_close(
        largest["change_ns"],
        get_injected_duration(new, "burn_late") - get_injected_duration(old, "burn_late"),
    )
