# SPDX-License-Identifier: GPL-2.0
"""With keep=, the next boot offers the profile of one that did not finish."""

import re

import pytest

from harness.guest import WARNING_PATTERN
from harness.profiles import (
    MS,
    PREVIOUS,
    assert_close,
    get_cpu_samples,
    get_cpu_time,
    read_facts,
    get_log_messages,
    get_event_samples,
    get_spans,
    is_step_address,
)
from harness.perf_data import PerfData, read_report


@pytest.fixture(autouse=True)
def require_reserve_mem(target):
    target.require_tree_macro("HAS_RESERVE_MEM")


REGIONS = "reserve_mem=8M:64M:boot reserve_mem=4k:64M:inject"
FETCH = (
    f"cp /sys/kernel/debug/perf_boot.data this-boot; "
    f"[ ! -e {PREVIOUS} ] || cp {PREVIOUS} perf.data"
)


def boot_after_reset(boot, hang_kind, extra_options="", script=FETCH, **options):
    guest = boot(
        "perf=boot,keep=boot",
        cmdline=f"{REGIONS} hang.by_{hang_kind}=1 {extra_options}",
        reset_on="inject: reset me|end Kernel panic",
        script=script,
        fetch=False,
        check=False,
        timeout=120,
        **options,
    )
    assert guest.status == 0
    # The console has the first boot's panic too.
    assert not WARNING_PATTERN.search(guest.dmesg)
    assert read_facts(guest, guest.dir / "this-boot")["ended"] == "running"
    return guest


def get_open_spans(guest):
    ended = {end.fields["id"] for end in get_spans(guest)}
    return [
        begin.fields["name"]
        for begin in get_event_samples(guest, "boot:begin")
        if begin.fields["id"] not in ended
    ]


def read_ending(perf, guest, initcall):
    """That part of the first screen, and of the JSON."""
    screen = perf("boot", "report", guest.data).stdout.splitlines()[:24]
    text = "\n".join(screen).split("Where it ended: ")[1].split("\n\n")[0]
    assert text.startswith(read_facts(guest)["ended"])
    assert re.search(rf"initcall {initcall}, for [\d.]+ ms in init", text)
    result = read_report(perf, guest.data)
    assert not result["finished"]
    assert result["ending"]["open_spans"][0]["name"] == initcall
    return text, result["ending"]


def assert_was_running(perf, guest, initcall):
    text, end = read_ending(perf, guest, initcall)
    assert re.search(rf"cpu\d +init \[1\].*\n.*{initcall}", text)
    (cpu,) = [cpu for cpu in end["cpus"] if cpu["tid"] == 1]
    assert initcall in cpu["chain"] and cpu["in"]["name"] == initcall
    assert all(task["tid"] != 1 for task in end["blocked"])


def test_panic(boot, perf):
    guest = boot_after_reset(boot, "panic", cpus=2)
    assert read_facts(guest)["ended"] == "panic"
    # On a slow CPU, the workers of tracing have not finished either.
    assert [name for name in get_open_spans(guest) if "_work_" not in name] == ["hang_in_panic"]
    assert ", 2 CPUs, " in perf("boot", "report", guest.data).stdout
    assert get_cpu_time(guest, "hang_in_panic") >= 19 * MS
    assert get_cpu_time(guest, "memblock_free_all") > 0
    assert_was_running(perf, guest, "hang_in_panic")
    assert "hang_in_panic > panic" in read_ending(perf, guest, "hang_in_panic")[0]


def test_panic_after_unsampled_time(boot, perf):
    guest = boot_after_reset(boot, "panic", "hang.by_panic=2")
    assert "hang_in_panic > panic" in read_ending(perf, guest, "hang_in_panic")[0]


def test_profile_of_another_build(boot, perf, tmp_path):
    """It has no names, as the kernel writes it then."""
    guest = boot_after_reset(boot, "panic", cpus=2)
    file = PerfData(guest.data)
    names = re.search(rb"# perf=boot symbols\n(.+\n)+", file.bytes)[0]
    data = tmp_path / "nameless.data"
    data.write_bytes(file.bytes.replace(names, b"# perf=boot symbols".ljust(len(names), b"\n")))

    def read_chain(*options):
        cpus = read_report(perf, data, *options)["ending"]["cpus"]
        return next(cpu["chain"] for cpu in cpus if cpu["tid"] == 1)

    assert {name[:2] for name in read_chain()} == {"0x"}
    assert "hang_in_panic" in read_chain("-k", guest.vmlinux)
    assert "has no names" in perf("boot", "report", data).stdout
    assert perf("boot", "report", data, "-k", perf, check=False).returncode == 2
    assert {
        name
        for sample in perf.read_samples(data)
        for address, name in zip(sample.addresses, sample.chain, strict=True)
        if not is_step_address(address)
    } == {"[unknown]"}


@pytest.mark.arch("x86_64")
def test_record_previous(boot, perf):
    guest = boot_after_reset(
        boot,
        "panic",
        files=[perf],
        script=f"""
        {FETCH}
        perf record --boot --release -o current
        perf record --boot --previous -o saved""",
    )
    assert (guest.dir / "saved").read_bytes() == guest.data.read_bytes()


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize(
    "flag, advice",
    [("perf=boot", "boot with reserve_mem="), ("perf=boot,keep=boot", "a warm reset")],
)
def test_record_without_a_previous(boot, perf, flag, advice):
    guest = boot(
        flag,
        cmdline=REGIONS,
        files=[perf],
        fetch=False,
        check=False,
        script="perf record --boot --previous 2>stderr",
    )
    assert guest.status and advice in guest.read_text("stderr")
    assert not guest.data.exists()


def test_endless_loop(boot, perf):
    guest = boot_after_reset(boot, "loop")
    assert read_facts(guest)["ended"] == "reset"
    assert "hang_in_loop" in get_open_spans(guest)
    assert get_cpu_time(guest, "hang_in_loop") > 1900 * MS
    assert_was_running(perf, guest, "hang_in_loop")


def test_two_cpus_date_the_end_of_a_hang(boot):
    """Either may be the one that is stuck with interrupts off."""
    guest = boot_after_reset(boot, "wait", cpus=3, parallel=True)
    (begin,) = (
        s.time for s in get_event_samples(guest, "boot:begin") if s.fields["name"] == "hang_in_wait"
    )
    end = read_facts(guest)["end"]
    assert end - begin > 1000 * MS
    for cpu in 0, 1:
        times = [s.time for s in get_cpu_samples(guest) if s.cpu == cpu and s.time > begin]
        assert end - max(times) < 0.1 * (end - begin)
        assert len(times) < 0.1 * (end - begin) / MS


def test_endless_wait(boot, perf):
    guest = boot_after_reset(boot, "wait", "", parallel=True)
    assert "hang_in_wait" in get_open_spans(guest)
    (wait,) = [
        wait for wait in get_event_samples(guest, "wait-time") if "hang_in_wait" in wait.chain
    ]
    assert (wait.tid, wait.fields["open"]) == (1, 1)
    assert wait.period > 1000 * MS
    assert_close(wait.time, read_facts(guest)["end"], percent=0, ms=0)

    text, end = read_ending(perf, guest, "hang_in_wait")
    assert re.search(r"blocked +init.*\n.*hang_in_wait", text)
    assert "hang_in_wait" in end["blocked"][0]["chain"]
    assert all(cpu["tid"] != 1 for cpu in end["cpus"])


def test_cold_start_has_no_previous(boot):
    guest = boot("perf=boot,keep=boot", cmdline=REGIONS, script=f"test ! -e {PREVIOUS}")
    assert "no profile of an earlier boot" in get_log_messages(guest)[0]
    assert get_cpu_time(guest, "do_one_initcall") > 0


@pytest.mark.parametrize("regions", ["", "reserve_mem=64k:4k:boot"])
def test_unusable_region_costs_only_the_option(boot, regions):
    guest = boot("perf=boot,keep=boot", cmdline=regions)
    assert "keep=boot" in read_facts(guest)["rejected"]


def test_damaged_records_are_dropped_and_the_rest_recovered(boot):
    intact = boot_after_reset(boot, "panic")
    damaged = boot_after_reset(boot, "panic", "damage_records=boot")
    assert 0 < len(get_spans(damaged, "initcall")) < len(get_spans(intact, "initcall"))
    assert all("[unknown]" not in sample.chain for sample in damaged.samples)


def test_damaged_header_gives_no_profile(boot):
    guest = boot_after_reset(boot, "panic", "damage_header=boot")
    assert not guest.data.exists()
    assert "no profile of an earlier boot" in get_log_messages(guest)[0]


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=pytest.mark.full) for seed in (5, 16, *range(20, 32))]
)
def test_damage_never_crashes_the_next_boot(boot, seed):
    guest = boot_after_reset(boot, "panic", f"hang.damage={seed} damage_region=boot")
    if guest.data.exists():
        assert get_spans(guest, "phase")[0].fields["name"] == "arch-setup"
        assert all("[unknown]" not in s.chain for s in guest.samples)
    else:
        assert "no profile of an earlier boot" in get_log_messages(guest)[0]
