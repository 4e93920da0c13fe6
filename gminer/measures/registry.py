"""The support measures, behind one interface.

A measure yields ever closer bounds until its goal is met. It is a function of a matcher and the
goal or, if it depends on the notion of overlap, of the matcher's `Images` and the goal.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from gminer.config.measure import WITHOUT_OVERLAP, MeasureOptions
from gminer.errors import InputError, suggest
from gminer.graph.model import Graph
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.capped import capped_nu_star
from gminer.measures.mni import minimum_image
from gminer.measures.nu import nu_star
from gminer.patterns.pattern import Pattern
from gminer.work import OutOfWork


class Measure(NamedTuple):
    """Where a measure is, so that a run imports only its own."""

    module: str
    function: str
    is_hard: bool = False  # it may meet its limit before its goal
    needs_scs: bool = False


MEASURES = {
    "mis": Measure("hard.mis", "maximum_independent_set", is_hard=True),
    "schrijver": Measure("hard.theta", "schrijver_theta", is_hard=True, needs_scs=True),
    "theta": Measure("hard.theta", "lovasz_theta", is_hard=True, needs_scs=True),
    "nu": Measure("overlap.nu", "nu_star_of_any_overlap"),
    "mcp": Measure("hard.mcp", "minimum_clique_partition", is_hard=True),
    "msc": Measure("hard.msc", "minimum_set_cover", is_hard=True),
    "harmful": Measure("hard.harmful", "harmful_overlap", is_hard=True),
    "mni": Measure("mni", "minimum_image"),
    "graphs": Measure("graphs", "containing_graphs"),
}
NO_SCS = "the SCS solver, which is the extra gminer[scs]. Type: pip install scs"


class Verdict(NamedTuple):
    """What the miner does with a candidate. To report and to extend are separate questions."""

    bounds: Bounds  # without their proof
    report: bool
    extend: bool
    undecided: bool  # the bounds lie on both sides of the threshold, so the run is not complete


def measure(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Iterator[Bounds]:
    name = options.measure
    if goal.precision == "capped":
        return capped_nu_star(matcher, goal)
    if name in ("nu", "mni") and options.notion.kind == "vertex":
        return (nu_star if name == "nu" else minimum_image)(matcher, goal)
    entry = MEASURES[name]
    function = getattr(import_module(f"gminer.measures.{entry.module}"), entry.function)
    if name in WITHOUT_OVERLAP and not entry.is_hard:
        return function(matcher, goal)

    from gminer.measures.overlap.counting import count_images
    from gminer.measures.overlap.images import Images

    images = Images(matcher, options)
    return count_images(matcher, goal) if images.are_all_free else function(images, goal)


def judge(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Verdict:
    """Measure a candidate. If the work runs out first, the verdict rests on the last bounds.

    The matcher is not an induced one, as a candidate's children are pruned by all its images.
    """
    if options.induced:
        return _judge_induced(matcher, options, goal)
    bounds = _last_bounds(matcher, options, goal)
    report = _is_reported(bounds, goal)
    extend = report or (bounds.lower > 0 and not _may_prune(matcher.pattern, options))
    return Verdict(bounds, report, extend, not goal.decided(bounds))


def names(options: MeasureOptions) -> list[str]:
    """The measures that the options ask for. Of `all`, those that can be had."""
    if options.measure != "all":
        return [options.measure]
    by_vertex = options.notion.kind == "vertex"
    return [
        name
        for name, entry in MEASURES.items()
        if (by_vertex or name not in WITHOUT_OVERLAP) and (has_scs() or not entry.needs_scs)
    ]


def has_scs() -> bool:
    return find_spec("scs") is not None


def check(graph: Graph, options: MeasureOptions) -> None:
    """Refuse a measure or an overlap that can't be had here."""
    if options.measure != "all" and MEASURES[options.measure].needs_scs and not has_scs():
        raise InputError(f"--measure {options.measure} needs {NO_SCS}")
    known = *graph.vertex_labels, *graph.edge_labels
    for label in options.notion.labels:
        if not known:
            raise InputError(
                "--overlap label needs labels, and the graph has none. "
                "Name them with --labels, --vertex-label or --edge-label."
            )
        if label not in known:
            some = ", ".join(map(repr, known[:8])) + ", …" * (len(known) > 8)
            raise InputError(
                f"--overlap names the label {label!r}, which no vertex or edge has."
                + (suggest(label, known) or f" Choose from {some}.")
            )


def population(graph: Graph, options: MeasureOptions) -> tuple[int, str]:
    """How many of what a threshold such as 0.2% is a share of, if the graph can be mined so."""
    check(graph, options)
    if options.measure == "graphs":
        return graph.n_parts, "graphs"
    return graph.n_vertices, "vertices"


def _judge_induced(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Verdict:
    """No measure falls when images are added, so all images bound the induced ones.

    A pattern that is rare as an induced one may still lie within a frequent one, on the same
    vertices. So only what all its images say can prune.
    """
    loose = _last_bounds(matcher, options, goal._replace(precision="decide"))
    may_be_frequent = loose.upper >= goal.needed
    bounds = Bounds(0, loose.upper)
    if may_be_frequent:
        arguments = matcher.index, matcher.pattern, matcher.tau, matcher.meter
        strict = Matcher(*arguments, matcher.domains.copy(), induced=True)
        bounds = _last_bounds(strict, options, goal)
        bounds = bounds._replace(upper=min(bounds.upper, loose.upper))
    extend = may_be_frequent or (loose.lower > 0 and not _may_prune(matcher.pattern, options))
    return Verdict(bounds, _is_reported(bounds, goal), extend, not goal.decided(bounds))


def _last_bounds(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Bounds:
    bounds = Bounds(0, math.inf)
    with suppress(OutOfWork):
        for bounds in measure(matcher, options, goal):  # noqa: B007
            pass
    return Bounds(float(bounds.lower), float(bounds.upper), bounds.images)


def _is_reported(bounds: Bounds, goal: Goal) -> bool:
    """An undecided pattern gets a row that says so. The thesis's miner, `capped`, drops it."""
    return goal.frequent(bounds) or (not goal.decided(bounds) and goal.precision != "capped")


def _may_prune(pattern: Pattern, options: MeasureOptions) -> bool:
    if options.notion.kind == "vertex":
        return True
    from gminer.measures.overlap.pruning import may_prune

    return may_prune(pattern, options.notion)
