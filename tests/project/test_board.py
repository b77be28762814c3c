# SPDX-License-Identifier: GPL-2.0
"""The 32-bit ARM board: the time from reset, the serial console and a production kernel."""

import json
import random
import re
import shutil

import pytest

from harness import run_command, run_shell
from harness.board import FLAG, Board
from harness.debian import write_text_files
from harness.perf_data import read_report, simulate_boot
from harness.profiles import MS, assert_close, build_program

pytestmark = [pytest.mark.arch("x86_64"), pytest.mark.series("6.12")]

QUIET = f"quiet {FLAG}"


@pytest.fixture(scope="module")
def board(target):
    return Board(target)


@pytest.fixture(scope="module")
def production_board(target):
    return Board(target, "board-production")


def read_pre_kernel(report):
    return {part["name"]: part["ns"] for part in report["before"]}


def test_time_from_reset(board, perf):
    cmdline = f"nohlt {QUIET}"
    report = read_report(perf, board.boot(cmdline))
    total = report["before_ns"] + report["total_ns"]
    assert report["until"] == "mark app ready"
    measured = board.measure_time_until("mark_store", cmdline)
    print(f"{total / MS:.2f} ms from reset, and {measured / MS:.2f} ms by QEMU")
    assert_close(total, measured, percent=0.5)
    text = perf("boot", "report", "--from-reset", board.boot(cmdline)).stdout
    assert text.startswith(f"Boot: {total / MS:.0f} ms, reset to mark app ready")


def test_budget_from_reset(board, perf):
    log = board.boot(QUIET)
    report = read_report(perf, log)
    budget = f"--budget={report['total_ns'] + report['before_ns'] // 2}ns"
    command = "boot", "report", log, "--until=app ready", budget
    assert perf(*command, check=False).returncode == 0
    assert perf(*command, "--from-reset", check=False).returncode == 1


def test_measured_time_before_the_kernel(board, perf):
    log = board.boot(QUIET)
    report, measured = read_report(perf, log), read_report(perf, log, "--before=3s")
    assert (measured["before_ns"], measured["total_ns"]) == (3000 * MS, report["total_ns"])
    decompression = read_pre_kernel(report)["decompression"]
    assert read_pre_kernel(measured) == {
        "firmware and loader": 3000 * MS - decompression,
        "decompression": decompression,
    }


def test_faster_decompression(board, production_board, perf):
    boards = board, production_board
    logs = [each.boot(QUIET) for each in boards]
    gzip, lz4 = (each.measure_time_until("start_kernel", QUIET) for each in boards)
    diff = json.loads(perf("boot", "diff", "--json", "--from-reset", *logs).stdout)
    (change,) = [row["change_ns"] for row in diff["phases"] if row["name"] == "decompression"]
    print(f"decompression changes by {change / MS:.1f} ms, and {(lz4 - gzip) / MS:.1f} by QEMU")
    assert change < -50 * MS
    assert_close(change, lz4 - gzip, percent=10)


def test_overhead(board):
    without, profiled = map(board.measure_mean_uptime, ("quiet", QUIET))
    print(f"{without / MS:.1f} ms become {profiled / MS:.1f} ms")
    assert profiled <= 1.01 * without


def change_device_tree(board, path, properties):
    """Return QEMU's arguments for a copy of the tree with properties of (node, name, value)."""
    run_shell("install_packages device-tree-compiler")
    shutil.copy(f"{board.kernel}.dtb", path)
    for node, name, value in properties:
        run_command("fdtput", "-p", "-t", "s" if isinstance(value, str) else "u", path, node, name,
                    value)
    return "-dtb", str(path)


def test_boot_stages_of_u_boot(board, perf, tmp_path):
    marks = {"reset": 0, "board_init_f": 700, "main_loop": 1200, "start_kernel": 2000}
    properties = [
        (f"/bootstage/{index}", key, value)
        for index, (name, us) in enumerate(marks.items())
        for key, value in (("name", name), ("mark", us))
    ]
    log = board.boot(QUIET, qemu=change_device_tree(board, tmp_path / "dtb", properties))
    report = read_report(perf, log)
    parts = read_pre_kernel(report)
    assert (parts["firmware"], parts["loader"]) == (700_000, 1_300_000)
    assert sum(parts.values()) == report["before_ns"]


def test_time_from_reset_is_unknown_after_kexec(board, perf, tmp_path):
    properties = [("/chosen", "linux,booted-from-kexec", "")]
    log = board.boot(QUIET, qemu=change_device_tree(board, tmp_path / "dtb", properties))
    assert list(read_pre_kernel(read_report(perf, log))) == ["decompression"]
    result = perf("boot", "report", "--from-reset", log, check=False)
    assert result.returncode == 2 and "--before" in result.stderr


def test_summary_of_a_missing_root(board):
    log = board.boot("quiet perf=boot,summary root=/dev/nope rootwait=1", check=False)
    ms, text = re.search(r"perf_boot: +([\d.]+) ms at +[\d.]+  (.*)", log.read_text()).groups()
    assert float(ms) > 1000 and "mount-root" in text and "mostly waiting" in text


@pytest.mark.parametrize(
    "options, callers", [(["-mthumb"], []), (["-marm", "-mapcs-frame"], ["main"])]
)
def test_stripped_program_with_symfs(board, perf, tmp_path, options, callers):
    staging, overlay = tmp_path / "staging", tmp_path / "overlay"
    write_text_files(overlay, {"etc/init.d/S60checksum": "#!/bin/sh\n/bin/job spin 500"})
    for root in staging, overlay:
        (root / "bin").mkdir(parents=True)
        shutil.copy(build_program(board.target, "job", *options), root / "bin")
    log = board.boot(QUIET, overlay=overlay)
    assert "job_spin" not in perf("boot", "report", log).stdout
    assert "job_spin" in perf("boot", "report", "--symfs", staging, log).stdout

    perf("boot", "timeline", "--format=folded", "--symfs", staging, "-i", log, "-o", tmp_path / "f")
    chains = {line.rsplit(" ", 1)[0] for line in (tmp_path / "f").read_text().splitlines()}
    (chain,) = [chain.split(";") for chain in chains if chain.endswith("job_spin")]
    assert [name for name in chain if name in ("main", "frame_dummy")] == callers


def test_saving_is_limited_by_a_daemon_behind_a_fifo(board, perf, tmp_path):
    write_text_files(tmp_path, {"etc/init.d/S60checksum": "#!/bin/sh"})
    before, after = board.boot(QUIET), board.boot(QUIET, overlay=tmp_path)
    measured = read_report(perf, before)["total_ns"] - read_report(perf, after)["total_ns"]
    assert_close(simulate_boot(perf, before, "-w", "sha256sum")["savings_ns"], measured, percent=5)


def test_production_kernel_has_names_from_vmlinux(production_board, perf):
    assert not production_board.target.has_option("KALLSYMS", "board-production")
    assert not production_board.target.has_option("DEBUG_FS", "board-production")
    log = production_board.boot(QUIET)
    report = read_report(perf, log, "-k", production_board.vmlinux)
    assert "pty_init" in [span["name"] for span in report["spans"]]
    assert not [row for row in report["critical_path"][:20] if row["function"].startswith("0x")]


SAVE_TO_CARD = """#!/bin/sh -e
perf-boot-dump
LOGS_DIRECTORY=/run/saved perf-boot-save --now
cat /run/saved/last/perf.data >/dev/mmcblk0
sync
echo "size: $(wc -c </run/saved/last/perf.data), state: $(cat /sys/kernel/perf_boot/state)"
echo "tainted: $(cat /proc/sys/kernel/tainted)"
echo 'end of results'
"""


def test_console_and_saved_file_give_the_same_report(production_board, perf, tmp_path):
    write_text_files(tmp_path / "overlay", {"usr/bin/send-results": SAVE_TO_CARD})
    card = tmp_path / "card"
    card.write_bytes(bytes(4 << 20))
    drive = "-drive", f"file={card},format=raw,if=sd,index=0"
    log = production_board.boot(QUIET, overlay=tmp_path / "overlay", qemu=drive)
    size = int(re.search(r"size: (\d+), state: released", log.read_text())[1])
    (tmp_path / "perf.data").write_bytes(card.read_bytes()[:size])
    from_console, from_file = (
        read_report(perf, path, "-k", production_board.vmlinux)
        for path in (log, tmp_path / "perf.data")
    )
    assert from_console == from_file and from_file["critical_path"]


@pytest.mark.full
def test_cross_built_perf_boot(board, perf, tmp_path):
    files = {"/bin/perf-boot": board.target.run_build("build-perf", board.target.series, "arm")}
    script = "perf-boot record; perf-boot report --json >report"
    guest = board.target.boot(cmdline="burn.late=50 waits.all=1", files=files, script=script)
    assert json.loads(guest.read_text("report")) == read_report(perf, guest.data)


def add_terminal_noise(text, rng):
    """Carriage returns, timestamps, and kernel messages between and within the lines."""
    lines = []
    for line in text.splitlines():
        if rng.random() < 0.2:
            index = rng.randrange(len(line) + 1)
            lines.append(f"{line[:index]}[   12.345678] mmc1: card removed")
            line = line[index:]
        lines.append(line)
    return "".join(f"[2027-01-08 12:00:00.{rng.randrange(1000):03}] {line}\r\n" for line in lines)


@pytest.mark.parametrize("seed", range(5))
def test_dump_in_a_noisy_log(board, perf, tmp_path, seed):
    log = board.boot(QUIET)
    (tmp_path / "log").write_text(add_terminal_noise(log.read_text(), random.Random(seed)))
    assert read_report(perf, tmp_path / "log") == read_report(perf, log)


@pytest.mark.parametrize(
    "pattern, replacement",
    [
        (r"@pb<000020>.*\n", ""),
        (r"(@pb<000020>.{9}).", r"\1"),
        (r"(@pb<000020>.{9}).{8}", r"\1AAAAAAAA"),
        (r"(?s)@pb<000020>.*", ""),
    ],
    ids=["lost line", "lost character", "changed characters", "truncated"],
)
def test_damaged_dump(board, perf, tmp_path, pattern, replacement):
    (tmp_path / "log").write_text(re.sub(pattern, replacement, board.boot(QUIET).read_text()))
    result = perf("boot", "report", tmp_path / "log", check=False)
    assert result.returncode == 2 and not result.stdout
    assert "damaged" in result.stderr
