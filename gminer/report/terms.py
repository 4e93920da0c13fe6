"""What the numbers of a run mean, in a line each."""

import math

from gminer.report.digits import support_text
from gminer.report.terminal import NAMES, WHY_FRACTIONS, Fact, null_line
from gminer.results import Row
from gminer.store.description import null_model
from gminer.store.run import RunFacts

MEASURES = {
    "nu": "The number of independent observations of a pattern.",
    "mni": "The fewest distinct vertices that take any one role of a pattern. Images that hang on "
    "a few hubs can make it large.",
    "graphs": "How many of the file's graphs hold a pattern, once or more.",
    "mis": "The most images of which no two overlap.",
    "msc": "The fewest vertices whose removal destroys every image.",
    "mcp": "The fewest groups that hold all images, where any two of a group overlap.",
    "theta": "Lovász's bound on the most images of which no two overlap. It is at most ν*.",
    "schrijver": "Schrijver's bound on the most images of which no two overlap. It is at most ϑ.",
    "harmful": "The most embeddings of which no two overlap harmfully, so a vertex may count once "
    "in each role.",
}
OVERLAPS = {
    "edge": "share an edge",
    "two-vertex": "share two vertices",
    "two-edge": "share two edges",
    "label": "share a vertex or an edge with one of the labels {}",
    "distance": "are fewer than {} edges apart",
    "function": "get a resource in common from the run's Python function",
}
IMAGE = (
    "One copy of a pattern in the graph: its vertices and edges. It has an embedding for each "
    "symmetry of the pattern."
)
EVENTS = (
    "A pattern's edges happen one after another, as they are numbered and written, and the last is "
    "at most {} after the first."
)
IMAGE_IN_TIME = "One set of events that fits a pattern. Many may be on the same vertices."
INDUCED = "A copy counts only if the graph has no further edge among its vertices."
TESTS = {
    "z": "How many standard deviations a value lies above its mean in the random graphs, which is "
    "the null mean. Where they don't vary it is none, or ∞ for a value that differs.",
    "p": "The chance that a random graph gives at least as much, and p below that it gives at most "
    "as much. It is never less than 1 in {:,}.",
    "q": "p, allowing for how many patterns were tested and how they were chosen. Of those with "
    "q ≤ 0.05, at most 5% are expected to be chance. Read q rather than p.",
}


def terms(facts: RunFacts, is_tested: bool, passes_tau: bool) -> list[Fact]:
    options = facts.options
    kind, _, argument = str(options.get("overlap")).partition(":")
    found = []
    if measure := options.get("measure", "nu"):
        example = f" {WHY_FRACTIONS}" * (measure == "nu" and kind not in OVERLAPS)
        name = "Support" if measure == "graphs" else f"Support ({NAMES.get(measure, measure)})"
        found.append((name, MEASURES.get(measure, "") + example))
    if kind in OVERLAPS:
        how = OVERLAPS[kind].format(argument)
        found.append(("Overlap", f"Here two images overlap if they {how}."))
    if facts.timed:
        found.append(("Events", EVENTS.format(facts.graph.get("within"))))
    found.append(("Image", IMAGE_IN_TIME if facts.timed else IMAGE))
    if options.get("induced"):
        found.append(("Induced", INDUCED))
    if passes_tau and isinstance(tau := options.get("tau"), int):
        found.append(("τ", f"Listing stops at {tau:,} images. mine --count counts them all."))
    if is_tested:
        graphs = 1 + int(options.get("significance") or 0)
        found.append(("Random graphs", null_line(null_model(options))))
        found += [(name, text.format(graphs)) for name, text in TESTS.items()]
    return found


def n_graphs(facts: RunFacts) -> int | None:
    return parts if isinstance(parts := facts.graph.get("parts"), int) else None


def graphs_needed(facts: RunFacts) -> str:
    """The threshold of --measure graphs, such as "43 of 422"."""
    whole = f" of {parts:,}" if (parts := n_graphs(facts)) else ""
    return f"{math.ceil(facts.threshold):,}{whole}"


def support_phrase(row: Row, n_graphs: int | None = None) -> str:
    """Such as "ν* 4.5" or "in 99 of 422 graphs", and nothing for a row without a measure."""
    value = support_text(row)
    if row.measure != "graphs":
        return f"{NAMES.get(row.measure, row.measure)} {value}" if row.measure else ""
    whole = "" if n_graphs is None else f" of {n_graphs:,}"
    return f"in {value}{whole} graph{'s' * (str(n_graphs or value) != '1')}"
