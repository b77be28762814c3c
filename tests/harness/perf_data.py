# SPDX-License-Identifier: GPL-2.0
"""Reading the JSON report, and editing a perf.data file."""

import json
import struct

APPENDIX_MARKER = b"# perf=boot appendix "


def read_report(perf, data, *options):
    return json.loads(perf("boot", "report", "--json", "-i", data, *options).stdout)


def simulate_boot(perf, data, *options):
    return json.loads(perf("boot", "simulate", "--json", "-i", data, *options).stdout)


class PerfData:
    """A little-endian profile, to be taken apart and changed."""

    FORK, SAMPLE = 7, 9
    BUILD_ID, CMDLINE, SAMPLE_TIME = 2, 11, 21
    TIME = 32  # in a sample: after the header, id, address and thread

    def __init__(self, path):
        self.bytes = data = path.read_bytes()
        self.start, size = struct.unpack_from("<QQ", data, 40)
        self.end = self.start + size
        bitmap = int.from_bytes(data[72:104], "little")
        bits = [bit for bit in range(256) if bitmap >> bit & 1]
        self.features = {}
        for i, bit in enumerate(bits):
            offset, size = struct.unpack_from("<QQ", data, self.end + 16 * i)
            self.features[bit] = data[offset : offset + size]

    def iterate_records(self):
        """The offset, type and bytes of each."""
        offset = self.start
        while offset < self.end:
            kind, _, size = struct.unpack_from("<IHH", self.bytes, offset)
            yield offset, kind, self.bytes[offset : offset + size]
            offset += size

    def read_sample_times(self):
        """In the order of the file, which perf script would sort."""
        return [
            struct.unpack_from("<Q", record, self.TIME)[0]
            for _, kind, record in self.iterate_records()
            if kind == self.SAMPLE
        ]

    def change_facts(self, **changes):
        old = self.features[self.CMDLINE]
        new, offset = old[:4], 4
        for _ in range(int.from_bytes(old[:4], "little")):
            (size,) = struct.unpack_from("<I", old, offset)
            word = old[offset + 4 : offset + 4 + size].rstrip(b"\0")
            key = word.split(b"=")[0].decode()
            if key in changes:
                word = f"{key}={changes[key]}".encode()
            word += bytes(8 - len(word) % 8)
            new += struct.pack("<I", len(word)) + word
            offset += 4 + size
        self.features[self.CMDLINE] = new

    def add_fact(self, key, value):
        old, word = self.features[self.CMDLINE], f"{key}={value}".encode()
        word += bytes(8 - len(word) % 8)
        count = int.from_bytes(old[:4], "little") + 1
        self.features[self.CMDLINE] = (
            struct.pack("<I", count) + old[4:] + struct.pack("<I", len(word)) + word
        )

    def write(self, path, chunks=None):
        """Write it with the given bytes of records, or else its own."""
        with open(path, "wb") as file:
            file.write(self.bytes[: self.start])
            file.writelines(chunks or [self.bytes[self.start : self.end]])
            end = file.tell()
            offset = end + 16 * len(self.features)
            for payload in self.features.values():
                file.write(struct.pack("<QQ", offset, len(payload)))
                offset += len(payload)
            file.writelines(self.features.values())
            file.seek(48)
            file.write(struct.pack("<Q", end - self.start))
        return path
