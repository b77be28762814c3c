# SPDX-License-Identifier: GPL-2.0
"""Read-only access to a Linux tree as it is without perf=boot."""

from __future__ import annotations

import re
from pathlib import Path

from .description import CallerCheck, Probe
from .syntax import Source

# It maps each byte to one character, so a file in any encoding is written back unchanged.
ENCODING = "latin-1"


class Tree:
    def __init__(self, directories: list[Path]) -> None:
        """A file is read from the first of directories that has it. The last is the full tree."""
        self.directories = directories
        self.sources: dict[str, Source] = {}

    def read_text(self, name: str) -> str | None:
        for directory in self.directories:
            if (directory / name).is_file():
                return (directory / name).read_bytes().decode(ENCODING)
        return None

    def parse_source(self, name: str) -> Source:
        if name not in self.sources:
            self.sources[name] = Source(self.read_text(name) or "")
        return self.sources[name]

    def run_probe(self, probe: Probe) -> bool:
        texts = (self.read_text(name) for name in probe.files)
        return any(text is not None and re.search(probe.pattern, text, re.M) for text in texts)

    def find_unknown_callers(self, check: CallerCheck) -> list[str]:
        """Return "FILE: FUNCTION()" for each user of check.function that is not known."""
        root, callers = self.directories[-1], []
        for path in sorted(path for directory in check.directories
                           for path in (root / directory).rglob("*.[ch]")):
            name = str(path.relative_to(root))
            if check.function not in (self.read_text(name) or ""):
                continue
            source = self.parse_source(name)
            callers += [f"{name}: {function.name}()" for function in source.functions
                        if function.name not in check.known_callers and
                        any(token.text == check.function for token in function.body_tokens)]
            callers += [f"{name}: a macro" for directive in source.directives
                        if re.search(rf"\b{check.function}\s*\(", directive.text)]
        return callers
