# SPDX-License-Identifier: GPL-2.0
"""The fixtures, the test selection and the final count."""

import os

import pytest

from harness import Target
from harness.target import EXTENDS_SMALL


def pytest_addoption(parser):
    parser.addoption(
        "--target",
        action="append",
        metavar="SERIES-ARCH",
        help="what to test, repeatable (6.12-x86_64)",
    )
    parser.addoption("--debug-kernel", action="store_true", help="run the tests with that mark")
    parser.addoption("--full", action="store_true", help="include the tests that are marked full")


def get_targets(config):
    return config.getoption("target") or ["6.12-x86_64"]


def pytest_generate_tests(metafunc):
    if "target" in metafunc.fixturenames:
        metafunc.parametrize("target", get_targets(metafunc.config), indirect=True)


def is_applicable(item):
    if item.get_closest_marker("full") and not item.config.getoption("full"):
        return False
    if not item.config.getoption("full") and item.config.getoption("debug_kernel") != bool(
        item.get_closest_marker("debug_kernel")
    ):
        return False
    if not EXTENDS_SMALL and not item.get_closest_marker("any_config"):
        return False
    if "target" not in item.fixturenames:
        return True
    name = item.callspec.params["target"]
    if item.get_closest_marker("first_target") and name != get_targets(item.config)[0]:
        return False
    series, arch = name.split("-")
    return all(
        value in mark.args
        for marker, value in (("series", series), ("arch", arch))
        for mark in item.iter_markers(marker)
    )


def pytest_collection_modifyitems(items):
    items[:] = filter(is_applicable, items)


@pytest.fixture(scope="session")
def target(request, tmp_path_factory):
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    # Each config costs minutes, so only the first target gets them, and with --full arm64.
    first = get_targets(request.config)[0].split("-")
    series, arch = request.param.split("-")
    builds_all_configs = series == first[0] and (
        arch == first[1] or (arch == "arm64" and request.config.getoption("full"))
    )
    return Target(series, arch, shared, only_small=not builds_all_configs)


@pytest.fixture(scope="session")
def boot(target):
    return target.boot


@pytest.fixture(scope="session")
def perf(target):
    return target.get_perf()


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if not reporter or hasattr(config, "workerinput"):
        return

    def count_outcomes(*outcomes):
        return sum(len(reporter.stats.get(name, ())) for name in outcomes)

    line = f"{count_outcomes('passed')} passed, {count_outcomes('failed', 'error')} failed"
    if skipped := count_outcomes("skipped", "xfailed"):
        line += f", {skipped} skipped"
    reporter.write_line(line)
