"""What `run.json` says of a run, and whether another run may take its folder over."""

import hashlib
import json
import math
import os
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gminer.config.graph import GraphOptions
from gminer.config.model import Function, settings_of
from gminer.config.search import RunOptions, null_or_default
from gminer.graph.facts import graph_facts
from gminer.graph.model import Graph
from gminer.results import Summary
from gminer.store.run import FORMAT, FORMAT_WITHOUT_TIME
from gminer.tables.arrays import contents
from gminer.version import __version__

MOST_LABELS = 100  # of each kind, in the graph's facts
LIMITS = {"max_vertices": "level", "max_edges": "edges"}
# Every other option must match for a resume. The graph options act through the checksum.
FREE = {"graph", "jobs", "json", "out", "overwrite", "scheduler", "time_limit"}
FREE |= {*GraphOptions.__struct_fields__, *LIMITS}


class Description:
    """One run, in plain values."""

    def __init__(self, graph: Graph, options: RunOptions, threshold: float) -> None:
        self.threshold, self.settings = threshold, settings_of(type(options))
        self.checksum, self.facts = checksum(graph), _brief_facts(graph)
        self.timed = graph.timed
        self.options = _stored(options, graph)
        self.has_function = any(
            isinstance(value, Function) for value in msgspec.structs.astuple(options)
        )
        self.decisive = {name: value for name, value in self.options.items() if name not in FREE}

    @property
    def subject(self) -> str | None:
        """A digest of all that decides the rows, limits aside. A Python function has none."""
        if self.has_function:
            return None
        text = json.dumps([self.checksum, self.decisive], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def record(self, summary: Summary) -> dict[str, Any]:
        """The contents of `run.json`. Fields may be added, but never dropped or changed."""
        return {
            "format": FORMAT if self.timed else FORMAT_WITHOUT_TIME,
            "tool": "gminer",
            "version": __version__,
            "options": self.options,
            "checksum": self.checksum,
            "graph": self.facts,
            "threshold": summary.threshold,
            "complete": summary.complete,
            "stopped": summary.stopped and summary.stopped.value,
            "complete_to": summary.complete_to,
            "patterns": summary.rows,
            "seconds": round(summary.seconds, 3),
            "levels": summary.levels,
            "nearest": summary.nearest and summary.nearest.to_dict(),
        }

    def conflict(self, old: dict[str, Any]) -> str | None:
        """Say what the results of `old` are, if this run would lose or contradict some of them."""
        try:
            if old["format"] > FORMAT:
                return "results of a newer gminer"
            if old["checksum"] != self.checksum:
                return "results for another graph" + ", or other times or window" * self.timed
            if ("size" in old["options"]) != ("size" in self.options):
                return f"results of gminer {'motifs' if 'size' in old['options'] else 'mine'}"
            return self._other_option(old["options"]) or self._higher_limit(old)
        except (LookupError, TypeError, AttributeError):
            return "a run.json that is damaged"

    def _other_option(self, old: dict[str, Any]) -> str | None:
        if self.has_function:
            return "results, and a run with a Python function can't be compared with them"
        defaults = {name: setting.default for name, setting in self.settings.items()}
        old = old | {"null": null_model(old)}
        for name in sorted({*old, *self.decisive} - FREE):
            theirs, ours = old.get(name, defaults.get(name)), self.decisive.get(name)
            if theirs != ours:
                return f"results for {_spelled(name, theirs)}, not {_spelled(name, ours)}"
        return None

    def _higher_limit(self, old: dict[str, Any]) -> str | None:
        """Where the old run had no limit, the largest patterns that it found stand for one."""
        for name, size in LIMITS.items():
            theirs, ours = old["options"].get(name), self.options.get(name)
            if theirs is None:
                waves = [level | wave for level in old["levels"] for wave in level["by_edges"]]
                theirs = max((wave[size] for wave in waves if wave["frequent"]), default=0)
            if isinstance(ours, int) and ours < (math.inf if theirs == "all" else theirs):
                return f"results up to {_spelled(name, theirs)}, which {ours} would cut short"
        return None


def null_model(options: Mapping[str, Any]) -> str:
    """The model of a run's stored options. Release 0.1.0 names none, and tested under `degrees`."""
    return str(options.get("null") or ("degrees" if options.get("significance") else "kinds"))


def checksum(graph: Graph) -> str:
    """The SHA-256 of the graph as it was read: the same for any format and order of lines."""
    digest = hashlib.sha256(
        json.dumps([graph.vertex_labels, graph.edge_labels, graph.directed]).encode()
    )
    digest.update(contents(graph.ids))
    for array in graph.vertex_codes, graph.sources, graph.targets, graph.edge_codes, graph.parts:
        if array is not None:
            digest.update(array.astype("<i4", copy=False).tobytes())
    if (events := graph.events) is not None:
        digest.update(str(Fraction(events.within) / events.unit).encode())
        digest.update(events.edges.astype("<i4").tobytes() + events.times.astype("<i8").tobytes())
    if (sets := graph.label_sets) is not None:
        digest.update(np.append(sets.start, sets.codes).astype("<i8").tobytes())
    return digest.hexdigest()


def _brief_facts(graph: Graph) -> dict[str, Any]:
    facts = graph_facts(graph)
    for kind in "vertex_labels", "edge_labels":
        facts[f"n_{kind}"] = len(facts[kind])
        facts[kind] = dict(list(facts[kind].items())[:MOST_LABELS])
    return facts


def _stored(options: RunOptions, graph: Graph) -> dict[str, Any]:
    """The options as JSON gives them back, with paths that hold in any working directory."""
    stored = msgspec.structs.asdict(options) | {"null": null_or_default(options.null, graph.timed)}
    for name, setting in settings_of(type(options)).items():
        value = stored[name]
        is_path = setting.path == "always" or (setting.path != "never" and value in graph.inputs)
        if is_path and isinstance(value, str) and value != "-":
            stored[name] = os.fspath(Path(value).resolve())
    return json.loads(json.dumps(stored))


def _spelled(name: str, value: Any) -> str:
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return flag if value else f"a run without {flag}"
    return f"{flag} {str(value)[:60]}"
