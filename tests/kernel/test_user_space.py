# SPDX-License-Identifier: GPL-2.0
"""A recording that goes on past SYSTEM_RUNNING."""

import re

import pytest

from harness import DATA
from harness.invariants import read_busy_time
from harness.profiles import (
    MARK,
    MS,
    STATE,
    assert_close,
    get_cpu_samples,
    get_cpu_time,
    read_facts,
    get_event_samples,
    build_program,
    get_spans,
    get_injected_duration,
)
from harness.perf_data import PerfData, read_report

MANUAL = "perf=boot,stop=manual"


@pytest.fixture
def job(target):
    return build_program(target, "job")


@pytest.fixture
def modules(target):
    return [target.get_module(f"burn_{name}") for name in ("first", "second")]


@pytest.fixture
def guest(boot, job, modules):
    return boot(
        MANUAL,
        files=[job, *modules],
        script=f"""
        job spin 80 >spin; job sleep 60 >sleep_ns
        echo '  app ready ' >{MARK}
        cp {DATA} snapshot; cat {STATE} >state
        for name in burn_first burn_second; do
            insmod /bin/$name.ko
            cat /sys/module/$name/sections/.init.text >$name
            rmmod $name
            sleep 0.1
        done
        insmod /bin/job || echo $? >invalid_module_status
        echo STOP >{STATE}""",
    )


def test_no_gap_at_the_exec_of_init(perf, guest):
    assert read_facts(guest)["ended"] == "manual"
    last = get_spans(guest, "phase")[-1]
    assert last.fields["name"] == "user-space"
    assert last.time - last.period == read_facts(guest)["running"]
    sampled = get_cpu_time(guest, lambda s: "do_idle" not in s.chain)
    assert_close(sampled, read_busy_time(perf, guest.data, 0), 1)


def test_programs_resolve_by_build_id(guest, perf, job, tmp_path):
    """The guest's /bin/job is gone, and this machine has no such path."""
    cache = "--buildid-dir", tmp_path
    perf(*cache, "buildid-cache", "--add", job)
    script = perf(*cache, "script", "-i", guest.data, "-G", "-F", "comm,period,event,ip,sym").stdout
    spin_periods = re.findall(r"(?m)^ *job +(\d+) +(?:cpu-clock|cycles): +\w+ job_spin$", script)
    assert_close(sum(map(int, spin_periods)), int(guest.read_text("spin")), percent=5)


def test_wait_of_a_program_has_its_frames(guest):
    (wait,) = [
        wait
        for wait in get_event_samples(guest, "wait-time")
        if wait.comm == "job" and wait.period > 10 * MS
    ]
    assert_close(wait.period, int(guest.read_text("sleep_ns")))
    assert wait.fields["kind"] == "sleep"
    assert wait.dsos[-1] == "/bin/job" or "/bin/job" in wait.dsos


def test_invalid_module_is_refused_and_has_no_module_name(target, guest):
    assert int(guest.read_text("invalid_module_status")) > 0
    # A later busybox tries the file twice.
    names = dict.fromkeys(span.fields["name"] for span in get_spans(guest, "module"))
    # The hook in 6.1 has no access to the file's name.
    file_names = ["job"] * (target.series != "6.1")
    assert list(names) == ["burn_first", "burn_second", *file_names, "(module)"]


def test_mark(guest):
    (mark,) = get_spans(guest, "mark")
    assert mark.fields["name"] == "app ready"


def test_report_ends_at_the_mark_and_runs_through_processes(guest, perf):
    result = read_report(perf, guest.data)
    explicit = read_report(perf, guest.data, "--until", " APP Ready")
    assert result == explicit | {"until_assumed": True} != explicit
    assert result["until"] == "mark app ready"
    assert result["total_ns"] == get_spans(guest, "mark")[0].time
    assert result["phases"][-1]["name"] == "user-space"
    for parts in "phases", "critical_path":
        assert sum(part["ns"] for part in result[parts]) == result["total_ns"]

    rows = [row for row in result["critical_path"] if row["process"]]
    assert min(row["start_ns"] for row in rows) > read_facts(guest)["running"]
    job = {row["kind"]: row["ns"] for row in rows if row["function"] == "job"}
    assert_close(job["work"], int(guest.read_text("spin")), percent=5)
    assert_close(job["sleep"], int(guest.read_text("sleep_ns")), percent=5)
    first = result["programs"][0]
    assert (first["name"], first["execs"]) == ("job", 2)
    assert re.search(r"sleep +job +/script", perf("boot", "report", guest.data).stdout)


def test_until_an_exec_or_a_span(guest, perf):
    def read_total(name):
        return read_report(perf, guest.data, "--until", name)["total_ns"]

    tasks = perf("script", "-i", guest.data, "--show-task-events", "--ns", "-F", "time").stdout
    first = re.search(r"(\d+)\.(\d{9}): PERF_RECORD_COMM exec: job", tasks)
    assert read_total("job") == read_total("/bin/job") == int(first[1] + first[2])
    assert read_total("burn_second") == get_spans(guest, "module", "burn_second")[0].time
    assert read_total("kernel") == read_facts(guest)["running"]
    assert read_total("end") == read_facts(guest)["end"]


def test_span_of_a_later_kind_is_skipped(guest, perf, tmp_path):
    file = PerfData(guest.data)
    formats = file.bytes[file.bytes.index(b"name: begin\n") :]
    offset = int(re.search(rb" kind;\s+offset:(\d+)", formats)[1])
    begin = next(at for at, _, record in file.iterate_records() if b"app ready" in record)
    # The raw data follows the period, the call chain and its own size.
    chain = int.from_bytes(file.bytes[begin + 56 : begin + 64], "little")
    changed = bytearray(file.bytes)
    assert changed[begin + 68 + 8 * chain + offset] == 8
    changed[begin + 68 + 8 * chain + offset] = 9
    (tmp_path / "later").write_bytes(changed)

    result = read_report(perf, tmp_path / "later")
    assert result["total_ns"] == read_facts(guest)["end"]
    assert "app ready" not in str(result)


def test_until_lists_near_names(guest, perf):
    result = perf("boot", "report", guest.data, "--until", "app redy", check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert "nearest names are 'app ready', " in result.stderr


def test_snapshot_stops_nothing(guest, perf):
    snapshot = guest.dir / "snapshot"
    end = read_facts(guest, snapshot)["end"]
    assert read_facts(guest, snapshot)["ended"] == "snapshot"
    assert guest.read_text("state") == "recording\n"
    event = guest.samples[0].event
    assert [(s.time, s.period) for s in perf.read_samples(snapshot) if s.event == event] == [
        (s.time, s.period) for s in get_cpu_samples(guest) if s.time <= end
    ]


def test_modules_at_one_address_keep_their_names(guest):
    # The cache of executable memory does not hand out what it has just got back.
    assert (
        guest.read_text("burn_first") == guest.read_text("burn_second")
        or guest.target.has_option("ARCH_HAS_EXECMEM_ROX")
        or guest.target.series == "7.3"
    )
    for name in "burn_first", "burn_second":
        for function in f"{name}_init", f"{name}_exit":
            assert_close(
                get_cpu_time(guest, f"{function} [{name}]"), get_injected_duration(guest, function)
            )
        (load,) = get_spans(guest, "module", name)
        (init,) = get_spans(guest, "initcall", f"{name}_init [{name}]")
        assert load.period > init.period >= get_injected_duration(guest, f"{name}_init")


@pytest.mark.arch("x86_64")
def test_stock_perf_names_modules_in_the_guest(boot, target, modules):
    guest = boot(
        MANUAL,
        files=[target.get_perf("stock"), *modules],
        script=f"""
        insmod /bin/burn_first.ko; rmmod burn_first; sleep 0.1
        insmod /bin/burn_second.ko; echo stop >{STATE}
        perf report --stdio -g none -i {DATA} >report""",
    )
    for name in "burn_first", "burn_second":
        assert f"{name}_init [{name}]" in guest.read_text("report")


@pytest.mark.debug_kernel
def test_cpu_hotplug(boot, job):
    guest = boot(
        MANUAL,
        cpus=2,
        config="debug",
        files=[job],
        script=f"""
        online=/sys/devices/system/cpu/cpu1/online
        for i in 1 2 3; do echo 0 >$online; sleep 0.1; echo 1 >$online; done
        taskset 2 job spin 100 >spin
        echo 0 >$online; echo stop >{STATE}; echo 1 >$online""",
    )
    assert len(get_spans(guest, "cpu-start", "cpu1")) == 4
    assert_close(
        get_cpu_time(guest, lambda s: s.cpu == 1 and s.comm == "job"),
        int(guest.read_text("spin")),
        ms=12,
    )
    # Time offline is no gap in the samples.
    back = get_spans(guest, "cpu-start")[1]
    assert (
        get_cpu_time(
            guest,
            lambda s: s.symbol == "perf_boot_unsampled"
            and s.cpu == 1
            and s.time > back.time - back.period,
        )
        < 90 * MS
    )


def test_recording_that_nobody_stops_ends_when_full(boot):
    guest = boot(
        f"{MANUAL},size=512k",
        script=f"""
        cat {STATE}; (timeout 10 sh -c "while :; do :; done" || :) 2>/dev/null; cat {STATE}""",
    )
    assert guest.output.split() == ["recording", "stopped"]
    assert read_facts(guest)["ended"] == "full"
    assert read_facts(guest)["unsampled"] < 50 * MS
    assert read_facts(guest)["end"] - read_facts(guest)["full"] < 20 * MS
