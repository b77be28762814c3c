# SPDX-License-Identifier: GPL-2.0
"""Units in stored profiles of the appliance; project/test_units.py boots the same cases."""

import pytest

from harness.perf_data import APPENDIX_MARKER, read_report, simulate_boot
from harness.profiles import MS, assert_close
from harness.stored import read_stored_profile, write_stored_profile
from harness.units import assert_planted_causes, assert_swap_timeout, get_unit


def test_planted_causes(perf, tmp_path):
    assert_planted_causes(perf, write_stored_profile("slow-units", tmp_path))


def test_stale_swap_line(perf, tmp_path):
    assert_swap_timeout(perf, write_stored_profile("swap", tmp_path))


def test_copy_by_cat_has_units_without_their_ordering(perf, tmp_path):
    (tmp_path / "copy").write_bytes(read_stored_profile("units").split(APPENDIX_MARKER)[0])
    report = read_report(perf, tmp_path / "copy")
    assert report["systemd"] is None
    assert get_unit(report, "application.service")["path_ns"] > 0
    assert any("lacks the ordering" in warning for warning in report["trust"]["warnings"])


def test_truncated_appendix_is_refused(perf, tmp_path):
    profile = read_stored_profile("units")
    start = profile.index(APPENDIX_MARKER)
    for size in start + 5, start + len(APPENDIX_MARKER) + 2, len(profile) - 1:
        (tmp_path / "cut").write_bytes(profile[:size])
        result = perf("boot", "report", tmp_path / "cut", check=False)
        assert result.returncode == 2 and "truncated" in result.stderr


@pytest.mark.parametrize("name", ["appliance", "units", "slow-units"])
@pytest.mark.parametrize("initcall", ["cryptomgr_init", "net_dev_init", "rtc_init"])
def test_short_serial_step_saves_its_own_time(perf, tmp_path, name, initcall):
    """Thousands of later runs overlap, and must not amplify the shift."""
    data = write_stored_profile(name, tmp_path)
    span = read_report(perf, data, "--span", initcall)["selection"]
    assert span["ns"] < MS
    assert_close(simulate_boot(perf, data, "--without", initcall)["savings_ns"], span["ns"], ms=2)
