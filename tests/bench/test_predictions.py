# SPDX-License-Identifier: GPL-2.0
"""The saving that perf boot simulate predicts, beside that of a boot with the change."""

import pytest

from harness.board import FLAG, Board
from harness.debian import boot_appliance, build_appliance
from harness.distribution import NO_TESTS
from harness.perf_data import read_report, simulate_boot
from harness.profiles import MS
from harness.units import RESULTS_SCRIPT, RESULTS_UNIT

pytestmark = [pytest.mark.arch("x86_64"), pytest.mark.series("6.12")]

# IPv6 delays the detection of duplicate addresses by a random time of up to 1 s.
NO_IPV6 = {
    "etc/systemd/network/wired.network.d/ipv4.conf": "[Network]\n"
    "LinkLocalAddressing=no\nIPv6AcceptRA=no"
}


def print_savings(perf, change, name, before, after):
    predicted = simulate_boot(perf, before, "--without", name)["savings_ns"]
    length, changed = (read_report(perf, data)["total_ns"] for data in (before, after))
    print(
        f"\n  {change:48} predicted {predicted / MS:5.0f} ms, "
        f"measured {(length - changed) / MS:5.0f} ms of {length / MS:.0f} ms"
    )


@pytest.mark.parametrize(
    "base, change, name",
    [
        ("", "quiet", "console*"),
        ("quiet", "skip=checksum", "sha256sum"),
        ("quiet", "skip=mdev", "mdev"),
        ("quiet", "pty.legacy_count=0", "pty_init"),
    ],
)
def test_board_predictions(target, perf, base, change, name):
    board = Board(target)
    print_savings(
        perf, change, name, board.boot(f"{base} {FLAG}"), board.boot(f"{base} {FLAG} {change}")
    )


def record_appliance(target, cmdline, has_ipv6=False):
    name, texts = ("ipv6", {}) if has_ipv6 else ("ipv4", NO_IPV6)
    appliance = build_appliance(
        target, name, RESULTS_SCRIPT, units={"results": RESULTS_UNIT}, texts=texts
    )
    return boot_appliance(
        target, appliance, "perf=boot,stop=manual", cmdline.strip(), idles_in_real_time=True
    ).data


@pytest.mark.parametrize(
    "base, change, name",
    [
        (NO_TESTS, "systemd.mask=apparmor.service", "apparmor.service"),
        (NO_TESTS, "modprobe.blacklist=ahci", "ahci"),
        ("", NO_TESTS, "alg_test"),
    ],
)
def test_appliance_predictions(target, perf, base, change, name):
    before, after = (record_appliance(target, cmdline) for cmdline in (base, f"{base} {change}"))
    print_savings(perf, change, name, before, after)


def test_ipv6_prediction(target, perf):
    before, after = (record_appliance(target, NO_TESTS, has_ipv6) for has_ipv6 in (True, False))
    print_savings(perf, "no IPv6 link-local address", "addrconf_dad_work", before, after)
