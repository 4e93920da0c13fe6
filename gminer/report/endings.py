"""How a run ended and what it may lack, as it ends and when its results are read."""

from collections.abc import Iterator

from gminer.report.digits import duration, number, support_text
from gminer.report.terminal import size_text
from gminer.results import BUILT_IN, FROM_OUTSIDE, Reason, Summary
from gminer.store.run import RunFacts
from gminer.text import counted, printable

REASONS: dict[str, str] = {
    Reason.BUDGET: "Stopped at the built-in budget, since no size limit was given.",
    Reason.LOW_THRESHOLD: "Stopped at a built-in size, since everything that occurs is frequent.",
    Reason.PATTERN_SIZE: "Stopped at the largest pattern size that gminer handles.",
    Reason.TIME_LIMIT: "Stopped at the time limit.",
    Reason.INTERRUPTED: "Interrupted.",
}
UNDECIDED: dict[str, str] = {
    Reason.UNDECIDED: "For some patterns a solver met its limit, with bounds on both sides of the "
    "threshold. They are marked undecided.",
    Reason.TAU: "Some patterns hit τ and stayed below the threshold, so they and what grows from "
    "them may be missing.",
}


def closing_lines(summary: Summary, further: str) -> Iterator[str]:
    """Say what was found, and what may be missing. `further` is the command that goes on."""
    yield f"{counted(summary.rows, 'pattern')} in {duration(summary.seconds)}."
    if summary.nearest:
        yield (
            f"The nearest was {printable(str(summary.nearest.pattern))}, with a support of "
            f"{support_text(summary.nearest)} against {number(summary.threshold)}. Lower --minsup."
        )
    elif summary.complete and not summary.rows:
        cure = "Lower --minsup, or allow" if summary.threshold > 1 else "Allow"
        yield f"No candidate of the kind asked for was left to test. {cure} more sizes or shapes."
    if summary.stopped == Reason.UNDECIDED:
        yield (
            f"Not complete: for {counted(summary.undecided, 'pattern')} a solver met its limit, "
            "with bounds on both sides of the threshold. Their rows say undecided."
        )
    elif summary.stopped == Reason.TAU:
        yield (
            f"Not complete: {counted(summary.undecided, 'pattern')} hit τ and stayed below the "
            "threshold, so they and what grows from them may be missing. "
            "Leave out --precision capped."
        )
    if summary.nulls.done < summary.nulls.total:
        yield "The significance test was cut short, so the rows have no test figures."
    if summary.stopped in REASONS:
        done, timed = summary.complete_to, summary.timed
        size = size_text(done, timed)
        sizes = f"Patterns of up to {size} are complete; larger ones may be missing."
        yield f"{why_stopped(summary.stopped, timed)} {sizes if done else 'No size is complete.'}"
        if summary.stopped in BUILT_IN:
            yield f"To go further: {further}"


def census_stop(reason: str, is_counted: bool) -> str:
    """Say what a run of `motifs` lacks."""
    lacking = "The counts are whole, but no test is." if is_counted else "The census is not done."
    return f"{why_stopped(reason, False)} {lacking}"


def why_stopped(reason: str, timed: bool) -> str:
    if timed and reason == Reason.BUDGET:
        return "Stopped at the built-in budget, since --max-edges set no limit on the events."
    return REASONS.get(reason, f"Stopped: {reason}.")


def why_incomplete(facts: RunFacts) -> str:
    """Say what may be missing from a run, or nothing if it is complete."""
    if facts.complete:
        return ""
    if facts.is_census:
        return census_stop(facts.stopped or "", facts.complete_to > 0)
    if facts.stopped in UNDECIDED:
        return UNDECIDED[facts.stopped]
    reason = why_stopped(facts.stopped or "", facts.timed)
    if facts.options.get("significance") and facts.stopped in FROM_OUTSIDE:
        reason += " The tests of significance were not finished."
    if not facts.complete_to:
        return f"{reason} Patterns of any size may be missing."
    size = size_text(facts.complete_to, facts.timed)
    return f"{reason} Patterns of up to {size} were all found; larger ones may be missing."
