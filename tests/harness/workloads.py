# SPDX-License-Identifier: GPL-2.0
"""Random workloads for programs/workload.c, and running and reading any such workload."""

import random
from collections import Counter

from .perf_data import read_report
from .profiles import STATE, build_program

# Parallel branches differ by at least this, so that one of them is clearly the longer.
MARGIN_MS = 15


class Workload:
    """A random tree of steps. Only one of two parallel branches uses the CPU, because the
    guest has one, and work anywhere would otherwise delay everything."""

    def __init__(self, seed):
        self.random, self.seed = random.Random(seed), seed
        self.durations = {}
        # A lock charges its holder only for the wait, so the step before the wait is on
        # the path although the holder would absorb any saving in it.
        self.lock_leads = set()
        first, second = self.add_branches(3, True, self.random.randrange(2))
        self.words = ["both", "join", "exit", *first[0], *second[0], *self.add_node(3, True)[0]]

    def add_step(self, ms):
        name = f"s{self.seed}-{len(self.durations)}"
        self.durations[name] = ms
        return name

    def add_leaf(self, may_work, ms=None):
        ms = ms or self.random.randrange(20, 50)
        name = self.add_step(ms)
        if may_work and self.random.random() < 0.4:
            return ["work", name, (name,)], ms
        return ["sleep", self.random.choice(["nanosleep", "timerfd", "itimer"]), name, (name,)], ms

    def add_branches(self, depth, may_work, longer_index):
        worker_index = self.random.randrange(2)
        branches = [self.add_node(depth - 1, may_work and i == worker_index) for i in range(2)]
        (words, ms), (_, shorter_ms) = branches[longer_index], branches[1 - longer_index]
        if ms < shorter_ms + MARGIN_MS:
            padding, padding_ms = self.add_leaf(False, max(shorter_ms + MARGIN_MS - ms, 20))
            branches[longer_index] = ["both", *words, *padding], ms + padding_ms
        return branches

    def add_node(self, depth, may_work):
        """Its words, in which (NAME,) stands for a step's duration, and its ms."""
        choose = self.random.choice
        kind = choose(["both", "join", "join", "lock", "loop"]) if depth else "leaf"
        if kind == "leaf":
            return self.add_leaf(may_work)
        if kind == "both":
            first, second = (self.add_node(depth - 1, may_work) for _ in range(2))
            return ["both", *first[0], *second[0]], first[1] + second[1]
        if kind == "join":
            child, parent = self.add_branches(depth, may_work, self.random.randrange(2))
            how = choose(["exit", "pipe", "socket", "eventfd", "condition"])
            return ["join", how, *child[0], *parent[0]], max(child[1], parent[1])
        if kind == "lock":
            lead, lead_ms = self.add_leaf(False)
            self.lock_leads.add(lead[-2])
            holder, ms = self.add_leaf(may_work, lead_ms + self.random.randrange(20, 50))
            return ["lock", choose(["flock", "posix", "ofd", "mutex"]), *holder, *lead], ms
        noise, noise_ms = self.add_node(depth - 1, may_work)
        name = self.add_step(noise_ms + self.random.randrange(20, 50))
        how = choose(["poll", "select", "timerfd", "event"])
        return ["loop", how, name, (name,), *noise], self.durations[name]

    def format_node(self, shortened_step=None, by_ms=0):
        return " ".join(
            str(self.durations[word[0]] - by_ms * (word[0] == shortened_step))
            if isinstance(word, tuple)
            else word
            for word in self.words
        )


def run_workloads(target, nodes, **options):
    """Boot and run each of {mark: node}. The guest's output has the ns of each."""
    # Until the kernel switches to high-resolution timers, it rounds each sleep up to a tick.
    script = "sleep 2\n" + "".join(f"workload {mark} {node}\n" for mark, node in nodes.items())
    return target.boot(
        "perf=boot,stop=manual",
        files=[build_program(target, "workload")],
        script=f"{script}echo stop >{STATE}",
        **options,
    )


def read_workload_rows(perf, guest, mark):
    """The rows of the critical path between a workload's two marks."""
    start = read_report(perf, guest.data, "--until", f"start {mark}")["total_ns"]
    end = read_report(perf, guest.data, "--until", mark)["total_ns"]
    report = read_report(perf, guest.data, "--until", mark, "--time", f"{start}ns,{end}ns")
    return report["selection"]["critical_path"]


def sum_by_name(rows, kind=None):
    times = Counter()
    for row in rows:
        # A lock file is named after the step that holds it.
        name = row["function"].removeprefix("lock /lock-")
        times[name] += row["ns"] if kind in (None, row["kind"]) else 0
    return times
