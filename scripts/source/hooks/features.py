# SPDX-License-Identifier: GPL-2.0
"""Decides which features a tree gets, and generates the headers that record the result."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .description import Feature, Position
from .edits import Edit, Miss, NotFound, apply_edits
from .lines import place_in_file, place_include
from .statements import Anchor, place_in_function
from .steps import place_steps
from .tree import Tree

HOOK_HEADER = "<linux/perf_boot.h>"
# These files cannot include that header.
BEFORE_THE_KERNEL = r"/(boot/compressed|libstub)/"


@dataclass
class Placement:
    feature: Feature
    edits: list[Edit] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)
    is_applicable: bool = True

    @property
    def is_placed(self) -> bool:
        return self.is_applicable and not self.misses


def place_hook(tree: Tree, alternatives: list[Position],
               previous: Anchor | None) -> tuple[list[Edit], Anchor | None]:
    """Use the first alternative that occurs. If that one is unsafe, no other is tried."""
    reasons = []
    for position in alternatives:
        try:
            if position.action == "skip":
                return [], None
            if not position.functions:
                return [place_in_file(tree, position)], None
            edits, anchor = (place_steps(tree, position) if position.action == "steps" else
                             place_in_function(tree, position, previous))
            if (re.search(r"(?i)perf_(boot|wait)_", "".join(position.code))
                    and not re.search(BEFORE_THE_KERNEL, anchor.file)):
                edits.append(place_include(tree, anchor.file, HOOK_HEADER))
            return edits, anchor
        except NotFound as error:
            reasons.append(str(error))
    raise Miss(", and ".join(dict.fromkeys(reasons)))


def place_feature(tree: Tree, feature: Feature, placed_names: set[str]) -> Placement:
    placement = Placement(feature)
    unmet = [name for name in feature.dependencies if name not in placed_names]
    if not all(map(tree.run_probe, feature.conditions)) or unmet and feature.kind == "auxiliary":
        placement.is_applicable = False
        return placement

    placement.misses += [f"it depends on the hooks for {name}" for name in unmet]
    placement.misses += [f"{' or '.join(probe.files)} lacks /{probe.pattern}/"
                         for probe in feature.prerequisites if not tree.run_probe(probe)]
    if placement.misses:
        return placement
    placement.misses += [f"{caller} uses {check.function}(), and is not known to be safe"
                         for check in feature.caller_checks
                         for caller in tree.find_unknown_callers(check)]
    anchor = None
    for alternatives in feature.hooks:
        # Without its begin, the end of a span has nothing to be checked against.
        if alternatives[0].action == "end" and not anchor:
            continue
        try:
            edits, anchor = place_hook(tree, alternatives, anchor)
            placement.edits += edits
        except Miss as error:
            placement.misses.append(str(error))
            anchor = None
    placement.misses = list(dict.fromkeys(placement.misses))
    return placement


def place_features(tree: Tree, features: list[Feature]) -> list[Placement]:
    placements: list[Placement] = []
    for feature in features:
        placed_names = {other.feature.name for other in placements if other.is_placed}
        placements.append(place_feature(tree, feature, placed_names))
    return placements


def generate_header(tree: Tree, feature: Feature, placements: list[Placement]) -> str:
    guard = "_" + re.sub(r"\W", "_", feature.header).upper()
    lines = ["/* SPDX-License-Identifier: GPL-2.0 */",
             '/* What "make apply" found in this tree. It rewrites this file. */',
             f"#ifndef {guard}", f"#define {guard}", ""]
    lines += [f"#define {macro} {int(tree.run_probe(probe))}"
              for macro, probe in feature.probes.items()]

    if feature.kind == "required":
        optional = [other for other in placements if other.feature.kind == "optional"]
        lines.append("")
        for other in optional:
            name = re.sub(r"\W", "_", other.feature.name).upper()
            lines.append(f"#define PERF_BOOT_HOOKED_{name} {int(other.is_placed)}")
        lines += ["", "/* Each feature without hooks: its name, and whether it is configured. */",
                  "#define PERF_BOOT_MISSING_FEATURES \\"]
        for other in optional:
            if other.misses:
                config = other.feature.config or "PERF_BOOT"
                lines.append(f'\t{{ "{other.feature.name}", IS_ENABLED(CONFIG_{config}) }}, \\')
        lines.append("\t{ }")
    return "\n".join([*lines, "", f"#endif /* {guard} */", ""])


def render_files(tree: Tree, placements: list[Placement]) -> dict[str, str]:
    """Return the new text of each file that the placed features change or generate."""
    placed = [placement for placement in placements if placement.is_placed]
    edits = list(dict.fromkeys(edit for placement in placed for edit in placement.edits))
    files = {file: apply_edits(tree.read_text(file) or "",
                               (edit for edit in edits if edit.file == file))
             for file in {edit.file for edit in edits}}
    for placement in placed:
        if placement.feature.header:
            files[placement.feature.header] = generate_header(tree, placement.feature, placements)
    return files
