"""What sets each cluster apart: its centre beside the mean of all rows, as numbers and words."""

from typing import Any

import numpy as np

from swarmkmeans.commands.fitting import Fit

MOST_FEATURES = 25
MOST_CLUSTERS = 30
NAMED = 3  # features in the words for a cluster
NOTABLE, LARGE = 0.4, 1.0  # standard deviations


def _z_scores(fit: Fit) -> np.ndarray:
    means, deviations = fit.model.baseline.feature_means, fit.model.baseline.feature_deviations
    return (fit.centres - means) / np.where(deviations > 0, deviations, np.inf)


def profiles(fit: Fit) -> list[dict[str, Any]]:
    """The features that differ most between clusters, with each centre's value and z-score."""
    means, deviations = fit.model.baseline.feature_means, fit.model.baseline.feature_deviations
    scores, names = _z_scores(fit), fit.data.features
    between = np.average(scores**2, axis=0, weights=fit.sizes)
    return [
        {
            "name": names[j],
            "mean": _rounded(means[j], deviations[j]),
            "cells": [
                {"value": _rounded(value, deviations[j]), "z": z}
                for value, z in zip(fit.centres[:MOST_CLUSTERS, j], scores[:, j], strict=False)
            ],
        }
        for j in np.argsort(-between, kind="stable")[:MOST_FEATURES]
    ]


def portraits(fit: Fit) -> list[str]:
    """A sentence for each cluster, on the features in which it is furthest from the mean."""
    means, deviations = fit.model.baseline.feature_means, fit.model.baseline.feature_deviations
    names = fit.data.features

    def trait(value: float, z: float, j: int) -> str:
        if np.isin(np.nan_to_num(fit.data.X[:1000, j]), [0, 1]).all():
            name = names[j] if fit.data.is_one_hot[j] else f"{names[j]} = 1"
            return f"{name} in {np.clip(value, 0, 1):z.0%} of its rows ({means[j]:.0%} overall)"
        level = f"{'' if abs(z) >= LARGE else 'fairly '}{'high' if z > 0 else 'low'}"
        own, usual = _rounded(value, deviations[j]), _rounded(means[j], deviations[j])
        return f"{level} {names[j]} ({own} against {usual} overall)"

    sentences = []
    for centre, z in zip(fit.centres, _z_scores(fit), strict=True):
        furthest = np.argsort(-abs(z), kind="stable")[:NAMED]
        traits = [trait(centre[j], z[j], j) for j in furthest if abs(z[j]) >= NOTABLE]
        *first, last = traits or ["no feature far from the mean of all rows"]
        sentences.append(f"Has {', '.join(first)}{' and ' if first else ''}{last}.")
    return sentences


def _rounded(value: float, deviation: float) -> str:
    """To about a hundredth of the feature's standard deviation."""
    if not 1e-5 < deviation < 1e12:
        return f"{value:.4g}"
    decimals = max(0, int(np.ceil(-np.log10(deviation / 30))))
    return f"{value:z,.{decimals}f}"
