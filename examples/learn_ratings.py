"""Learn from ratings that share people and movies, under each weighting scheme.

    python examples/learn_ratings.py

The data is generated as in section 4.1 of the thesis: first who rates what, then the features of
each object, then each rating from its own objects. Needs scikit-learn.
"""

import numpy as np
from sklearn.linear_model import LinearRegression

from gminer import stats

ROWS, POPULATIONS = 5_000, {"person": 3_000, "movie": 2_000}
FEATURES = 3  # of each object
COEFFICIENTS = np.array([0.8, -0.5, 0.3, 0.6, 0.4, -0.7])


def draw_ratings(network, hidden, random):
    """Return features and ratings. `hidden` is the variance of what no feature shows of an object.

    The rest of the unit noise is each rating's own.
    """
    features, noise = [], np.sqrt(1 - 2 * hidden) * random.normal(size=ROWS)
    for name, size in POPULATIONS.items():
        features.append(random.normal(size=(size, FEATURES))[network[name]])
        noise += np.sqrt(hidden) * random.normal(size=size)[network[name]]
    features = np.hstack(features)
    return features, 5 + features @ COEFFICIENTS + noise


def sample_error(model):
    """The risk on new people and movies, above the best model's. The features are white noise."""
    return (model.intercept_ - 5) ** 2 + ((model.coef_ - COEFFICIENTS) ** 2).sum()


def compare(repeats=200):
    """Return each scheme's weights, and its mean sample error for two sources of noise."""
    network = stats.heavy_tailed_rows(ROWS, POPULATIONS)
    schemes = stats.weights(network, objects=["person", "movie"], scheme="all")
    random = np.random.default_rng(1)
    errors = {}
    for source, hidden in {"objects": 0.4, "rows": 0.0}.items():
        errors[source] = dict.fromkeys(schemes, 0.0)
        for _ in range(repeats):
            features, ratings = draw_ratings(network, hidden, random)
            for scheme, weights in schemes.items():
                model = LinearRegression().fit(features, ratings, sample_weight=weights)
                errors[source][scheme] += sample_error(model) / repeats
    return schemes, errors


if __name__ == "__main__":
    schemes, errors = compare()
    print("| scheme | effective size | noise mostly from objects | noise only from rows |")
    print("| --- | --- | --- | --- |")
    for scheme, weights in schemes.items():
        cells = " | ".join(f"{by_scheme[scheme]:.4f}" for by_scheme in errors.values())
        print(f"| {scheme} | {weights.effective_sample_size:.1f} | {cells} |")
