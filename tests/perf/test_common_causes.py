# SPDX-License-Identifier: GPL-2.0
"""Costs that are spread over many rows, and the advice under a row."""

import re

import pytest

from harness import REPO
from harness.perf_data import read_report
from harness.profiles import assert_close

pytestmark = pytest.mark.arch("x86_64")

TRACER = "ftrace=function_graph ftrace_graph_max_depth=2 ftrace_graph_filter=univ8250_console_setup"


def read_advice(perf, guest, *options):
    return re.findall(r"(?m)^ +Try: (.*)", perf("boot", "report", *options, guest.data).stdout)


def test_plain_boot_has_no_common_cause(perf, boot):
    """On 6.1, memset() does take 8% of it, because the icount mode counts each byte."""
    causes = read_report(perf, boot().data)["common_causes"]
    assert {cause["function"] for cause in causes} <= {"memset_erms"}


@pytest.mark.parametrize(
    "cmdline, facility, advice",
    [
        ("slub_debug=FZP", "slab allocator", "drop slab_debug="),
        (TRACER, "function tracer", "drop ftrace="),
    ],
)
def test_cost_in_every_row(perf, boot, cmdline, facility, advice):
    guest = boot(cmdline=cmdline)
    report = read_report(perf, guest.data)
    cause = report["common_causes"][0]
    assert (cause["facility"], cause["advice"]) == (facility, advice)
    # The sum includes the allocator's normal work. It lacks the tracer's time in interrupts,
    # which make 180 calls a tick, or about 9% of the calls of this boot.
    assert_close(cause["ns"], report["total_ns"] - read_report(perf, boot().data)["total_ns"], 12)
    assert f"{facility}, in {cause['rows']} rows" in perf("boot", "report", guest.data).stdout


def test_advice_depends_on_the_callee(perf, boot):
    plain, wiped = (boot(cmdline=cmdline, mem="2G") for cmdline in ("", "init_on_free=1"))
    assert read_advice(perf, wiped)[0] == "drop init_on_free=1"
    reports = [read_report(perf, guest.data) for guest in (plain, wiped)]
    top = reports[1]["critical_path"][0]
    assert "clear_page" in top["callee"] or top["callee"] == "kernel_init_pages"
    assert_close(top["ns"], reports[1]["total_ns"] - reports[0]["total_ns"], percent=10)
    assert "drop init_on_free=1" not in read_advice(perf, plain)


def test_no_advice_that_is_in_effect(perf, boot):
    advice = "if no device needs bounce buffers, use swiotlb=noforce"
    default, chosen = (boot(cmdline=cmdline, mem="4G") for cmdline in ("", "swiotlb=65536"))
    # Only a row with 5% of the selected time gets advice.
    assert advice in read_advice(perf, default, "--time", "0,200ms")
    assert advice not in read_advice(perf, chosen, "--time", "0,200ms")
    assert "swiotlb_init" in perf("boot", "report", chosen.data).stdout


def test_advice_is_documented():
    source = (REPO / "tools/perf/util/boot/analysis/advice.c").read_text()
    rules = re.findall(r'\{ [A-Z]+, "[^"]*",\s*(?:\.text = )?"([^"]*)"', source)
    page = (REPO / "Documentation/admin-guide/perf-boot/remedies.rst").read_text()
    table = page.split("Printed by the report")[1].split("Other remedies")[0]
    assert rules and re.findall(r"(?m)^     - (.*)", table)[1:] == rules
