"""A swarm searches for centres: alone, before Lloyd as in the articles, or with Lloyd inside."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from sklearn.cluster import MiniBatchKMeans

from swarmkmeans.cluster.base import weighted_sum
from swarmkmeans.cluster.centre_search import CentreSearch
from swarmkmeans.cluster.encoding import COORDINATES, Encoding
from swarmkmeans.cluster.fitness import UserFitness, sse_fitness, with_empty_penalty
from swarmkmeans.cluster.history import HISTORY
from swarmkmeans.cluster.hybrid import HYBRIDS, REPAIRING, Repair
from swarmkmeans.cluster.minimiser import FitnessMinimiser
from swarmkmeans.cluster.objectives import Borrowing, Objective, Refined
from swarmkmeans.cluster.validation import (
    Seed,
    check_choice,
    check_count,
    check_data,
    check_positive,
    draw_seed,
)
from swarmkmeans.kernels.assign import nearest
from swarmkmeans.kernels.clock import now
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.search import Optimizer
from swarmkmeans.search.starts import START_RULES


class SwarmKMeans(FitnessMinimiser):
    """Clustering by any optimizer, whose agents each hold K centres.

    By default this is the articles' method: one Lloyd run from the best agent. For the best
    results, set `hybrid="merged"`.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters, K.
    optimizer : str or Optimizer, default="rime"
        One of `optimizer_names()`, or an object.
    fitness : {"sse", "distance", "silhouette"} or callable, default="sse"
        What to minimise: the sum of squared or of unsquared distances to the nearest centre, the
        WOA article's 1/(1 + silhouette), or `fitness(X, centres)`, which returns a number. In a
        fit with weights, it also gets the keyword `sample_weight`.
    max_evals : int, optional
        The search's exact budget, in passes of n × K distances, with all that a hybrid spends on
        its candidates. The final run comes on top. Default: the optimizer's own iterations.
    random_state : int, Generator or RandomState, optional
        The seed.
    hybrid : {"none", "final", "inside", "matched", "merged"}, default="final"
        Each level adds to the one before. "none" is the search alone. "final" runs the local
        search (Lloyd's, or Weiszfeld's for "distance") once, from the best agent. "inside" runs it
        on every candidate. "matched" starts the agents from k-means++, and orders their centres
        like the best agent's. "merged" pools each candidate with the best agent, and merges the
        pool down to K.
    early_stop : (int, float), optional
        End the search once that many iterations have gained no more than that share.
    init : {"uniform", "tent", "logistic", "jittered", "mini-batch"}, optional
        Replaces the optimizer's or the hybrid's own start. "jittered" scatters one k-means++
        solution, and "mini-batch" gives one agent Mini-Batch K-means' centres.
    initial_centers : array-like of shape (n_clusters, n_features), optional
        A warm start. It becomes one agent, and stands in for k-means++ in a jittered start.
    coordinates : {"unit", "data"}, default="unit"
        Search the box mapped to [0, 1], or in the data's own coordinates.
    bounds : array-like, optional
        The box, in the data's units: one (low, high) pair, or one per feature. The local search
        may leave it. Default: the data's range.
    empty_penalty : float, default=0.0
        Added to the fitness for each empty cluster. The silhouette has a penalty of its own, and
        a local search refills such clusters.
    max_iter : int, default=300
        The cap on iterations in a run of the local search.
    subsample : int, optional
        Search on this many rows, then refine on all. Default: all, or 2,000 for the silhouette.
    batch_size : int, optional
        With any value, no copy of the data is kept; results are the same. Memory maps need not
        set it.
    diagnostics : bool, default=False
        Keep the optimizer's per-iteration records in `search_.diagnostics`.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The final centres.
    labels_ : ndarray of shape (n_samples,)
        Each row's nearest centre.
    inertia_ : float
        The SSE of the final centres, whatever the fitness.
    objective_ : float
        Their fitness, without `empty_penalty`. It is never above `search_objective_`, except in
        the WOA article's method ("silhouette" with "final"), which keeps Lloyd's result always.
    search_centers_ : ndarray of shape (n_clusters, n_features)
        The search's best centres, before the final run.
    search_inertia_, search_objective_ : float
        Their SSE and their fitness.
    search_ : Result
        The optimizer's result, in the search's coordinates.
    n_evals_ : int
        The budget that the search spent.
    n_iter_ : int
        Passes of the final run.
    n_passes_ : float
        The whole cost in passes. A silhouette or a call of your function counts as one.
    history_ : structured ndarray
        The best `fitness`, `objective` and `sse` so far, against `passes` and `seconds`: a record
        for each entry of `search_.history`, and a last one for the final centres. `fitness` is
        what the search saw; the other two are NaN where the search did not measure them, as on a
        subsample or while a large `empty_penalty` is paid.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X = load_iris().data
    >>> model = SwarmKMeans(10, "woa", hybrid="merged", max_evals=3000, random_state=0).fit(X)
    >>> round(model.inertia_, 2), model.n_evals_
    (25.83, 3000)
    >>> round(SwarmKMeans(3, fitness="distance", random_state=0).fit(X).objective_, 2)
    96.54
    """

    def __init__(
        self,
        n_clusters: int = 8,
        optimizer: str | Optimizer = "rime",
        fitness: str | UserFitness = "sse",
        max_evals: int | None = None,
        random_state: Seed = None,
        *,
        hybrid: str = "final",
        early_stop: tuple[int, float] | None = None,
        init: str | None = None,
        initial_centers: ArrayLike | None = None,
        coordinates: str = "unit",
        bounds: ArrayLike | None = None,
        empty_penalty: float = 0.0,
        max_iter: int = 300,
        subsample: int | None = None,
        batch_size: int | None = None,
        diagnostics: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.optimizer = optimizer
        self.fitness = fitness
        self.max_evals = max_evals
        self.random_state = random_state
        self.hybrid = hybrid
        self.early_stop = early_stop
        self.init = init
        self.initial_centers = initial_centers
        self.coordinates = coordinates
        self.bounds = bounds
        self.empty_penalty = empty_penalty
        self.max_iter = max_iter
        self.subsample = subsample
        self.batch_size = batch_size
        self.diagnostics = diagnostics

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("hybrid", self.hybrid, HYBRIDS)
        check_choice("coordinates", self.coordinates, COORDINATES)
        if self.init is not None:
            check_choice("init", self.init, [*START_RULES, "mini-batch"])
        check_positive("empty_penalty", self.empty_penalty, zero=True)
        check_count("subsample", self.subsample, optional=True)
        check_count("batch_size", self.batch_size, optional=True)
        if self.subsample and callable(self.fitness):
            raise ValueError("A fitness function gets all rows: leave subsample unset.")

    def _make_rows(self, X: np.ndarray, weights: np.ndarray | None) -> Rows:
        if self.batch_size:
            return Rows(X, weights, low_memory=True)
        return super()._make_rows(X, weights)

    def _find_centres(self, rows: Rows, n_clusters: int, rng: Generator) -> np.ndarray:
        began = now()
        sample = self._sample(rows, self.subsample, n_clusters, rng)
        objective = self._objective(sample)
        search = self._make_search(objective, n_clusters, rng)
        agent, passes_before = None, 0.0
        if self.init == "mini-batch":
            agent, passes_before = _mini_batch(rows, n_clusters, rng)
        seconds_before = now() - began

        self.search_centers_ = start = search.run(
            self.optimizer,
            rng,
            agent,
            self._warm_start(n_clusters),
            max_evals=self.max_evals,
            early_stop=self.early_stop,
            init=None if self.init == "mini-batch" else self.init,
            diagnostics=self.diagnostics,
        )
        self.search_, self.n_evals_ = search.result, search.result.n_evals
        whole, is_sse = objective.on(rows), self.fitness == "sse"
        self.search_inertia_ = _sse(rows, start)
        self.search_objective_ = self.search_inertia_ if is_sse else whole.score(start[None]).item()
        final = self._finish(whole, Refined(start, self.search_objective_, 0))

        passes = passes_before + search.passes * (len(sample) / len(rows))
        self.objective_, self.n_iter_ = final.value, int(final.passes)
        self.n_passes_ = float(passes[-1] + final.passes)
        fitness, unknown = search.result.history, np.full(len(passes), np.nan)
        measured = fitness if sample is rows or self.fitness == "silhouette" else unknown
        if self.empty_penalty > max(final.value, 0):  # then it shows which values include it
            measured = np.where(fitness < self.empty_penalty, measured, unknown)
        self.history_ = _history(
            fitness=(fitness, fitness[-1]),
            objective=(measured, final.value),
            sse=(measured, final.value) if is_sse else (unknown, _sse(rows, final.centres)),
            passes=(passes, self.n_passes_),
            seconds=(seconds_before + search.seconds, now() - began),
        )
        return final.centres

    def _make_search(self, objective: Objective, n_clusters: int, rng: Generator) -> CentreSearch:
        rows, fitness = objective.rows, objective.score
        if self.fitness == "sse":
            fitness = sse_fitness(rows, self.empty_penalty)
        elif self.fitness != "silhouette":
            fitness = with_empty_penalty(fitness, rows, self.empty_penalty)
        if callable(self.fitness):  # so that a hybrid's candidates pay the penalty too
            objective = Borrowing(rows, self.max_iter, fitness)
        repair = None
        if self.hybrid in REPAIRING:
            repair = Repair(objective, self.hybrid, rng, seeds=self.init not in START_RULES)
        encoding = Encoding(rows.X, n_clusters, self.coordinates, self.bounds)
        return CentreSearch(rows, fitness, encoding, self.max_iter, objective, repair)

    def _finish(self, objective: Objective, start: Refined) -> Refined:
        if self.hybrid == "none":
            return start
        final = objective.finish(start.centres)
        # The WOA article keeps Lloyd's result even where that lowers the silhouette.
        always = self.fitness == "sse" or (self.fitness, self.hybrid) == ("silhouette", "final")
        return (
            final if always or final.value <= start.value else start._replace(passes=final.passes)
        )

    def _warm_start(self, n_clusters: int) -> np.ndarray | None:
        if self.initial_centers is None:
            return None
        shape, expected = np.shape(self.initial_centers), (self.n_clusters, self.n_features_in_)
        if shape != expected:
            raise ValueError(f"initial_centers has shape {shape}; expected {expected}.")
        return check_data(self.initial_centers)[:n_clusters]


def _sse(rows: Rows, centres: np.ndarray) -> float:
    return weighted_sum(nearest(rows.X, centres)[1], rows.weights)


def _history(**fields: tuple[np.ndarray, float]) -> np.ndarray:
    """From each field's values during the search, and its last one."""
    history = np.empty(len(fields["passes"][0]) + 1, [("fitness", float), *HISTORY.descr])
    for name, (during, last) in fields.items():
        history[name][:-1], history[name][-1] = during, last
    return history


def _mini_batch(rows: Rows, n_clusters: int, rng: Generator) -> tuple[np.ndarray, float]:
    """Mini-Batch K-means' centres, and their cost in passes."""
    size = min(len(rows), max(1024, n_clusters))
    model = MiniBatchKMeans(
        n_clusters, batch_size=size, n_init=1, compute_labels=False, random_state=draw_seed(rng)
    ).fit(rows.X, sample_weight=rows.weights)
    # It seeds greedily on three batches, and scores that start on three more.
    seeding = min(len(rows), 3 * size) * (3 + int(np.log(n_clusters)))
    return model.cluster_centers_.astype(float), (seeding + model.n_steps_ * size) / len(rows)
