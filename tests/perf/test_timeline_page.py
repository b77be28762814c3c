# SPDX-License-Identifier: GPL-2.0
"""The timeline's page for booted guests, used in Chromium and Firefox by mouse and keyboard."""

import random
import re

import pytest

from harness import timelines
from harness.browser import ENGINES
from harness.profiles import MS, assert_close, get_spans, get_injected_duration
from harness.perf_data import read_report
from harness.timeline_page import INIT_LANE, Page
from harness.timelines import FUNCTION_NAME, MARK_NAME, THREAD_NAME, decode_name

pytestmark = pytest.mark.first_target

SLEEP, UNINTERRUPTIBLE, CRITICAL = "b4dafa", "93bdf4", "d6222e"


@pytest.fixture(scope="module", params=ENGINES)
def tab(request, tmp_path_factory):
    with Page(request.param, tmp_path_factory.mktemp(request.param)) as tab:
        yield tab


@pytest.fixture
def guest(boot):
    return timelines.boot_with_waits(boot)


@pytest.fixture
def page(tab, perf, guest):
    return tab.show(perf, guest.data)


def get_span_midpoint(guest, name):
    (end,) = get_spans(guest, name=name)
    return end.time - end.period // 2


def test_waits_and_the_path_have_their_colors(page, guest):
    asleep, behind = (
        get_span_midpoint(guest, name) for name in ("burn_then_sleep", "wait_for_mutex")
    )
    assert page.read_color("pathRow", asleep) == SLEEP
    assert page.read_color(f"{INIT_LANE}.head", asleep) == UNINTERRUPTIBLE
    assert page.read_color(f"{INIT_LANE}.calls[3]", asleep) == UNINTERRUPTIBLE
    assert page.read_color(f"{INIT_LANE}.head", asleep, 14) == CRITICAL
    # There the path is with the worker that holds the mutex.
    assert page.read_color(f"{INIT_LANE}.head", behind, 14) == UNINTERRUPTIBLE


def test_from_a_wait_to_its_waker_and_back(page, guest):
    point = page.get_point(f"{INIT_LANE}.head", get_span_midpoint(guest, "wait_for_mutex"))
    page.hover(*point)
    assert page.read_text("#tip").endswith(" ms uninterruptible sleep")
    page.click(*point)
    assert_close(page.read_duration("Sleep"), get_injected_duration(guest, "mutex"))
    assert re.search("Waited in.*wait_for_mutex.*Woken from.*hold_mutex", page.read_text("#panel"))

    waker = page.read_fields()["Woken by"]
    page.click_on(".link", waker)
    assert "hold_mutex" in page.read_title()
    assert page.read_fields()["Thread"] == waker
    assert page.read_fields()["Queued in"] == "wait_for_mutex"
    assert page.is_on_screen("view.box.row")

    page.traverse_history(lambda: page.press("Backspace"))
    assert page.read_title() == "uninterruptible sleep"
    page.press("g")
    assert page.read_fields()["Thread"] == waker


def test_queued_time_leads_to_the_thread_that_had_the_cpu(page, perf, guest):
    rows = read_report(perf, guest.data)["critical_path"]
    row = next(row for row in rows if row["kind"] == "queued" and row["function"] == "hog_cpu")
    page.open_match(f"initcall {row['waiter']['name']}")
    name, time, note = page.read_list("Queued behind")[0]
    assert name == f"{row['thread']} [{row['tid']}]"
    assert f"held cpu{row['held_cpu']}" in note
    assert time == pytest.approx(row["ns"], rel=0.1)

    page.click_on(".entry", name, section="Queued behind")
    assert page.read_fields()["Thread"] == name


def test_zoom_and_pan_by_mouse(page, guest):
    full_range, time = page.read_range(), get_span_midpoint(guest, "burn_then_sleep")
    x, y = page.get_point(f"{INIT_LANE}.spans[0]", time)
    pixel = page("view.timePerPixel")

    page.turn_wheel(x, y, -100, "Control")
    page.wait_for(f"view.length < {0.8 * full_range[1]}")
    assert page(f"view.getTime({x})") == pytest.approx(time, abs=pixel)

    page.drag((x, y), (x + 100, y), "Shift")
    assert page(f"view.getTime({x + 100})") == pytest.approx(time, abs=pixel)
    page.click_on("#zoom-all")
    assert page.read_range() == full_range

    page.click(*page.get_point(f"{INIT_LANE}.spans[0]", time), count=2)
    start, end = page.read_range()
    assert_close(
        (end - start) / 1.1,
        get_injected_duration(guest, "burn") + get_injected_duration(guest, "sleep"),
    )


def test_keyboard_alone(page, guest):
    burn, sleep = (get_injected_duration(guest, name) for name in ("burn", "sleep"))
    page.press("/")
    page.type(" initcall BURN_then ")
    page.press("Enter", "ArrowDown")
    assert page.read_title() == "initcall burn_then_sleep"
    assert_close(page.read_duration("On a CPU"), burn)
    assert_close(page.read_duration("Sleep"), sleep)

    callees = []
    while "msleep" not in callees and len(callees) < 10:
        page.press("ArrowDown")
        callees.append(page.read_title())
    assert callees[-3:] == ["do_one_initcall", "burn_then_sleep", "msleep"]
    page.press("ArrowUp")
    # Unlike the span above, a call is reconstructed from samples.
    assert_close(page.read_duration("Length"), burn + sleep, percent=5)
    page.press("ArrowRight")
    assert page.read_title() == "wait_for_mutex"

    page.press("Enter")
    start, end = page.read_range()
    assert_close((end - start) / 1.1, get_injected_duration(guest, "mutex"))
    page.press("d")
    assert page.read_range()[0] > start
    page.press("w")
    assert page("view.length") < end - start

    for key, kind in ("e", "function"), ("p", "thread"), ("r", "range"):
        page.press(key)
        assert page.read_text(".type") == kind
        page.traverse_history(lambda: page.press("Backspace"))
        assert page.read_text(".type") == "call"

    page.press("Escape", "Escape")
    assert page.read_title() == "What the boot waited for"
    # Tab leads from the timeline to the button that folds the panel, and then to its first row.
    page.press("Tab", "Tab", "Enter")
    assert page.read_text(".type") == "row 1 of the report"
    page.press("?")
    assert page("help.open")


def test_function_as_a_whole(page, guest):
    page.open_match("msleep")
    assert page.read_text(".type") == "function"
    callers = {name: time for name, time, _ in page.read_list("Called from")}
    assert_close(callers["burn_then_sleep"], get_injected_duration(guest, "sleep"))
    assert_close(callers["hold_mutex"], get_injected_duration(guest, "mutex"))
    assert page.read_flames()[0][2] == page.read_duration("Total") > sum(callers.values()) * 0.99


def test_search_opens_the_lane_of_a_match(page):
    lane = "threads.find(thread => thread.title.startsWith('blocked')).lane"
    assert not page(f"{lane}.open")
    page.open_match("wait_forever")
    assert page(f"{lane}.open") and page.is_on_screen(f"{lane}.head")
    page.press("g")
    assert page.read_fields()["Ended"].startswith("never")

    page.click(10, page.get_point(f"{lane}.head", 0)[1])
    assert not page(f"{lane}.open")
    page.click(60, page.get_point(f"{lane}.head", 0)[1])
    assert page(f"{lane}.open") and page.read_fields()["Parent"] == "kthreadd [2]"


def test_names_stay_text(tab, perf, boot, tmp_path):
    page = tab.show(perf, timelines.record_user_space(boot, tmp_path))
    for name in map(decode_name, (MARK_NAME, FUNCTION_NAME)):
        page.open_match(name[:11])
        assert page.read_title() == name
        page.reload()
        assert page.read_title() == name
        assert page("[document.images.length, document.scripts.length]") == [0, 1]
    assert decode_name(FUNCTION_NAME) in [name for _, name, _ in page.read_flames()]

    page.open_match("mark </script>")
    assert page.read_fields()["Marked by"].startswith(decode_name(THREAD_NAME))
    page.hover(*page.get_point("markRow", "view.box.start"))
    assert page.read_text("#tip").endswith(decode_name(MARK_NAME))


def test_every_process_has_a_lane(tab, perf, boot, tmp_path):
    page = tab.show(perf, timelines.record_user_space(boot, tmp_path))
    page.search("process usleep [")
    assert page.read_title() == f"{timelines.PROCESSES} matches"
    page.press("Enter", modifier="Shift")
    assert page.read_text("#match-position") == f"{timelines.PROCESSES} of {timelines.PROCESSES}"
    assert page.read_title().startswith("usleep [")
    assert page.is_on_screen("view.selection.leader.lane.head")


def test_calls_and_tracepoints_are_on_their_thread(tab, perf, boot):
    page = tab.show(perf, timelines.boot_with_tracing(boot).data)
    for kind, name, caption in (
        ("tracepoint", "initcall:initcall_start", "tracepoints"),
        ("traced function", "traced_inner", "traced calls"),
    ):
        page.open_match(f"{kind} {name}")
        assert (page.read_text(".type"), page.read_title()) == (kind, name)
        page.press("ArrowLeft")
        assert page("view.box.row.caption") == caption and page.is_on_screen("view.box.row")
        position = page.read_text(".stepper span")
        page.press("g")
        assert page.read_fields()["Thread"] == "init [1]"
    assert position == "Segment 20 of 20"
    assert page.read_fields()["Called from"] == "traced_outer"
    assert page.read_fields()["In all"] == "20 times"

    page.press("Escape")
    page.click(*page.get_point(f"{INIT_LANE}.hits.at(-1)", "(view.from + view.to) / 2"))
    assert page.read_text(".type") == "event"


def test_unfinished_boot(tab, perf, boot, guest):
    stop = get_span_midpoint(guest, "burn_then_sleep") // MS
    stopped = timelines.boot_with_waits(boot, f"perf=boot,stop={stop}ms")
    page = tab.show(perf, stopped.data)
    assert page.read_text("h1").startswith("Boot unfinished")
    assert "before the boot did" in page.read_text("#warnings")
    for row, state in ("spans[0]", "open"), ("head", "waiting"):
        page.click(*page.get_point(f"{INIT_LANE}.{row}", "profile.end - 20e6"))
        assert page.read_fields()["Ended"].startswith(f"never: still {state}")
        assert "burn_then_sleep" in page.read_text("#panel")


def test_hang(tab, perf, target):
    page = tab.show(perf, timelines.boot_after_hang(target).data)
    assert page.read_title().startswith("Where it ended: reset at ")
    assert "hang_in_wait (never ended)" in page.record_canvas_text()
    page.click_on(".entry", "initcall hang_in_wait")
    assert page.read_fields()["Ended"].startswith("never: still open")
    assert page.read_list("Waits")[0][0] == "hang_in_wait"
    page.press("ArrowUp")
    assert page.read_fields()["Ended"].startswith("never: still waiting")


@pytest.mark.arch("x86_64")
def test_64_cpus(tab, perf, boot):
    page = tab.show(perf, timelines.boot_with_64_cpus(boot).data)
    assert page.is_on_screen(f"{INIT_LANE}.head")
    assert "64 CPUs" in page.record_canvas_text()
    page.press(" ")
    assert page("layout.rows.filter(row => row instanceof CpuRow).length") == 64
    page.click(60, page.get_point("cpuLane.head", 0)[1])
    assert "cpu0" not in page.record_canvas_text()

    page.open_match("CPU cpu63")
    assert page.read_text(".type") == "CPU" and page.is_on_screen("cpuLane.body[63]")
    assert "swapper/63" in [name for name, _, _ in page.read_list("By process")]


@pytest.mark.parametrize(
    "options",
    [
        dict(cmdline="waits.all=1 burn.second_cpu=5", cpus=2),
        dict(flag="perf=boot,size=32k"),
        dict(flag="perf=boot,freq=fast,size=1T,colour=red,depth=0,waits=off"),
    ],
    ids=["waits", "full", "bare"],
)
def test_no_input_breaks_the_page(tab, perf, boot, options):
    titles = tab.show(perf, boot(**options).data).send_random_input(random.Random(1), 12)
    assert len(titles) > 3
