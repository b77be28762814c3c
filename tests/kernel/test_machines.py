# SPDX-License-Identifier: GPL-2.0
"""Each kind of x86 machine boots as it does without the kernel parameter."""

import re
import struct

import pytest

from harness.invariants import read_busy_time
from harness.profiles import get_cpu_time, get_log_messages, read_sources

pytestmark = pytest.mark.arch("x86_64")

INTEL = "max,vendor=GenuineIntel"
BARE = "max,hypervisor=off"
MACHINES = {
    "pc": (True, dict(machine="pc")),
    "q35": (True, dict()),
    "hpet": (True, dict(machine="q35,pit=off")),
    "no-hypervisor": (True, dict(cpu=BARE)),
    "no-hypervisor-or-port-61": (True, dict(cpu=BARE, machine="q35,pit=off")),
    "microvm": (False, dict(machine="microvm")),
    "ovmf": (True, dict(uefi=True)),
    "numa": (True, dict(nodes=2, cpus="2,sockets=2")),
    "iommu": (True, dict(qemu=["-device", "intel-iommu"], cpu=INTEL)),
    "frame-pointers": (True, dict(config="debug")),
    "noapic": (False, dict(cmdline="noapic")),
    "nolapic": (False, dict(cmdline="nolapic")),
    "acpi=off": (False, dict(cmdline="acpi=off")),
}
SLOW = "ovmf", "iommu", "acpi=off", "no-hypervisor", "no-hypervisor-or-port-61"


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name,
            marks=[pytest.mark.full] * (name in SLOW)
            + [pytest.mark.debug_kernel] * (name == "frame-pointers"),
        )
        for name in MACHINES
    ],
)
def test_machine(perf, boot, name):
    has_nmi, options = MACHINES[name]
    guest = boot(**options)
    assert guest.find_new_warnings(boot("", **options)) == []
    assert ("timer-nmi" in read_sources(guest)) == has_nmi
    assert has_nmi or "checkpoints sample the early boot" in get_log_messages(guest)[0]
    assert get_cpu_time(guest, "memblock_free_all") > 0
    assert get_cpu_time(guest, "do_one_initcall") > 0
    assert get_cpu_time(guest, lambda s: s.cpu == 0) > 0.98 * read_busy_time(perf, guest.data, 0)


def test_the_ioapic_is_seldom_touched(boot, tmp_path):
    """QEMU's icount mode charges nothing for it, but hardware about a microsecond each time."""

    def count_accesses(flag):
        log = tmp_path / f"trace{flag}"
        boot(flag, qemu=["-trace", "ioapic_mem_*", "-D", str(log)])
        return len(log.read_text().splitlines())

    assert 0 < count_accesses("perf=boot") - count_accesses("") < 500


def read_early_console(boot, **options):
    return boot(quiet=False, stop_on="Kernel command line", check=False, **options).console


@pytest.mark.parametrize(
    "option",
    ["nohpet", "hpet=disable", pytest.param("hpet=disable hpet=verbose", marks=pytest.mark.full)],
)
def test_forbidden_hpet_is_left_alone(boot, option):
    # With no timer at all the kernel gets little further than its command line.
    console = read_early_console(boot, machine="q35,pit=off", cmdline=option)
    assert "early boot: no PIT or HPET to use" in console


UNSUPPORTED_PLATFORMS = {
    "hypervisor": ("the hypervisor's timers", dict(cpu="max,tcg-cpuid=off")),
    "reduced-acpi": ("the platform has no legacy timer", dict(machine="microvm")),
    "ati": ("the chipset's timer route", dict(qemu=["-device", "ati-vga,addr=0x14,romfile="])),
}


@pytest.mark.full
@pytest.mark.parametrize("name", UNSUPPORTED_PLATFORMS)
def test_unsupported_platform_gets_checkpoints(boot, name):
    reason, options = UNSUPPORTED_PLATFORMS[name]
    assert f"checkpoints sample the early boot: {reason}" in read_early_console(boot, **options)


@pytest.mark.full
def test_bogus_iommu_address_is_not_read(boot, tmp_path):
    # A DMAR table with one unit, beyond any CPU's physical addresses.
    table = tmp_path / "dmar"
    table.write_bytes(struct.pack("<BB10x HHBxHQ", 38, 1, 0, 16, 1, 0, 0xFED90000 << 20))
    console = read_early_console(boot, qemu=["-acpitable", f"sig=DMAR,data={table}"])
    assert "checkpoints sample the early boot: interrupt remapping" in console


def test_each_buffer_is_on_its_node(boot):
    def read_node_memory(flag):
        guest = boot(
            flag,
            nodes=2,
            cpus="2,sockets=2",
            fetch=False,
            script="grep MemTotal /sys/devices/system/node/*/meminfo",
        )
        return list(map(int, re.findall(r"(\d+) kB", guest.output)))

    for without, recording in zip(
        read_node_memory(""), read_node_memory("perf=boot,stop=manual"), strict=True
    ):
        assert abs(without - recording - 16384) < 256
