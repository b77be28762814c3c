# SPDX-License-Identifier: GPL-2.0
"""Small profiles, in the form that fuzz/analysis.c takes, for it to start from."""

import random
import re
import struct
from bisect import bisect
from collections import Counter

from .profiles import MS
from .perf_data import APPENDIX_MARKER, PerfData

# The pseudo-records of fuzz/analysis.c, and a text for each of its commands.
FACT, NAMES, COMMAND, CPUS, APPENDIX = range(128, 133)
COMMANDS = [
    *("", "", "", "", "*init*", "*", "1ms,900ms", "end", "1.5s", *[""] * 6),
    *("app*", "*", "", "1", "", "*init*", ""),
]

# The ids of events, and the types of records
CPU, WAIT, RUNNABLE, WAKEUP, BEGIN, END, OBJECT = 1, 2, 3, 4, 5, 6, 10
MMAP, COMM, FORK = 1, 3, 7
SPAN_KIND = 51  # in the raw data of a begin in the stored profile "format-1"
MAX_UNIT_COUNT = 12


def pad_text(text):
    return text + bytes(8 - len(text) % 8)


def encode_record(kind, misc, body):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def encode_pseudo_record(kind, text=b"", misc=0, numbers=()):
    return encode_record(kind, misc, pad_text(text) + struct.pack(f"<{len(numbers)}Q", *numbers))


def encode_fact(word):
    text, digits = re.fullmatch(rb"(?s)(.*?)((?<=[=,])\d+(?:,\d+)*)?", word).groups()
    numbers = [int(number) for number in digits.split(b",")] if digits else []
    return encode_pseudo_record(FACT, text, len(numbers), numbers)


def encode_command(number):
    return encode_pseudo_record(
        COMMAND, COMMANDS[number % len(COMMANDS)].encode(), number % len(COMMANDS)
    )


def encode_header(facts, lines):
    return b"".join(
        [
            encode_pseudo_record(CPUS, misc=4),
            encode_pseudo_record(NAMES, b"\n# perf=boot symbols\n" + b"".join(lines)),
            *map(encode_fact, [b"perf=boot", *facts]),
        ]
    )


def get_event_id(record):
    return struct.unpack_from("<Q", record, 8)[0]


def get_raw_data(record):
    (frames,) = struct.unpack_from("<Q", record, 56)
    return record[68 + 8 * frames :]


def find_field_offset(file, event, field):
    """In the raw data of one of the profiler's events."""
    return int(re.search(rb"(?s)name: %s\n.*? %s;\toffset:(\d+)" % (event, field), file.bytes)[1])


def select_records(file):
    """The longest few of each event, span kind and object class: a boot with holes."""

    def get_span_id(record):
        return get_raw_data(record)[8:16]

    records = [(kind, record) for _, kind, record in file.iterate_records()]
    kind_offset = find_field_offset(file, b"begin", b"kind")
    has_objects = b"name: object\n" in file.bytes
    class_offset = has_objects and find_field_offset(file, b"object", b"class")
    samples = [record for kind, record in records if kind == PerfData.SAMPLE]
    kinds = {
        get_span_id(record): get_raw_data(record)[kind_offset]
        for record in samples
        if get_event_id(record) == BEGIN
    }
    counts, kept = Counter(), set()
    for record in sorted(samples, key=lambda record: record[48:56][::-1], reverse=True):
        event = get_event_id(record)
        group = kinds[get_span_id(record)] if event == END else -event
        if has_objects and event == OBJECT:
            group = "object", get_raw_data(record)[class_offset]
        counts[group] += event != BEGIN
        # Phases are of kind 0, and must tile the profile.
        is_selected = not group or counts[group] <= (4 if event in (END, OBJECT) else 12)
        if is_selected and event != BEGIN and event <= OBJECT:
            kept.add(get_span_id(record) if event == END else record)

    for kind, record in records:
        if kind != PerfData.SAMPLE:
            counts[kind, "other"] += 1
            if counts[kind, "other"] <= 12:
                yield record
        elif (get_span_id(record) if get_event_id(record) in (BEGIN, END) else record) in kept:
            yield record


def encode_appendix(file):
    """The manager's block, and those of the units that became active last."""

    def get_active_time(block):
        return int((re.findall(rb"(?m)^ActiveEnterTimestampMonotonic=(\d+)", block) or [0])[0])

    text = file.bytes.partition(APPENDIX_MARKER)[2].partition(b"\n")[2]
    blocks = sorted(filter(None, text.split(b"\n\n")), key=get_active_time, reverse=True)
    return b"".join(
        encode_pseudo_record(APPENDIX, block + b"\n\n")
        for index, block in enumerate(blocks)
        if index < MAX_UNIT_COUNT or not re.search(rb"(?m)^Id=", block)
    )


def extract_excerpt(path):
    """Of a real profile."""
    file = PerfData(path)
    facts = re.findall(rb"\0\0\0(?!perf=)([a-z_]+=[^\0]*)", file.features[file.CMDLINE])
    records = b"".join(select_records(file))
    lines = sorted(re.findall(rb"(?m)^\w{16} T .*\n", file.bytes[: file.start]))
    used = {
        lines[bisect(lines, b"%016x~" % word) - 1] for word, in struct.iter_unpack("<Q", records)
    }
    return encode_header(facts, sorted(used)) + encode_appendix(file) + records


class RandomProfile:
    """A few threads that fork, wake and queue work for each other at random.

    Each record is in order, but together they contradict each other, as those of
    a real boot seldom do however they are mutated.
    """

    TEXT = 0xFFFFFFFF81000000
    FUNCTIONS = [
        b"perf_boot_unsampled",
        b"kthread",
        b"do_one_initcall",
        b"a_init",
        b"b_probe",
        b"mutex_lock",
        b"msleep",
        b"wait_for_completion",
        b"delay_tsc",
        b"memset",
    ]
    RARE_FACTS = [
        b"cycles_hz=1000000000",
        b"before=5000000",
        b"clock=late",
        b"clock=unstable",
        b"rejected=x",
        b"full=30000000",
        b"lost=calls,7",
        b"waits=off",
        b"running=0",
        b"source=cpu-clock,10,10000000,0,1",
        b"ended=manual",
        b"ended=panic",
        b"ended=reset",
        b"cmdline=quiet",
    ]

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.time = self.tid = self.cpu = 0
        self.open = []

    def pick_thread(self):
        return self.random.randrange(5)

    def pick_duration(self):
        return self.pick([0, 0, 1, MS, 3 * MS, 20 * MS, self.time]) % (self.time + 1)

    def encode_sideband(self, kind, body, misc=0):
        return encode_record(
            kind,
            misc,
            pad_text(body) + struct.pack("<iiQQQ", self.tid, self.tid, self.time, self.cpu, CPU),
        )

    def encode_sample(self, event, raw=None, period=1):
        chain = [
            self.TEXT + 64 * self.random.randrange(len(self.FUNCTIONS))
            for _ in range(self.pick([0, 1, 2, 4]))
        ]
        body = struct.pack(
            f"<QQiiQQQQ{len(chain)}Q",
            event,
            self.TEXT,
            self.tid,
            self.tid,
            self.time,
            self.cpu,
            period,
            len(chain),
            *chain,
        )
        if raw:
            raw = pad_text(bytes(12) + raw)[4:]
            body += struct.pack("<I", len(raw)) + raw
        return encode_record(PerfData.SAMPLE, 1, body)

    def encode_cpu_sample(self):
        return self.encode_sample(CPU, period=self.pick_duration())

    def wait(self):
        blocked = self.pick_duration()
        return self.encode_sample(WAKEUP, struct.pack("<iB", self.tid, 0)) + self.encode_sample(
            WAIT,
            struct.pack(
                "<QQiiHHBBB",
                blocked,
                min(self.pick_duration(), self.time - blocked),
                self.pick_thread(),
                self.pick_thread(),
                self.pick([0, 1, 4]),
                self.pick([0, 1, 4]),
                self.random.randrange(6),
                self.pick([0, 0, 0, 1]),
                self.pick([0, 0, 0, 1]),
            ),
        )

    def begin(self, kind=None):
        name = self.pick(self.FUNCTIONS) + b"\0"
        self.open.append(self.random.getrandbits(16) << 16 | len(self.open))
        text = len(name) << 16 | SPAN_KIND + 1
        return self.encode_sample(
            BEGIN,
            struct.pack(
                "<QQQIIIiHBB",
                self.open[-1],
                self.time,
                self.pick_duration(),
                text,
                self.pick([0, text]),
                text,
                self.pick_thread(),
                0,
                0,
                self.random.randrange(9) if kind is None else kind,
            )
            + name,
        )

    def end(self):
        if not self.open:
            return b""
        get_span_id = self.open.pop(self.random.randrange(len(self.open)))
        return self.encode_sample(
            END,
            struct.pack(
                "<QQQQQIIiB",
                get_span_id,
                self.time,
                0,
                self.pick_duration(),
                self.pick_duration(),
                0,
                0,
                self.pick([0, -19, 517]),
                0,
            ),
        )

    def fork(self):
        parent = self.pick([tid for tid in range(5) if tid != self.tid])
        return self.encode_sideband(
            FORK, struct.pack("<iiiiQ", self.tid, parent, self.tid, parent, self.time)
        )

    def rename(self):
        return self.encode_sideband(
            COMM,
            struct.pack("<ii", self.tid, self.tid) + self.pick(self.FUNCTIONS),
            misc=self.pick([0, 1 << 13]),
        )

    def encode_records(self):
        records = [
            self.encode_sideband(
                MMAP,
                struct.pack("<iiQQQ", -1, 0, self.TEXT, 4096, self.TEXT)
                + b"[kernel.kallsyms]_text",
                misc=1,
            ),
            self.begin(kind=0),
        ]
        for _ in range(self.pick([8, 20, 60])):
            self.time += self.pick([0, 1, MS, MS, 5 * MS])
            self.tid, self.cpu = self.pick_thread(), self.pick([0, 1])
            records.append(
                self.pick(
                    [
                        self.encode_cpu_sample,
                        self.wait,
                        self.wait,
                        self.wait,
                        self.begin,
                        self.end,
                        self.fork,
                        self.rename,
                    ]
                )()
            )
        facts = [
            b"format=1",
            b"freq=1000",
            b"ended=running",
            b"running=%d" % self.time,
            b"end=%d" % (self.time + self.pick([1, MS])),
            *self.random.sample(self.RARE_FACTS, self.pick([0, 1, 3])),
        ]
        lines = [b"%x T %s\n" % (self.TEXT + 64 * i, name) for i, name in enumerate(self.FUNCTIONS)]
        return encode_header(facts, lines) + b"".join(records)
