# SPDX-License-Identifier: GPL-2.0
"""The KUnit suites on the debug kernel, one test for each case."""

import re

import pytest

from harness import REPO

pytestmark = pytest.mark.debug_kernel

CASES = [
    (source.stem, case)
    for source in sorted((REPO / "kernel").rglob("*.c"))
    for case in re.findall(r"KUNIT_CASE\w*\(\s*(\w+)", source.read_text())
]


@pytest.fixture
def guest(boot):
    return boot(
        "",
        config="debug",
        cpus=2,
        check=False,
        timeout=600,
        cmdline="kunit.enable=1 kunit.filter_glob=perf_boot*",
    )


def parse_results(guest, indent):
    """(verdict, name, directive) of the suites, or indented, the cases."""
    return re.findall(
        rf"(?m)^\[[ \d.]+\] {' ' * indent}(ok|not ok) \d+ (?:- )?(\w+)(.*)", guest.dmesg
    )


def test_kunit_runs_every_case(guest):
    assert CASES
    assert sorted(name for _, name, _ in parse_results(guest, 4)) == sorted(
        case for _, case in CASES
    )
    assert {verdict for verdict, _, _ in parse_results(guest, 0)} == {"ok"}
    assert not guest.warnings


@pytest.mark.parametrize("source, case", CASES)
def test_kunit(guest, source, case):
    found = [result for result in parse_results(guest, 4) if result[1] == case]
    details = re.findall(rf"# {case}: .*(?:\n(?!.*\bok \d).*)*", guest.dmesg)
    assert {result[0] for result in found} == {"ok"}, "\n".join(details)
    for _, _, directive in found:
        if "SKIP" in directive:
            pytest.skip(directive)
