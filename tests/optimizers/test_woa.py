from math import cos, exp, pi

import numpy as np
import pytest

from swarmkmeans import minimize


def test_woa_follows_its_equations(sheet):
    N, T, D = sheet.N, sheet.T, sheet.D
    z = sheet.uniform()
    for t in range(1, T + 1):
        z = [sheet.clip(agent) for agent in z]
        for agent in z:
            sheet.f(agent)
        a, b, u = 2 - 2 * t / T, sheet.b, sheet.rng.random((4, N))
        for i in range(N):
            A, C, p, l = 2 * a * u[0, i] - a, 2 * u[1, i], u[2, i], 1 - (2 + t / T) * u[3, i]
            if p >= 0.5:
                z[i] = b + abs(b - z[i]) * exp(l) * cos(2 * pi * l)
            elif abs(A) < 1:
                z[i] = b - A * abs(C * b - z[i])
            else:
                for d in range(D):
                    guide = z[int(N * sheet.rng.random())][d]
                    z[i][d] = guide - A * abs(C * guide - z[i][d])
    sheet.matches("woa")


def jittered(sheet):
    c = sheet.lb + (sheet.ub - sheet.lb) * sheet.rng.random(sheet.D)
    return [c * (1 + 0.1 * sheet.rng.standard_normal(sheet.D)) for _ in range(sheet.N)]


def article_iteration(sheet, z, a, prose=False, spiral_from=0.5):
    for agent in z:
        sheet.f(agent)
    b, u = sheet.b, sheet.rng.random((5, sheet.N))
    for i in range(sheet.N):
        A, C, p, l = 2 * a * u[0, i] - a, 2 * u[1, i], u[2, i], 2 * u[3, i] - 1
        if p >= spiral_from:
            z[i] = b + abs(b - z[i]) * exp(l if prose else 0.5) * cos(2 * pi * l)
        else:
            guide = b if abs(A) < 1 else z[int(sheet.N * u[4, i])]
            z[i] = guide - A * abs(C * guide - z[i])


@pytest.mark.parametrize(
    "options", [{}, {"spiral": "prose"}, {"spiral_chance": 0}, {"a_start": 1, "a_end": 1}], ids=str
)
def test_article_woa_follows_its_equations(sheet, options):
    z = jittered(sheet)
    for t in range(1, sheet.T + 1):
        a = 1 if "a_end" in options else 2 - 2 * t / sheet.T
        article_iteration(
            sheet, z, a, "spiral" in options, 1 if "spiral_chance" in options else 0.5
        )
    sheet.matches("woa-article", **options)


def test_staged_woa_refines_every_fifth_middle_iteration_and_then_the_best(sheet):
    sheet.T = 20
    z = jittered(sheet)
    for t in range(1, 16):
        if t in (10, 15):  # 0.3T <= t < 0.8T, and t mod 5 = 0
            z = [0.9 * agent for agent in z]
        article_iteration(sheet, z, 2 - 2 * t / 20)
    sheet.f(0.9 * sheet.b)
    result = sheet.matches("woa-staged", refine=lambda x, max_cost: (0.9 * x, 3))
    assert result.refine_cost == 3 * (2 * sheet.N + 1)
    assert result.n_evals == len(sheet.seen) + result.refine_cost


@pytest.mark.parametrize("budget", [31, 200, 333, 1000])
def test_staged_woa_never_refines_past_the_budget(budget):
    def costly(x, max_cost):
        return x / 2, min(17, max_cost)

    result = minimize(lambda X: X[:, 0] ** 2, [(1, 2)], "woa-staged", budget, 0, refine=costly)
    assert result.n_evals == budget


def test_staged_woa_asks_for_a_refine_hook_before_any_work():
    with pytest.raises(ValueError, match="`refine` function"):
        minimize(lambda X: pytest.fail("evaluated"), [(0, 1)], "woa-staged")


def test_article_woa_leaves_the_box():
    result = minimize(lambda X: abs(X[:, 0] - 3), [(1, 2)], "woa-article", random_state=0)
    np.testing.assert_allclose(result.x, [3], atol=0.01)
