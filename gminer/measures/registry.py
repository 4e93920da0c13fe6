"""The support measures, behind one interface.

A measure is a function of a matcher, the notion of overlap and a goal. It yields ever closer bounds
until the goal is met.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from gminer.config.measure import WITHOUT_OVERLAP, MeasureOptions
from gminer.config.overlap import Notion
from gminer.errors import InputError, suggest
from gminer.graph.model import Graph
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal, labels_of
from gminer.measures.capped import capped_nu_star
from gminer.measures.graphs import containing_graphs
from gminer.measures.mni import minimum_image
from gminer.measures.nu import nu_of_listed, nu_star
from gminer.patterns.pattern import Pattern
from gminer.work import Meter, OutOfWork

Method = Callable[[Matcher, Notion, Goal], Iterator[Bounds]]


class Measure(NamedTuple):
    load: Callable[[], Method]  # so that a run imports only its own
    is_hard: bool = False  # it may meet its limit before its goal
    needs_scs: bool = False


def _mis() -> Method:
    from gminer.measures.hard.mis import maximum_independent_set

    return maximum_independent_set


def _schrijver() -> Method:
    from gminer.measures.hard.theta import schrijver_theta

    return schrijver_theta


def _theta() -> Method:
    from gminer.measures.hard.theta import lovasz_theta

    return lovasz_theta


def _mcp() -> Method:
    from gminer.measures.hard.mcp import minimum_clique_partition

    return minimum_clique_partition


def _msc() -> Method:
    from gminer.measures.hard.msc import minimum_set_cover

    return minimum_set_cover


def _harmful() -> Method:
    from gminer.measures.hard.harmful import harmful_overlap

    return harmful_overlap


MEASURES = {
    "mis": Measure(_mis, is_hard=True),
    "schrijver": Measure(_schrijver, is_hard=True, needs_scs=True),
    "theta": Measure(_theta, is_hard=True, needs_scs=True),
    "nu": Measure(lambda: nu_star),
    "mcp": Measure(_mcp, is_hard=True),
    "msc": Measure(_msc, is_hard=True),
    "harmful": Measure(_harmful, is_hard=True),
    "mni": Measure(lambda: minimum_image),
    "graphs": Measure(lambda: containing_graphs),
}
NO_SCS = "the SCS solver, which is the extra gminer[scs]. Type: pip install scs"


class Verdict(NamedTuple):
    """What the miner does with a candidate. To report and to extend are separate questions."""

    bounds: Bounds  # without their proof
    report: bool
    extend: bool
    undecided: bool  # the bounds lie on both sides of the threshold, so the run is not complete


def measure(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Iterator[Bounds]:
    method = capped_nu_star if goal.precision == "capped" else MEASURES[options.measure].load()
    return method(matcher, options.notion, goal)


def judge(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Verdict:
    """Measure a candidate. If the work runs out first, the verdict rests on the last bounds.

    The matcher is not an induced one, as a candidate's children are pruned by all its images.
    """
    if options.induced:
        return _judge_induced(matcher, options, goal)
    bounds = _last_bounds(matcher, options, goal)
    report = _is_reported(bounds, goal)
    extend = report or _is_spared(bounds, matcher.pattern, options)
    return Verdict(bounds, report, extend, not goal.decided(bounds))


def judge_list(images: np.ndarray, goal: Goal, meter: Meter) -> Verdict:
    """Measure a candidate whose images are all at hand."""
    lower, upper, count, *_ = nu_of_listed(images, goal, meter)
    bounds = Bounds(float(lower), float(upper), count)
    report = _is_reported(bounds, goal)
    return Verdict(bounds, report, report, not goal.decided(bounds))


def names(options: MeasureOptions) -> list[str]:
    """The measures that the options ask for. Of `all`, those that can be had."""
    if options.measure != "all":
        return [options.measure]
    return [
        name
        for name, entry in MEASURES.items()
        if (options.by_vertex or name not in WITHOUT_OVERLAP) and (has_scs() or not entry.needs_scs)
    ]


def has_scs() -> bool:
    return find_spec("scs") is not None


def check(graph: Graph, options: MeasureOptions) -> None:
    """Refuse a measure or an overlap that can't be had here."""
    if graph.timed:
        from gminer.measures.timed import check_timed

        check_timed(graph, options)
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
    extend = may_be_frequent or _is_spared(loose, matcher.pattern, options)
    return Verdict(bounds, _is_reported(bounds, goal), extend, not goal.decided(bounds))


def _last_bounds(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Bounds:
    bounds = Bounds(0, math.inf)
    with suppress(OutOfWork):
        for bounds in measure(matcher, options, goal):  # noqa: B007
            pass
    if matcher.pattern.timed:
        from gminer.measures.timed import with_event_sets

        listed, bounds = bounds, bounds._replace(images=None)
        with suppress(OutOfWork):
            bounds = with_event_sets(matcher, listed) if _is_reported(listed, goal) else bounds
    lower, upper = float(bounds.lower), float(bounds.upper)
    return bounds._replace(lower=lower, upper=upper, packing=None, cover=None)


def _is_reported(bounds: Bounds, goal: Goal) -> bool:
    """An undecided pattern gets a row that says so. The thesis's miner, `capped`, drops it."""
    return goal.frequent(bounds) or (not goal.decided(bounds) and goal.precision != "capped")


def _is_spared(bounds: Bounds, pattern: Pattern, options: MeasureOptions) -> bool:
    """Whether a rare pattern may still have frequent children. It needs an image, which gives 1."""
    may_occur = bounds.upper >= Goal(1, "decide").needed
    return may_occur and not options.notion.prunes(pattern.n_edges, labels_of(pattern))
