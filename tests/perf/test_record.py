# SPDX-License-Identifier: GPL-2.0
"""perf record --boot in the guest, and the names in the file on the host."""

import re

import pytest

from harness import DATA
from harness.profiles import PREVIOUS

in_guest = pytest.mark.arch("x86_64")

# "try NAME COMMAND" leaves what the command said, and its status, in NAME.
TRY = """
STATE=/sys/kernel/perf_boot/state
try() { name=$1; shift; "$@" >$name 2>&1 && s=0 || s=$?; echo $s >>$name; }
"""

RECORD_SCRIPT = (
    TRY
    + f"""
cp {DATA} kernel.data
echo earlier >perf.data
umask 0
ln -sf /proc/self/fd/1 /dev/stdout
try plain perf record --boot
stat -c %a perf.data >mode
try quiet perf record -q --boot -o quiet.data
perf record -q --boot -o /dev/stdout | cat >piped.data
perf record -q --boot -o - >redirected.data
perf record -q --boot -o - | perf script -i - -G -F event >events
(cd /; perf boot report) >live

mkdir /small; mount -t tmpfs -o size=16k none /small
echo earlier >/small/perf.data
try full perf record --boot --release -o /small/perf.data
(ls /small; cat /small/perf.data $STATE) >after-full
try nowhere perf record --boot --release -o /no/such/file
try device perf record --boot --release -o /dev/null

mkdir -p /etc; echo user:x:1000:1000::/:/bin/sh >>/etc/passwd
try user su user -c 'perf record --boot -o /tmp/user.data'
umount /sys/kernel/debug
perf record -q --boot -o unmounted.data
mount -t debugfs none /sys/kernel/debug

try release perf record --boot --release -o released.data
cat $STATE >after-release
try again perf record --boot
"""
)


@pytest.fixture
def guest(boot, perf):
    return boot(files=[perf], script=RECORD_SCRIPT, kaslr=True)


def read_error(guest, name):
    *lines, status = guest.read_text(name).splitlines()
    assert status != "0" and len(lines) == 1, lines
    return lines[0]


@in_guest
def test_conventions_of_perf_record(guest):
    profile = (guest.dir / "kernel.data").read_bytes()
    for name in "perf", "quiet", "piped", "redirected", "unmounted", "released":
        assert (guest.dir / f"{name}.data").read_bytes() == profile
    assert re.findall(r"(\S+):\s", guest.read_text("events")) == [
        sample.event for sample in guest.samples
    ]
    assert guest.read_text("perf.data.old") == "earlier\n"
    assert guest.read_text("mode") == "600\n"
    assert guest.read_text("quiet") == "0\n"

    summary = re.fullmatch(
        r"\[ perf record: Captured and wrote (\S+) MB " r"perf.data \((\d+) samples\) \]\n0\n",
        guest.read_text("plain"),
    )
    assert float(summary[1]) == pytest.approx(len(profile) / 2**20, abs=1e-3)
    assert int(summary[2]) == sum(
        s.event == guest.samples[0].event and s.symbol != "perf_boot_unsampled"
        for s in guest.samples
    )


@in_guest
def test_release_only_once_on_disk(guest):
    assert "No space left" in read_error(guest, "full")
    assert guest.read_text("after-full") == "perf.data\nearlier\nstopped\n"
    assert "No such file" in read_error(guest, "nowhere")
    assert "to be a file" in read_error(guest, "device")
    assert guest.read_text("after-release") == "released\n"


TARGETS_SCRIPT = (
    TRY
    + f"""
set +e
cp {DATA} kernel.data
save() {{ perf record -q --boot "$@"; }}

rm -f /dev/stdout /dev/fd
save -o /dev/stdout | cat >without-link.data
try missing-device save -o /dev/ttyUSB9
ls /dev >devices

ln -sf /proc/self/fd/1 /dev/stdout
mkdir /links
echo earlier >existing.data
ln -s /out/existing.data /links/existing
ln -s ../out/dangling.data /links/dangling
ln -s /dev/stdout /links/stdout
ln -s loop /links/loop
save -o /links/existing
save -o /links/dangling
try loop save -o /links/loop
for name in link descriptor dash stdout; do echo x >$name.appended; done
save -o /links/stdout >>link.appended
save -o /dev/fd/3 3>>descriptor.appended
save -o - >>dash.appended
perf record --boot -o /dev/stdout >with-stderr.data 2>&1
mkfifo /fifo
cat /fifo >fifo.data &
save -o /fifo
wait
try terminal save -o /dev/console
try closed sh -c 'perf record --boot --release -o /dev/fd/3 3>&-'

mkdir /small; mount -t tmpfs -o size=16k none /small
try full sh -c 'perf record --boot --release -o /dev/stdout >/small/file'
cat $STATE >after-full
save --release -o /dev/stdout >>stdout.appended
cat $STATE >after-release
find /links /dev/stdout -type l >links
"""
)


@pytest.fixture
def targets(boot, perf):
    return boot(files=[perf], script=TARGETS_SCRIPT, fetch=False)


def is_profile_copy(guest, name, prefix=b""):
    return (guest.dir / name).read_bytes() == prefix + (guest.dir / "kernel.data").read_bytes()


@in_guest
def test_links_are_written_through(targets):
    assert is_profile_copy(targets, "existing.data") and is_profile_copy(targets, "dangling.data")
    assert targets.read_text("existing.data.old") == "earlier\n"
    assert "Too many levels" in read_error(targets, "loop")
    assert len(targets.read_text("links").split()) == 5


@in_guest
def test_descriptors_are_appended_to(targets):
    for name in "link", "descriptor", "dash", "stdout":
        assert is_profile_copy(targets, f"{name}.appended", prefix=b"x\n"), name
    assert is_profile_copy(targets, "with-stderr.data") and is_profile_copy(targets, "fifo.data")


@in_guest
def test_no_file_is_created_in_dev(targets):
    assert is_profile_copy(targets, "without-link.data")
    assert "No such file" in read_error(targets, "missing-device")
    assert not {"stdout", "ttyUSB9"} & set(targets.read_text("devices").split())


@in_guest
def test_release_only_after_a_complete_copy_to_a_descriptor(targets):
    assert "is binary" in read_error(targets, "terminal")
    assert "Bad file descriptor" in read_error(targets, "closed")
    assert "No space left" in read_error(targets, "full")
    assert targets.read_text("after-full") == "stopped\n"
    assert targets.read_text("after-release") == "released\n"


@in_guest
def test_previous_profile_into_a_pipe(boot, perf, target):
    target.require_tree_macro("HAS_RESERVE_MEM")
    guest = boot(
        "perf=boot,keep=boot",
        cmdline="reserve_mem=8M:64M:boot reserve_mem=4k:64M:inject hang.by_panic=1",
        reset_on="end Kernel panic",
        files=[perf],
        script=f"cp {PREVIOUS} kernel.data; perf record --boot --previous -o - | cat >piped.data",
        fetch=False,
        check=False,
    )
    assert "Captured and wrote" in guest.output and is_profile_copy(guest, "piped.data")


@in_guest
def test_memory_for_a_pipe_does_not_grow_with_the_profile(boot, perf):
    """The reader samples Shmem, which counts a memfd, while perf is blocked on the pipe."""
    guest = boot(
        "perf=boot,size=16M,calls=kmem_cache_*,calls=*mutex*",
        files=[perf],
        fetch=False,
        script="""
        get_kib() { awk '/^(Shmem|AnonPages):/ { kib += $2 } END { print kib }' /proc/meminfo; }
        get_kib
        perf record -q --boot -o /proc/self/fd/1 | (read -r; get_kib; wc -c)
        """,
    )
    kib_before, kib_during, size = map(int, guest.output.split())
    assert size > 3 * 2**20 and kib_during - kib_before < 2048


@in_guest
def test_profile_larger_than_the_free_memory_is_piped(boot, perf):
    guest = boot(
        "perf=boot,size=16M,calls=*",
        files=[perf],
        mem="192M",
        fetch=False,
        script="""
        get_free_mib() { awk '/^MemFree:/ { print int($2 / 1024) }' /proc/meminfo; }
        mkdir /filler; mount -t tmpfs -o size=100% none /filler
        while [ $(get_free_mib) -gt 10 ]; do
            dd if=/dev/zero bs=1M count=1 2>/dev/null >>/filler/zeros
        done
        get_free_mib
        perf record -q --boot -o /proc/self/fd/1 | wc -c
        rm /filler/zeros
        """,
    )
    free_mib, size = map(int, guest.output.split())
    assert free_mib <= 10 and size > 15 * 2**20
    assert "Out of memory" not in guest.dmesg


@in_guest
def test_failures_say_what_to_do(guest):
    assert "sudo" in read_error(guest, "user")
    assert "already released" in read_error(guest, "again")


@in_guest
def test_report_of_the_running_kernel(guest, perf):
    assert guest.read_text("live") == perf("boot", "report", guest.data).stdout


@in_guest
@pytest.mark.parametrize(
    "options, advice",
    [
        ({"flag": ""}, "add perf=boot"),
        pytest.param({"config": "off"}, "CONFIG_PERF_BOOT=y", marks=pytest.mark.full),
        ({"cmdline": "lockdown=confidentiality"}, "locked down"),
    ],
)
def test_no_profile(boot, perf, options, advice):
    guest = boot(files=[perf], fetch=False, **options, script=TRY + "try record perf record --boot")
    assert advice in read_error(guest, "record")
    assert not list(guest.dir.glob("perf.data*"))


@in_guest
def test_loss_is_reported_under_lockdown(boot, perf):
    guest = boot(
        "perf=boot,size=64k,frq=2k",
        cmdline="lockdown=integrity",
        files=[perf],
        script="(cd /; perf boot report) >live\n" "perf record --boot 2>stderr",
    )
    for text in guest.read_text("stderr"), guest.read_text("live"):
        assert "buffer ran full" in text and "Records lost" in text
        assert re.search("Rejected option: .*frq", text)


@pytest.mark.parametrize(
    "options, expected",
    [
        ("--boot -g", "'-g'"),
        ("-F 99 --boot", "'-F'"),
        ("--boot -qa", "'-a'"),
        ("--boot --event=dummy", "'--event=dummy'"),
        ("--boot sleep 1", "'sleep'"),
        ("--boot -- true", "'true'"),
        ("--release", "needs --boot"),
        ("--previous", "needs --boot"),
        ("--boot --previous --release", "this boot's"),
    ],
)
def test_options_that_make_no_sense(perf, tmp_path, options, expected):
    result = perf("record", *options.split(), check=False, cwd=tmp_path)
    assert result.returncode and expected in result.stderr
    assert not list(tmp_path.iterdir())


def test_completion(perf):
    def list_words(*arguments):
        return set(perf(*arguments, check=False).stdout.split())

    assert {"--boot", "--release"} <= list_words("record", "--list-opts")
    assert "boot" in list_words("--list-cmds")
    assert {"report", "diff"} <= list_words("boot", "--list-cmds")
    assert "--budget" in list_words("boot", "report", "--list-opts")


def test_names_come_from_the_file(boot, perf):
    guest = boot(cmdline="slow_cpu.regress=60", kaslr=True)
    chains = [sample.chain for sample in guest.samples]
    assert any("slow_verify_table" in chain for chain in chains)
    assert not any("[unknown]" in chain for chain in chains)
    assert chains == [
        sample.chain for sample in perf.read_samples(guest.data, "--kallsyms", guest.data)
    ]

    # A function can have several names, which then share an address.
    table = (guest.vmlinux.parent / "System.map").read_text().split()
    address = dict(zip(table[2::3], table[::3]))
    # A label, for which a vmlinux gives the function around it.
    address["secondary_startup_64_no_verify"] = address.get("secondary_startup_64")
    for chain, other in zip(
        chains, perf.read_samples(guest.data, "-k", guest.vmlinux), strict=True
    ):
        assert [address.get(n, n) for n in chain] == [address.get(n, n) for n in other.chain]

    result = perf("report", "--stdio", "-i", guest.data)
    assert "slow_verify_table" in result.stdout and not result.stderr


@pytest.mark.debug_kernel
def test_each_file_has_its_own_names(boot, perf):
    old = boot(cmdline="slow_cpu.regress=60", kaslr=True)
    new = boot(config="debug", raid6=True)
    result = perf("diff", old.data, new.data)
    assert "slow_verify_table" in result.stdout and "raid6_" in result.stdout
    assert "0xffff" not in result.stdout and not result.stderr
