# SPDX-License-Identifier: GPL-2.0
"""perf boot diff finds a regression, and nothing else."""

import json
import re
import shutil
import struct
from types import SimpleNamespace

import pytest

from harness.profiles import MS, get_injected_duration
from harness.perf_data import PerfData

LEVELS = "phases", "spans", "functions"


def run_diff(perf, old, new, *options):
    result = perf(
        "boot",
        "diff",
        "--json",
        *options,
        *(guest.data for guest in old),
        "--",
        *(guest.data for guest in new),
        check=False,
    )
    assert result.returncode in (0, 1), result.stderr
    changes = json.loads(result.stdout)
    assert changes.get("failed", False) == bool(result.returncode)
    return changes


def get_verdicts(changes):
    return {level: [(item["verdict"], item["name"]) for item in changes[level]] for level in LEVELS}


def get_changes(changes):
    """Without what only moved: who waits for a worker can change with a regression."""
    return {
        level: [item for item in items if item[0] != "moved"]
        for level, items in get_verdicts(changes).items()
    }


def boot_variants(boot, seeds, regress=1, **options):
    """On x86, boots that differ in when the kernel starts and where."""
    return [
        boot(
            cmdline=f"slow_cpu.regress={regress}",
            kaslr=True,
            qemu=["-smbios", "type=1,serial=" + "0" * 500 * seed],
            **options,
        )
        for seed in seeds
    ]


def check_regression(perf, old, new):
    changes = run_diff(perf, old, new)
    injected = get_injected_duration(new[0], "regression")
    assert injected == pytest.approx(20 * MS, rel=0.1)
    assert get_changes(changes) == {
        "phases": [("slower", "initcall-device")],
        "spans": [("slower", "slow_table_init")],
        "functions": [("slower", "slow_verify_table")],
    }
    span = next(s for s in changes["spans"] if s["verdict"] == "slower")
    assert changes["functions"][0]["change_ns"] == pytest.approx(injected, abs=2 * MS)
    # Where the kernel is preemptible, a longer span also yields to a worker for longer.
    if not new[0].target.has_option("PREEMPTION"):
        assert span["change_ns"] == pytest.approx(injected, abs=2 * MS)
        assert changes["phases"][0]["change_ns"] == pytest.approx(injected, abs=5 * MS)
    # This also has the waits for workers, which vary from boot to boot.
    assert changes["total"]["change_ns"] == pytest.approx(injected, abs=5 * MS)
    return {d["what"]: (d["old"], d["new"]) for d in changes["differences"]}


@pytest.mark.full
@pytest.mark.arch("x86_64")
def test_regression_between_builds(boot, perf):
    differences = check_regression(
        perf, boot_variants(boot, [1, 2]), boot_variants(boot, [3, 4], config="regressed")
    )
    assert set(differences) == {"config", "build"}


def test_regression(boot, perf):
    old, new = boot_variants(boot, [1, 2, 3]), boot_variants(boot, [4], regress=20)
    assert check_regression(perf, old[:1], new) == {
        "cmdline": ("slow_cpu.regress=1", "slow_cpu.regress=20")
    }
    check_regression(perf, old, new)
    assert get_changes(run_diff(perf, new, old))["functions"] == [("faster", "slow_verify_table")]

    text = perf("boot", "diff", old[0].data, new[0].data).stdout
    assert re.match(r"Boot: \+[12]\d\.\d ms .*, slower", text)
    assert "slow_verify_table (in slow_table_init)" in text
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.arch("x86_64")
def test_boots_of_one_build(boot, perf):
    a, b, c = boot_variants(boot, [1, 2, 3])
    assert a.data.read_bytes() != b.data.read_bytes()
    for old, new in ([a], [b]), ([b], [c]), ([a, b], [c]):
        changes = run_diff(perf, old, new, "--fail-over", "1%")
        assert changes["total"]["verdict"] == "same" and not changes["failed"]
        assert get_verdicts(changes) == dict.fromkeys(LEVELS, [])


def test_only_what_exceeds_the_spread(boot, perf):
    fast, slow = boot_variants(boot, [1, 2]), boot_variants(boot, [4], regress=20)
    changes = run_diff(perf, [fast[0], slow[0], fast[1]], slow, "--fail-over", "5ms")
    assert changes["total"]["change_ns"] > 10 * MS
    assert changes["total"]["spread_ns"] > 18 * MS
    assert get_verdicts(changes) == dict.fromkeys(LEVELS, [])
    assert changes["failed"] and changes["inconclusive"]


@pytest.mark.parametrize(
    "limit, failed",
    [("15ms", True), ("25 MS", False), ("0.025s", False), ("1%", True), ("20 %", False)],
)
def test_fail_over(boot, perf, limit, failed):
    old, new = boot_variants(boot, [1]), boot_variants(boot, [4], regress=20)
    assert run_diff(perf, old, new, "--fail-over", limit)["failed"] == failed
    assert not run_diff(perf, new, old, "--fail-over", limit)["failed"]


def test_work_that_only_moved(boot, perf):
    """Behind a slow probe, the same initcalls no longer matter."""
    old = boot_variants(boot, [4], regress=20)
    new = [boot(cmdline="slow_cpu.regress=20 slow_probe.timeout=1000")]
    functions = get_verdicts(run_diff(perf, old, new))["functions"]
    assert functions[0] == ("slower", "slow_ask_firmware")
    assert ("moved", "slow_verify_table") in functions
    assert "faster" not in dict(functions)


@pytest.mark.arch("x86_64")
@pytest.mark.series("6.1", "6.12")  # where the worker is not preempted
def test_wait_that_only_moved(boot, perf):
    """oom_init waits for a worker; without it, another initcall does."""
    changes = run_diff(perf, [boot()], [boot(cmdline="initcall_blacklist=oom_init")])
    assert ("moved", "oom_init") in get_verdicts(changes)["spans"]
    assert get_verdicts(changes)["functions"] == []


@pytest.mark.arch("x86_64")
def test_removed_work_is_faster_although_it_mostly_waited(boot, perf):
    """With one CPU, pty_init queues behind a worker for longer than it runs."""
    changes = run_diff(perf, [boot()], [boot(cmdline="pty.legacy_count=0")])
    assert ("faster", "pty_init") in get_verdicts(changes)["spans"]


def test_inlining_is_no_change(boot, perf, tmp_path):
    """Another build is made up, in which a function is part of its caller."""
    guest = boot_variants(boot, [4], regress=20)[0]
    frame = next(s for s in guest.samples if s.symbol == "slow_verify_table")
    file = PerfData(guest.data)
    inner = {
        address
        for sample in guest.samples
        for name, address in zip(sample.chain, sample.addresses)
        if name == "slow_verify_table"
    }
    for address in inner:
        file.bytes = file.bytes.replace(
            struct.pack("<Q", address), struct.pack("<Q", frame.addresses[1])
        )
    build_id = file.features[file.BUILD_ID]
    file.features[file.BUILD_ID] = build_id[:12] + bytes(4) + build_id[16:]
    inlined = SimpleNamespace(data=file.write(tmp_path / "inlined"))

    assert "slow_verify" not in perf("boot", "report", inlined.data).stdout
    for old, new in ([guest], [inlined]), ([inlined], [guest]):
        assert get_verdicts(run_diff(perf, old, new)) == dict.fromkeys(LEVELS, [])


def test_directories_and_bad_arguments(boot, perf, tmp_path):
    for i, guest in enumerate(boot_variants(boot, [1, 2, 3])):
        shutil.copy(guest.data, tmp_path / f"{i}.data")
    assert "Old: 3 boots" in perf("boot", "diff", tmp_path, guest.data).stdout

    for arguments in (
        [],
        [guest.data],
        [guest.data] * 3,
        [guest.data, "--"],
        [guest.data, __file__],
        ["--fail-over", "much", guest.data, guest.data],
    ):
        result = perf("boot", "diff", *arguments, check=False)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
