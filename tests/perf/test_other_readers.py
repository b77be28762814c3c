# SPDX-License-Identifier: GPL-2.0
"""hotspot, samply and speedscope read a profile by the recipes of the guide."""

import gzip
import json
import os
import re
import shutil
import struct
import subprocess
from collections import Counter
from contextlib import closing
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest

from harness.browser import Browser
from harness import REPO, run_command, run_shell
from harness.profiles import (
    MS,
    STATE,
    assert_close,
    get_cpu_time,
    get_event_samples,
    get_injected_duration,
)

pytestmark = [pytest.mark.full, pytest.mark.arch("x86_64"), pytest.mark.series("6.12")]


@pytest.fixture
def guest(boot, target):
    """With waits, calls, tracepoints and a module, any of which could upset a reader."""
    return boot(
        "perf=boot,stop=manual,trace=initcall:*,calls=traced_*",
        kaslr=True,
        cpus=2,
        cmdline="burn.late=200 waits.all=1 traced.run=1",
        files=[target.get_module("burn_first")],
        script=f"insmod /bin/burn_first.ko; echo stop >{STATE}",
    )


@pytest.fixture
def user(guest, tmp_path):
    """Options for a user's process, with no setting that names a server."""
    shutil.copy(guest.data, tmp_path)
    (tmp_path / "linux").symlink_to(guest.vmlinux.parent)
    return {
        "cwd": tmp_path,
        "env": {
            "HOME": tmp_path,
            "TMPDIR": tmp_path,
            "PATH": os.environ["PATH"],
            "BROWSER": "true",
        },
    }


def get_recipe(reader, number=0, **commands):
    """The command that runs a block of the guide, with these shell functions."""
    guide = (REPO / "Documentation/admin-guide/perf-boot/guide.rst").read_text()
    block = re.findall(r"(?m)(?:^  \$ .*\n)+", guide.split(f"\n{reader}\n---")[1])[number]
    functions = "".join(f"{name}() {{ {body}; }}\n" for name, body in commands.items())
    return "bash", "-ec", functions + re.sub(r"(?m)^  \$ ", "", block)


def install_reader(package, program, installer, *arguments):
    """Have the installer, whose last argument is to be a directory, put it in the cache."""
    directory = Path(run_shell('echo "$cache"')) / package
    if not (directory / program).exists():
        if not shutil.which(installer):
            pytest.skip(f"installing {package} takes {installer}")
        run_command(installer, *arguments, directory)
    return directory / program


def parse_perfparser_samples(stream):
    """Yield (event, cost, names) from what hotspot's parser hands to its window."""
    location, symbol, string, attributes, samples = 3, 4, 5, 11, (13, 14)
    parents, symbols, strings, events = {}, {}, {-1: None}, {}

    def get_name(frame):
        while frame >= 0 and frame not in symbols:
            frame = parents[frame]
        return strings[symbols.get(frame, -1)]

    assert stream.startswith(b"QPERFSTREAM\0")
    offset = 16
    while offset < len(stream):
        size, kind = struct.unpack_from("<IB", stream, offset)
        body = stream[offset + 5 : offset + 4 + size]
        offset += 4 + size
        key = int.from_bytes(body[:4], "big")
        if kind == location:
            (parents[key],) = struct.unpack(">i", body[-4:])
        elif kind == symbol:
            (symbols[key],) = struct.unpack_from(">i", body, 4)
        elif kind == string:
            strings[key] = body[8:].decode()
        elif kind == attributes:
            events[key] = strings[struct.unpack_from(">i", body, 16)[0]]
        elif kind in samples:
            (depth,) = struct.unpack_from(">I", body, 20)
            *frames, event, cost = struct.unpack_from(f">{depth}i5xiQ", body, 24)
            yield events[event], cost, [get_name(frame) for frame in frames]


def test_hotspot(guest, user):
    parser = run_shell("install_packages hotspot; dpkg -L hotspot | grep /hotspot-perfparser$")
    run_command(
        *get_recipe("hotspot", hotspot=f'{parser} "$1" "$2" --input "$3" --output parsed'), **user
    )

    costs = Counter()
    for event, cost, names in parse_perfparser_samples((user["cwd"] / "parsed").read_bytes()):
        costs.update({(event, name): cost for name in names})
        if "do_init_module" in names and "outside_kernel_text" in names:
            costs[event, "module"] += cost
    assert_close(costs["cpu-clock", "burn_late"], get_injected_duration(guest, "burn_late"))
    assert costs["cpu-clock", "start_kernel"] == get_cpu_time(guest, "start_kernel")
    assert_close(costs["cpu-clock", "module"], get_injected_duration(guest, "burn_first_init"))
    assert (
        costs["wait-time", "kernel_init"]
        == sum(
            wait.period
            for wait in get_event_samples(guest, "wait-time")
            if "kernel_init" in wait.chain
        )
        > 0
    )


def query_samply_names(port, path, library, addresses):
    """Ask samply's server, as the Firefox Profiler does."""
    with closing(HTTPConnection("127.0.0.1", port)) as server:
        server.request(
            "POST",
            f"{path}/symbolicate/v5",
            json.dumps(
                {
                    "memoryMap": [[library["debugName"], library["breakpadId"]]],
                    "stacks": [[[0, address] for address in addresses]],
                }
            ),
        )
        (frames,) = json.load(server.getresponse())["results"][0]["stacks"]
    return [frame.get("function") for frame in frames]


def test_samply(guest, user):
    samply = install_reader(
        "samply-0.13.1",
        "bin/samply",
        "micromamba",
        "create",
        "-y",
        "--override-channels",
        "-c",
        "conda-forge",
        "samply=0.13.1",
        "-p",
    )
    with subprocess.Popen(
        get_recipe("samply", samply=f'exec {samply} "$@" --no-open'),
        stdout=subprocess.PIPE,
        text=True,
        **user,
    ) as process:
        try:
            link = next(line for line in process.stdout if "symbolServer=" in line)
            port, path = re.search(
                r"symbolServer=http://127.0.0.1:(\d+)(/\w+)", unquote(link)
            ).groups()
            profile = json.loads(gzip.decompress((user["cwd"] / "profile.json.gz").read_bytes()))
            (kernel,) = (lib for lib in profile["libs"] if lib["name"] == "[kernel.kallsyms]")
            leaves = [
                thread["frameTable"]["address"][thread["stackTable"]["frame"][stack]]
                for thread in profile["threads"]
                if thread["pid"].split(".")[0] == "1"
                for stack in thread["samples"]["stack"]
            ]
            names = query_samply_names(port, path, kernel, [leaf for leaf in leaves if leaf >= 0])
        finally:
            process.terminate()
    assert_close(names.count("burn_late") * MS, get_injected_duration(guest, "burn_late"))


class Speedscope(Browser):
    """Its page, which may load other files but nothing from a server."""

    def receive_message(self):
        message = super().receive_message()
        if message.get("params", {}).get("request", {}).get("url", "").startswith("file:"):
            self.faults = [fault for fault in self.faults if fault is not message]
        return message

    def wait_for_text(self, text):
        """The text of the page, once it holds this."""
        return self.wait_for(f"(all => all?.includes({text!r}) && all)(document.body?.innerText)")

    def read_total(self, function):
        """From the sandwich view of the next thread that has this function."""
        threads = re.search(r"\(1/(\d+)\)", self.wait_for_text("Sandwich"))
        for _ in range(int(threads[1]) if threads else 1):
            self.press("3")
            if row := re.search(
                rf"(\S+) \(\S+%\)\s+\S+ \(\S+%\)\s+{function}\n",
                self.wait_for_text("Symbol Name"),
            ):
                return row[1]
            self.press("n")
        pytest.fail(f"no thread has {function}")


@pytest.mark.parametrize("number, kind", [(0, "debian"), (1, "patched")])
def test_speedscope(guest, target, user, number, kind):
    speedscope = install_reader(
        "speedscope-1.25.0",
        "node_modules/.bin/speedscope",
        "npm",
        "install",
        "--ignore-scripts",
        "speedscope@1.25.0",
        "--prefix",
    )
    output = run_command(
        *get_recipe(
            "speedscope",
            number,
            perf=f'{target.get_perf(kind)} "$@"',
            speedscope=f'{speedscope} "$@"',
        ),
        **user,
    ).stdout

    with Speedscope("chromium", user["cwd"]) as page:
        page.navigate(re.search(r"Opening (file:\S+)", output)[1])
        total = page.read_total("burn_late").replace(",", "")
        # Each of its samples follows a traced call.
        assert page.read_total("traced_start")
    if kind == "patched":
        assert_close(int(total), get_injected_duration(guest, "burn_late"))
        return

    # As the guide says, the burner also gets half of the waits on either side.
    samples = [sample for sample in get_event_samples(guest, "cpu-clock") if sample.tid == 1]
    beside = sum(
        second.time - first.time
        for first, second in pairwise(samples)
        if ("burn_late" in first.chain) != ("burn_late" in second.chain)
    )
    assert_close(
        float(total.removesuffix("ms")) * MS - beside / 2, get_injected_duration(guest, "burn_late")
    )
