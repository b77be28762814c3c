# SPDX-License-Identifier: GPL-2.0
"""A Linux series and an architecture, and what is built and booted for it."""

import hashlib
import os
from pathlib import Path

import pytest

from .guest import DATA, Guest
from .invariants import check_directory
from .perf import Perf
from .shell import REPO, hold_lock, run_once, run_command, run_script

# What "make test CONFIG=FILE" builds instead of the config "small".
DEFAULT_CONFIG = os.environ.get("CONFIG", "small")
EXTENDS_SMALL = DEFAULT_CONFIG == "small" or (
    os.path.isfile(DEFAULT_CONFIG) and b"# on top of: small" in Path(DEFAULT_CONFIG).read_bytes()
)


class Target:
    def __init__(self, series, arch, shared, only_small=False):
        """Results are kept in the directory shared, for one run."""
        self.only_small = only_small
        self.series, self.arch, self.shared = series, arch, Path(shared)

    def run_build(self, *command):
        def run_job():
            # The run holds the cache's lock for all of its processes.
            with hold_lock(self.shared / "build.lock"):
                return run_script(*command)

        return Path(run_once(self.shared / "_".join(command).replace("/", "_")[-200:], run_job))

    def get_source(self):
        """The unchanged Linux tree; never write in it."""
        return self.run_build("source/prepare-linux", "stock", self.series)

    def build_image(self, config="small"):
        if self.only_small and config != "small":
            pytest.skip(f"this run builds no {config} kernel for this target")
        return self.run_build(
            "build-kernel", self.series, self.arch, DEFAULT_CONFIG if config == "small" else config
        )

    def has_option(self, name, config="small"):
        return f"\nCONFIG_{name}=y\n" in (self.get_build_directory(config) / ".config").read_text()

    def require_tree_macro(self, macro):
        """Skip the test unless tree.h defines PERF_BOOT_<macro> as 1."""
        text = (self.get_build_directory().parent / "kernel/events/boot/tree.h").read_text()
        if f"PERF_BOOT_{macro} 0" in text:
            pytest.skip(f"this tree has PERF_BOOT_{macro} 0")
        assert f"PERF_BOOT_{macro} 1" in text

    def get_build_directory(self, config="small"):
        return self.build_image(config).parents[3]

    def get_vmlinux(self, config="small"):
        return self.get_build_directory(config) / "vmlinux"

    def get_module(self, name, config="small"):
        """The module built from tests/fault_injection/modules/NAME.c."""
        assert (REPO / f"tests/fault_injection/modules/{name}.c").exists()
        return self.get_build_directory(config) / f"drivers/perf-boot-inject/modules/{name}.ko"

    def get_perf(self, kind="patched", series=None):
        """The patched or stock perf of a series, or Debian's package."""
        if kind == "debian":
            return Perf("/usr/bin/perf", self.shared)
        options = {"patched": [], "stock": ["--stock"]}[kind]
        path = self.run_build("build-perf", *options, series or self.series)
        return Perf(path, self.shared)

    def boot(
        self,
        flag="perf=boot",
        *,
        config="small",
        cmdline="",
        script="",
        files=(),
        initrds=(),
        qemu=(),
        fetch=True,
        kaslr=False,
        quiet=True,
        raid6=False,
        check=True,
        run_id=0,
        **options,
    ):
        """Boot, unless this run has done the same boot before.

        Other options are those of scripts/boot: mem="16G", uefi=True.
        Boots that differ only in run_id are done anew.
        """
        words = [flag, cmdline, quiet and "quiet", not kaslr and "nokaslr"]
        if config in ("debug", "checked", "rt") and not raid6:
            words.append("initcall_blacklist=raid6_select_algo")
        if fetch:
            script = (
                f"trap '[ -e /out/perf.data ] || [ ! -e {DATA} ] || "
                f"cp {DATA} /out/perf.data || :' EXIT\n{script}"
            )
        if not isinstance(files, dict):
            files = {f"/bin/{Path(file).name}": file for file in files}
        files = {guest_path: Path(file) for guest_path, file in files.items()}

        arguments = ["--arch", self.arch, "--append", " ".join(filter(None, words))]
        for name, value in sorted({"mem": "1G", "cpus": 1, **options}.items()):
            if value:
                arguments.append("--" + name.replace("_", "-"))
                arguments += [] if value is True else [str(value)]
        for guest_path, file in files.items():
            arguments += ["--file", f"{file}={guest_path}"]
        for archive in initrds:
            arguments += ["--initrd", str(archive)]
        arguments.append(str(self.build_image(config)))

        key = repr((arguments, script, list(qemu), run_id)).encode()
        directory = self.shared / f"boot-{hashlib.sha1(key).hexdigest()[:12]}"

        def run_job():
            (directory / ".script").write_text(script + "\n")
            result = run_command(
                REPO / "scripts/boot",
                "--script",
                directory / ".script",
                *arguments,
                directory,
                "--",
                *qemu,
                check=False,
            )
            assert result.returncode == 0 or (directory / "status").exists(), result.stderr
            check_directory(self.get_perf(), directory)

        run_once(directory, run_job)
        guest = Guest(self, config, directory)
        if check:
            assert not guest.status, f"the guest's script gave {guest.status}:\n{guest.output}"
            assert not guest.warnings, f"{guest.warnings} in {directory}/dmesg or console"
        return guest
