# SPDX-License-Identifier: GPL-2.0
"""The timeline's page for stored profiles, mostly of a Debian appliance, against the report."""

import random
import re
from collections import Counter

import pytest

from harness.browser import ENGINES
from harness.perf_data import read_report
from harness.profiles import MS
from harness.stored import write_stored_profile
from harness.timeline_page import Page, parse_duration

pytestmark = pytest.mark.first_target

WAIT_ONLINE = "systemd-networkd-wait-online"
SUMMARY = "What the boot waited for"
KINDS = ["work", "spin", "sleep", "queued", "unknown"]


@pytest.fixture(scope="module", params=ENGINES)
def tab(request, tmp_path_factory):
    """These tests use the dark scheme, and those of test_timeline_page.py the light one."""
    with Page(request.param, tmp_path_factory.mktemp(request.param), is_dark=True) as tab:
        yield tab


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    directory = tmp_path_factory.mktemp("stored")
    for name in "appliance", "units", "waits":
        write_stored_profile(name, directory, name)
    return directory


@pytest.fixture
def page(tab, perf, profiles):
    return tab.show(perf, profiles / "appliance")


@pytest.fixture
def unit_page(tab, perf, profiles):
    return tab.show(perf, profiles / "units")


def approximate_shown(ns):
    """What the page rounds ns to."""
    return pytest.approx(ns, abs=0.051 * MS)


def get_row_name(row):
    return row["function"] + " (the rest)" * row["rest"]


def sum_by_function(graph, sums):
    """Add the time of each node of a call graph in the report to sums."""
    for callee in graph["callees"]:
        sums[callee["function"]] += callee["ns"]
        sum_by_function(callee, sums)
    return sums


def assert_flames_match(page, graphs, functions):
    expected, shown = Counter(), Counter()
    for graph in graphs:
        sum_by_function(graph, expected)
    for _, name, time in page.read_flames():
        shown[name] += time
    for name in functions:
        # Boxes that are too narrow to draw are missing.
        assert expected[name] and shown[name] == pytest.approx(expected[name], rel=0.05), name


def test_summary_is_the_report(page, perf, profiles):
    report = read_report(perf, profiles / "appliance")
    assert page.read_text("h1") == f"Boot: {report['total_ns'] / MS:.1f} ms"
    warnings = page("[...document.querySelectorAll('#warnings li')].map(li => li.textContent)")
    assert warnings == report["trust"]["warnings"] != []

    page.click_on(".more", f"Showing 8 of {len(report['critical_path']):,}")
    shown = page.read_list(SUMMARY)
    assert len(shown) == 58
    for (name, time, note), row in zip(shown, report["critical_path"]):
        assert (name, time) == (get_row_name(row), approximate_shown(row["ns"]))
        assert f"{row['kind']} in {row['location']}" in note
        assert (row["advice"] or "") in note
    assert [item[:2] for item in page.read_list("Common causes, within those rows")] == [
        (cause["facility"] or cause["function"], approximate_shown(cause["ns"]))
        for cause in report["common_causes"]
    ]


def test_savings_and_the_plan(unit_page, perf, profiles):
    page, report = unit_page, read_report(perf, profiles / "units")
    rows = report["critical_path"]
    assert all(any(row[key] for row in rows[:8]) for key in ("savings_ns", "next_critical"))
    for (_, _, note), row in zip(page.read_list(SUMMARY), rows):
        savings = note.partition("Saves ")[2]
        if row["savings_ns"]:
            assert parse_duration(savings) == approximate_shown(row["savings_ns"])
        assert (row["next_critical"] or "") in savings

    plan = page.read_list("Plan: the predicted boot time")
    assert len(plan) == len(report["plan"]) > 0
    for (name, time, _), step in zip(plan, report["plan"]):
        assert name.endswith(get_row_name(rows[step["row"] - 1]))
        assert time == approximate_shown(step["total_ns"])


def test_from_oom_init_to_the_cause(tab, perf, profiles):
    """oom_reaper was in the run queue of the idle cpu1, and ran when a worker left cpu0."""
    page, rows = tab.show(perf, profiles / "waits"), read_report(perf, profiles / "waits")
    row = next(row for row in rows["critical_path"] if row["function"] == "eval_map_work_func")
    assert (row["waiter"]["name"], row["held_cpu"], row["idle_cpu"]) == ("oom_init", 0, 1)

    page.open_match("initcall oom_init")
    page.click_on(".entry", "kthread_create_on_node", section="Waits")
    page.click_on("dd .link", "oom_reaper")
    assert page.read_fields()["Queued"].endswith(" ms for cpu0")
    name, time, note = page.read_list("Queued behind")[0]
    assert (name, time) == ("worker eval_map_work_func", approximate_shown(row["ns"]))
    assert note.endswith("held cpu0, cpu1 was idle")

    page.press("g")
    assert page.read_title() == "queued"
    page.press("g")
    assert page.read_title() == "worker eval_map_work_func"
    page.press("g")
    assert page.read_title() == "initcall trace_eval_init"


def test_row_as_a_whole(page, perf, profiles):
    rows = read_report(perf, profiles / "appliance")["critical_path"]
    number, row = next((i, row) for i, row in enumerate(rows, 1) if row["function"] == "udevadm")
    page.click_on(".entry", "udevadm")
    assert page.read_text(".type") == f"row {number} of the report"
    assert page.read_duration("Total") == approximate_shown(row["ns"])
    processes = page.read_list("By process")
    assert f"{len(processes)} processes" == row["location"]
    assert sum(time for _, time, _ in processes) == pytest.approx(row["ns"], rel=0.002)

    options = ["--row", number, "--percent-limit", "0"]
    graphs = read_report(perf, profiles / "appliance", *options)["selection"]["graphs"]
    assert page.read_flames()[0][2] == approximate_shown(row["ns"])
    assert_flames_match(page, [graphs["work"]], ["do_sys_openat2", "path_openat"])

    count = int(re.match(r"(\d+) segments", page.read_text(".stepper span"))[1])
    start, end = page.read_range()
    assert count > len(processes)
    assert page(f"view.selection.segments.every(s => s.start >= {start} && s.end <= {end})")
    page.press("ArrowRight")
    page.click_on(".stepper .tool", "›")
    assert page.read_text(".stepper span").startswith(f"Segment 2 of {count}")
    assert page.read_duration("Total") == approximate_shown(row["ns"])


def test_dragged_range_is_what_the_report_gives(page, perf, profiles):
    full_range = page.read_range()
    page.drag(page.get_point("pathRow", 4200 * MS), page.get_point("pathRow", 6000 * MS))
    assert page.read_range() == full_range
    assert page.read_duration("Length") == pytest.approx(1800 * MS, rel=0.02)
    options = [*page.read_text("#panel code").split()[3:], "--percent-limit", "0"]
    selection = read_report(perf, profiles / "appliance", *options)["selection"]
    graphs = selection["graphs"]
    assert page.read_duration("Length") == approximate_shown(selection["ns"])

    for name, time, _ in page.read_list("Critical path by kind"):
        assert time == pytest.approx(graphs[name.split(",")[0]]["ns"], abs=MS / 2)
    assert [item[:2] for item in page.read_list("Critical path")[:5]] == [
        (get_row_name(row), pytest.approx(row["ns"], abs=MS / 2))
        for row in selection["critical_path"][:5]
    ]
    assert_flames_match(page, [graphs[kind] for kind in KINDS], ["synchronize_rcu_normal"])

    page.click_on(".flame", "work")
    assert [name for depth, name, _ in page.read_flames() if depth == 1] == ["work"]
    page.click_on(".tab", "Other threads")
    assert page.read_flames()[0][2] == pytest.approx(graphs["elsewhere"]["ns"], rel=0.05)
    page.press("Enter")
    assert page("view.length") == pytest.approx(1.1 * selection["ns"])


def test_search_opens_a_process(page):
    page.open_match("wait-online")
    assert page.read_title().startswith(f"{WAIT_ONLINE} [")
    fields = page.read_fields()
    lifetime = parse_duration(fields["Exited"]) - parse_duration(fields["Started"])
    assert fields["Parent"] == "systemd [1]"
    assert page.read_duration("Lifetime") == pytest.approx(lifetime, abs=MS)
    waits = page.read_list("Waits")
    assert waits == sorted(waits, key=lambda wait: -wait[1])
    assert waits[0][0] == "do_epoll_wait" and waits[0][1] > 0.9 * lifetime
    assert "woken by systemd-networkd" in waits[0][2]
    assert page.is_on_screen("view.selection.leader.lane.head")

    page.click_on("dd .link", "systemd [1]")
    assert page.read_title() == "systemd [1]"


def test_every_match_is_shown_whole(page):
    """A jump zooms out as well as in."""
    page.open_match("wait-online")
    count = int(page.read_text("#match-position").split(" of ")[1])
    lengths = []
    for index in range(1, count + 1):
        page.click_on("#next-match")
        assert page.read_text("#match-position") == f"{index % count + 1} of {count}"
        start, end = page.read_range()
        extent = page("view.selection.extent")
        assert start <= extent["start"] and extent["end"] <= end
        assert extent["end"] - extent["start"] >= (end - start) / 50
        lengths.append(end - start)
    assert lengths[-1] > 100 * min(lengths)
    page.click_on("#previous-match")
    assert page.read_text("#match-position") == f"{count} of {count}"


def test_search_finds_the_text_of_the_panel(page):
    for text, title in {
        "delayed work": "addrconf_dad_work",
        "cryptomgr.notests": "test_akcipher_one",
        "crypto self-tests": "alg_test",
        "clock gains": SUMMARY,
        "uninterruptible": "uninterruptible sleep",
    }.items():
        page.open_match(text)
        assert page.read_title() == title
    page.search("no such text")
    assert page.read_title() == "No matches"

    page.search("udev")
    count = page.read_title().split()[0]
    page.click_on(".more", f"Showing 50 of {count}")
    assert page("document.querySelectorAll('.entry').length") == 100


def test_url_and_history(page):
    def read_state():
        return page.read_range(), page.read_title(), page("query.value")

    states = [read_state()]
    page.click_on(".entry", "udevadm")
    states.append(read_state())
    page.press(*"wwwd")
    states.append(read_state())
    page.click(*page.get_point("pathRow", "(view.from + view.to) / 2"))
    states.append(read_state())
    page.search("wait-online")
    states.append(read_state())
    page.press("Enter")
    states.append(read_state())
    assert len(set(map(str, states))) == len(states)

    page.reload()
    assert read_state() == states[-1]
    assert page.read_text("#match-position").startswith("1 of ")
    assert page.is_on_screen("view.selection.leader.lane.head")
    urls = {}
    for index in reversed(range(len(states) - 1)):
        page.go_back()
        assert read_state() == states[index]
        urls[index] = page("location.href")
    page.go_back(-2)
    assert read_state() == states[2]

    for index in 2, 3:
        page.open(urls[index])
        assert read_state() == states[index]
    # The page was opened at this entry, so Backspace has nowhere to go.
    page.press("Backspace")
    assert read_state() == states[3]

    for fragment in "view=9,1&select=box:0,99999,0&top=-1", "view=x&select=range:5,5&top=1e9&%":
        page.open(f"{urls[0]}#{fragment}")
        assert read_state() == states[0]


def test_time_before_the_kernel_and_marks(page, perf, profiles):
    before = read_report(perf, profiles / "appliance")["before_ns"]
    assert "app ready, boot-complete" in page.record_canvas_text()
    page.click(*page.get_point("phaseRow", -before / 2))
    assert page.read_title().startswith("before the kernel: firmware")
    assert page.read_duration("Length") == approximate_shown(before)

    options = ["--from-reset", "--before", "2s"]
    report = read_report(perf, profiles / "appliance", *options)
    page.show(perf, profiles / "appliance", *options).press("s", "s")
    assert page.read_text("h1") == f"Boot: {2 + page('profile.finish') / 1e9:.2f} s from reset"
    assert page.read_range()[0] == -sum(part["ns"] for part in report["before"]) == -2000 * MS


def test_legend_has_the_terms_of_the_panel(page):
    legend = page("[...document.querySelectorAll('#legend > span')].map(key => key.textContent)")
    terms = page.read_list("Critical path by kind")
    page.open_match("systemd [1]")
    terms += page.read_list("Time")
    assert set(KINDS) < {name.rpartition(",")[0] for name, _, _ in terms} <= set(legend)


def test_selection_is_visible_in_the_dark_scheme(page):
    def get_luminance(color):
        red, green, blue = (((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(color))
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    time = 8000 * MS
    page.click(*page.get_point("pathRow", time))
    outline, gap, box = (get_luminance(page.read_color("pathRow", time, y)) for y in (-1, 0, 1))
    # 3:1 is the contrast that WCAG requires of a graphic.
    assert page("theme.background") == "#171a1f" and outline > 3 * gap and box > 3 * gap


def test_panel_folds_on_a_small_window(page):
    page.resize(500, 700)
    page.wait_for("panel.isFolded && view.gutterWidth + view.width > 470 && view.height > 400")
    assert page("document.documentElement.scrollWidth") == 500
    page.click(*page.get_point("pathRow", 8000 * MS))
    assert page.read_text("#panel-title") == "addrconf_dad_work"
    page.click_on("#toggle-panel")
    assert page("panel.element.offsetWidth > 470 && view.height > 200")
    page.press("i")
    assert page("panel.element.offsetWidth") == 0


def test_units_have_bars_and_group_their_processes(unit_page, perf, profiles):
    page, report = unit_page, read_report(perf, profiles / "units")
    bars = page(
        "Object.fromEntries(units.map(({name, lane}) => "
        "[name, [lane.parent.title, lane.head.track.start[0], lane.head.track.getCoveredTime()]]))"
    )
    assert any(name.endswith(".target") for name in report["unit_chain"])
    for unit in report["units"]:
        group, start, time = bars[unit["name"]]
        assert (start, time) == (unit["start_ns"], unit["ns"])
        assert group.startswith("Chain of units") == (unit["name"] in report["unit_chain"])

    unit = max(
        (unit for unit in report["units"] if unit["kind"] == "systemd"),
        key=lambda unit: unit["path_ns"],
    )
    row = f"catalog.subjects.get('unit:{unit['name']}').lane.head"
    page.click(*page.get_point(row, unit["start_ns"] + unit["ns"] / 2))
    assert page.read_title() == unit["name"]
    assert page.read_duration("On the path") == approximate_shown(unit["path_ns"])
    assert unit["cause"] in page.read_fields()["Main cause"]
    page.click_on(".tab", "On the critical path")
    assert page.read_flames()[0][2] == approximate_shown(unit["path_ns"])


def test_search_opens_a_unit(unit_page, perf, profiles):
    page, name = unit_page, f"{WAIT_ONLINE}.service"
    (unit,) = (u for u in read_report(perf, profiles / "units")["units"] if u["name"] == name)
    page.open_match("wait-online")
    assert page.read_title() == name
    for field, key in ("Length", "ns"), ("Started", "start_ns"), ("Activated", "end_ns"):
        assert page.read_duration(field) == approximate_shown(unit[key])
    shares = {name.split(",")[0]: time for name, time, _ in page.read_list("Its own critical path")}
    assert shares["sleep"] == approximate_shown(unit["sleep_ns"])

    # The next row is the lane of its process.
    page.press("ArrowDown", "p")
    assert page.read_title().startswith(f"{WAIT_ONLINE} [")
    assert page.read_fields()["Unit"] == name
    page.press("u")
    assert page.read_title() == name


def test_objects(unit_page, perf, profiles):
    page, rows = unit_page, read_report(perf, profiles / "units")["critical_path"]
    row = next(row for row in rows if row["function"] == "disk vda")
    page.open_match("row disk vda")
    assert f"{row['object']['count']} requests" in page.read_fields()["Detail"]

    page.open_match("object disk vda")
    assert page.read_duration("Total") > row["ns"] / 2
    page.press("g")
    assert page("view.box.row.caption") == "objects" and page.is_on_screen("view.box.row")
    assert page.read_fields()["Part of"] == "object disk vda"


def test_no_input_breaks_the_page(unit_page):
    assert len(unit_page.send_random_input(random.Random(2), 20)) > 3
