# SPDX-License-Identifier: GPL-2.0
"""Running commands, and doing a job once for all test processes."""

import fcntl
import subprocess
from contextlib import contextmanager
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]


def run_command(*command, check=True, **options):
    """Run a command, capturing text. A failure shows what it printed."""
    options = {"text": True, "errors": "replace", **options}
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, **options)
    if check and result.returncode:
        raise AssertionError(
            f"{' '.join(words)}: status {result.returncode}\n"
            f"{result.stdout[-2000:]}{result.stderr[-6000:]}"
        )
    return result


def run_script(name, *arguments):
    """Run one of scripts/ and return the path that it prints."""
    return Path(run_command(REPO / "scripts" / name, *arguments).stdout.strip())


def run_shell(command, **options):
    """Run shell code that can call scripts/lib/, and return what it prints."""
    return run_command(
        "bash", "-c", f'. "$0"; {command}', REPO / "scripts/lib/all.sh", **options
    ).stdout.strip()


@contextmanager
def hold_lock(path):
    with open(path, "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def run_once(directory, run_job):
    """Have the first caller run job(); all get its text or its failure."""
    directory.mkdir(exist_ok=True)
    done, failed = directory / ".done", directory / ".failed"
    with hold_lock(directory / ".lock"):
        if not done.exists() and not failed.exists():
            try:
                done.write_text(str(run_job()))
            except AssertionError as error:
                failed.write_text(str(error))
    if failed.exists():
        raise AssertionError(failed.read_text())
    return done.read_text()
