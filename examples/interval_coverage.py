"""How often each interval holds the true mean, when rows share objects with a heavy tail.

    python examples/interval_coverage.py [PLOT.svg]

One network is drawn. Each trial gives every person, movie and row a fair coin. A row's value is
the coin of its person or of its movie (with the chance `sharing`) or else its own, so each value
is 0 or 1 with mean 1/2 and variance 1/4: the most that the range allows.

A second study tries the clustered interval, the test of the assumption and the difference of two
groups, on this network and on harder ones, and where popular movies have better coins.
"""

import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from line_chart import Panel, draw

from gminer import stats
from gminer.config.stats import ExampleOptions
from gminer.stats import intervals
from gminer.stats.assumption import check_assumption
from gminer.stats.clusters import Clusters
from gminer.stats.source import read_examples

ROWS, POPULATIONS = 5_000, {"person": 3_000, "movie": 2_000}
SHARING = (0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
MEAN, VARIANCE, CONFIDENCE = 0.5, 0.25, 0.95


def draw_values(network, sharing, random):
    coins = [random.integers(2, size=size)[network[name]] for name, size in POPULATIONS.items()]
    coins.append(random.integers(2, size=ROWS))
    return np.choose(random.choice(3, ROWS, p=[sharing / 2, sharing / 2, 1 - sharing]), coins)


def simulate(network, schemes, sharing, trials):
    """Return how often each interval covers, and the variance of each scheme's mean.

    Weights and guaranteed widths depend on the network alone, so they are computed once.
    """
    random = np.random.default_rng(1)
    margins = {
        scheme: intervals.guaranteed_margin(weights.interval_sample_size, 1, None, CONFIDENCE)[0]
        for scheme, weights in schemes.items()
    }
    means = {scheme: np.empty(trials) for scheme in schemes}
    covered = dict.fromkeys(["naive", "approximate"], 0.0)
    usual = {"naive": ("eqw", ROWS), "approximate": ("fmn", schemes["fmn"].effective_sample_size)}
    for trial in range(trials):
        values = draw_values(network, sharing, random)
        for scheme, weights in schemes.items():
            means[scheme][trial] = np.average(values, weights=weights.weights)
        for name, (scheme, size) in usual.items():
            mean = means[scheme][trial]
            low, high = intervals.normal_interval(mean, mean * (1 - mean), size, CONFIDENCE)
            covered[name] += (low <= MEAN <= high) / trials
    for scheme, margin in margins.items():
        covered[scheme] = np.mean(np.abs(means[scheme] - MEAN) <= margin)
    return covered, {scheme: np.mean((found - MEAN) ** 2) for scheme, found in means.items()}


class Design(NamedTuple):
    network: dict[str, np.ndarray]
    sharing: float
    shared_objects: bool = False
    popularity: float = 0.0  # how much likelier a 1 is for the busiest movie than for the quietest


def designs():
    zipf = stats.heavy_tailed_rows(ROWS, POPULATIONS)
    few = stats.heavy_tailed_rows(ROWS, {"person": 3_000, "movie": 6}, exponent=0)
    even = stats.heavy_tailed_rows(ROWS, POPULATIONS, exponent=0)
    hub = {**even, "movie": np.where(np.arange(ROWS) < 0.6 * ROWS, 0, even["movie"])}
    pairs = stats.heavy_tailed_rows(ROWS, {"a": 500, "b": 500}, exponent=0.7)
    return {
        **{f"Zipf, share {share:.0%}": Design(zipf, share) for share in (0, 0.4, 1)},
        "only 6 movies": Design(few, 0.4),
        "one movie in 60% of the rows": Design(hub, 0.4),
        "pairs of 500 people": Design(pairs, 0.4, shared_objects=True),
        **{f"Zipf, popularity adds {d}": Design(zipf, 0.4, popularity=d) for d in (0.1, 0.2, 0.4)},
    }


def simulate_design(design, trials):
    """Return how often each interval holds the rows' true mean, and how often the test rejects."""
    options = ExampleOptions(objects=list(design.network), shared_objects=design.shared_objects)
    graph = read_examples(design.network, options).hypergraph(options)
    weights = stats.weights(design.network, options.objects, shared_objects=design.shared_objects)
    margin, _ = intervals.guaranteed_margin(weights.interval_sample_size, 1, None, CONFIDENCE)
    people, movies = design.network.values()
    fame = np.log(np.bincount(movies)[movies])
    chances = MEAN + design.popularity * (fame / fame.max() - 0.5)
    truth = chances.mean()
    is_first = people % 2 == 0  # two groups of people, who share the movies
    true_difference = chances[is_first].mean() - chances[~is_first].mean()

    random, counts = np.random.default_rng(2), Counter()
    for _ in range(trials):
        # Uniform draws in place of coins, so that each row can have a chance of its own.
        of_people, of_movies, own = random.random((3, ROWS))
        draws = of_people[people], (of_people if design.shared_objects else of_movies)[movies], own
        shares = design.sharing / 2, design.sharing / 2, 1 - design.sharing
        values = 1.0 * (np.choose(random.choice(3, ROWS, p=shares), draws) < chances)
        clusters = Clusters(graph, values)
        mean, difference = clusters.mean(), clusters.difference(1.0 * is_first, 1.0 * ~is_first)
        counts["clustered"] += abs(mean.value - truth) <= mean.margin(CONFIDENCE)
        error = abs(difference.value - true_difference)
        counts["difference"] += error <= difference.margin(CONFIDENCE)
        counts["FMN's bounds"] += abs(np.average(values, weights=weights) - truth) <= margin
        counts["rejected"] += check_assumption(graph, clusters).rejects
    return {name: count / trials for name, count in counts.items()}


def plot(schemes, results):
    def series(part, name, scale=1.0):
        return [result[part][name] * scale for result in results]

    names = {"eqw": "EQW", "ind": "IND", "fmn": "FMN", "minvar": "MinVar"}
    bound = VARIANCE / schemes["fmn"].effective_sample_size
    coverage = Panel(
        "How often a 95% interval holds the true mean",
        ticks={share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)},
        lines={"naive": series(0, "naive"), "FMN, guaranteed": series(0, "fmn")},
        rule=("claimed", CONFIDENCE),
    )
    variance = Panel(
        "Variance of the mean, in units of σ²/ν* (log scale)",
        ticks={ratio: f"{ratio:g}" for ratio in (0.1, 0.3, 1, 3, 10)},
        lines={title: series(1, scheme, 1 / bound) for scheme, title in names.items()},
        rule=("bound for FMN", 1),
        logarithmic=True,
    )
    return draw([coverage, variance], SHARING, "share of the values that come from a shared object")


def main(trials=4_000, design_trials=1_000):
    network = stats.heavy_tailed_rows(ROWS, POPULATIONS)
    schemes = stats.weights(network, list(network), scheme="all")
    results = [simulate(network, schemes, sharing, trials) for sharing in SHARING]

    def show(title, cells):
        print(f"| {title} | {' | '.join(cells)} |")

    show("sharing", map("{:g}".format, SHARING))
    for name in results[0][0]:
        show(f"coverage, {name}", (f"{covered[name]:.1%}" for covered, _ in results))
    for scheme in schemes:
        show(f"σ²/variance, {scheme}", (f"{VARIANCE / found[scheme]:,.0f}" for _, found in results))
    for scheme, weights in schemes.items():
        worst = stats.worst_case_variance(weights, network, list(network))
        print(
            f"{scheme}: effective size {weights.effective_sample_size:.1f}, size for the guarantee "
            f"{weights.interval_sample_size:.1f}, σ²/worst-case variance {1 / worst:.1f}"
        )
    for at, (name, design) in enumerate(designs().items()):
        shares = simulate_design(design, design_trials)
        if not at:
            show("design", shares)
        show(name, map("{:.1%}".format, shares.values()))
    if len(sys.argv) > 1:
        Path(sys.argv[1]).write_text(plot(schemes, results), encoding="utf-8")


if __name__ == "__main__":
    main()
