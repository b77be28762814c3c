# SPDX-License-Identifier: GPL-2.0
"""Reads the *.hooks files, whose language porting.rst in the manual defines."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

POSITION = re.compile(r"(?P<action>declare|entry|append|include|before|after|end|replace|steps"
                      r"|skip)(?: (?P<mode>line|nested|all|beside|until)\b)?(?: (?P<pattern>.+?))?"
                      r"(?: following (?P<predecessor>.+))?")


@dataclass
class Position:
    files: list[str]
    functions: list[str]
    action: str
    mode: str
    pattern: str
    predecessor: str
    code: list[str] = field(default_factory=list)


@dataclass
class Probe:
    """Whether a regular expression matches in any of the files."""
    files: list[str]
    pattern: str


@dataclass
class CallerCheck:
    function: str
    directories: list[str]
    known_callers: set[str]


@dataclass
class Feature:
    """Hooks that are placed all together or not at all."""
    name: str
    kind: str  # required, optional or auxiliary
    path: Path
    hooks: list[list[Position]] = field(default_factory=list)  # each with its alternatives
    config: str = ""
    conditions: list[Probe] = field(default_factory=list)
    prerequisites: list[Probe] = field(default_factory=list)
    dependencies: list[str] = field(default_factory=list)
    caller_checks: list[CallerCheck] = field(default_factory=list)
    header: str = ""
    probes: dict[str, Probe] = field(default_factory=dict)


def parse_probe(text: str) -> Probe:
    files, _, pattern = text.partition(" ")
    return Probe(files.split(","), pattern)


def parse_property(feature: Feature, keyword: str, argument: str) -> None:
    if keyword == "config":
        feature.config = argument
    elif keyword == "if":
        feature.conditions.append(parse_probe(argument))
    elif keyword == "expect":
        feature.prerequisites.append(parse_probe(argument))
    elif keyword == "depends":
        feature.dependencies.append(argument)
    elif keyword == "callers":
        function, directories, *callers = argument.split()
        feature.caller_checks.append(CallerCheck(function, directories.split(","), set(callers)))
    elif keyword == "header":
        feature.header = argument
    elif keyword == "probe":
        macro, _, probe = argument.partition(" ")
        feature.probes[macro] = parse_probe(probe)
    else:
        raise ValueError(f"unknown keyword '{keyword}'")


def read_features(path: Path) -> list[Feature]:
    features: list[Feature] = []
    files: list[str] = []
    functions: list[str] = []
    uncoded: list[Position] = []  # the alternatives that the next "+" lines belong to
    is_alternative = False

    lines = re.sub(r"\\\n\s*", "", path.read_text(encoding="utf-8")).splitlines()
    for line in (line.lstrip("\t") for line in lines):
        if line.startswith("or "):
            line, is_alternative = line[3:], True
        keyword, _, argument = line.partition(" ")
        if not line or line.startswith("#"):
            continue
        try:
            if keyword in ("required", "optional", "auxiliary"):
                features.append(Feature(argument, keyword, path))
            elif line.startswith("+"):
                for position in uncoded:
                    position.code.append(line[1:])
            elif keyword == "in":
                file_list, _, function_list = argument.partition(" ")
                files = file_list.split(",")
                functions = function_list.split(",") if function_list else []
            elif match := POSITION.fullmatch(line):
                if not is_alternative:
                    features[-1].hooks.append([])
                if not is_alternative or uncoded[-1].code:
                    uncoded = []
                action, mode, pattern, predecessor = match.groups("")
                uncoded.append(Position(files, functions, action, mode, pattern, predecessor))
                features[-1].hooks[-1].append(uncoded[-1])
                is_alternative = False
            else:
                parse_property(features[-1], keyword, argument)
        except (IndexError, ValueError) as error:
            raise SystemExit(f"{path}: cannot parse '{line}': {error}") from None
    return features
