"""The WOA article's staged 30/50/20 hybrid of whales and local search."""

from dataclasses import dataclass

from numpy.random import Generator

from ..search import Search
from ..search.settings import Count, Share
from .woa_article import WhaleArticle


@dataclass
class WhaleStaged(WhaleArticle):
    """Whales alone, then whales that are refined now and then, then the best refined once.

    The refinement (Lloyd, in `SwarmKMeans`) is charged as evaluations. The last stage costs
    next to nothing and `SwarmKMeans` ends with it anyway, so `max_evals` goes to the first two.
    """

    hybrid_from: Share = 0.3
    hybrid_until: Share = 0.8
    refine_every: Count = 5

    def __call__(self, search: Search, rng: Generator) -> None:
        X = search.sample(self.n_agents, rng, "jittered")
        search.refine(X[:0])  # without a hook, fail before any work

        for tau in search.schedule(self.n_iter, self.n_agents):
            if search.max_evals is not None:
                tau *= self.hybrid_until
            elif tau >= self.hybrid_until and search.n_evals:
                search.evaluate(search.refine(search.best[None]), clip=False)
                return
            refined = tau >= self.hybrid_from and search.iteration % self.refine_every == 0
            if refined:
                X = search.refine(X)
            search.record(*search.evaluate(X, clip=False), refined=refined)
            X = self.move(X, search.best, tau, rng)

    def check_settings(self) -> None:
        super().check_settings()
        if self.hybrid_from > self.hybrid_until:
            raise ValueError("WhaleStaged.hybrid_from must not exceed hybrid_until.")
