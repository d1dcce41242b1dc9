import numpy as np
import pytest


def swarming(z, v, i, neighbours):
    S = sum(z[i] - z[j] for j in neighbours)
    A = np.mean([v[j] for j in neighbours], axis=0)
    C = np.mean([z[j] for j in neighbours], axis=0) - z[i]
    return S, A, C


def test_dragonfly_follows_its_equations(sheet):
    sheet.N, sheet.T = 12, 20  # enough for all three branches and a near enemy
    N, T, D, W = sheet.N, sheet.T, sheet.D, sheet.ub - sheet.lb
    z, v = sheet.uniform(), sheet.uniform()
    enemy, f_enemy = None, -np.inf
    for tau in np.arange(1, T + 1) / T:
        r, w, m = W * (1 / 4 + 2 * tau), 0.9 - 0.5 * tau, max(0, 0.1 - 0.2 * tau)
        u = sheet.rng.random(4)
        U, L = (sheet.rng.random((3, N, D)), sheet.levy(N, D)) if m else (None, None)
        (s, a, c), f, e = 2 * u[:3] * m, 2 * u[3], m
        for agent in z:
            value = sheet.f(agent)
            if value > f_enemy and all(agent > sheet.lb) and all(agent < sheet.ub):
                enemy, f_enemy = agent, value
        for i in range(N):
            near = [j for j in range(N) if all(abs(z[j] - z[i]) <= r) and all(z[j] != z[i])]
            S, A, C = swarming(z, v, i, near) if len(near) >= 2 else (0, v[i], 0)
            E = enemy + z[i] if all(abs(enemy - z[i]) <= r) else 0
            if all(abs(sheet.b - z[i]) <= r):
                v[i] = s * S + a * A + c * C + f * (sheet.b - z[i]) + e * E + w * v[i]
            elif len(near) >= 2:
                v[i] = w * v[i] + U[1, i] * A + U[2, i] * C + U[0, i] * S
            else:
                z[i], v[i] = z[i] + 0.01 * L[i] * z[i], np.zeros(D)
            v[i] = np.clip(v[i], -W / 10, W / 10)
            z[i] = sheet.clip(z[i] + v[i])
    sheet.matches("dragonfly")


@pytest.mark.parametrize(
    "options", [{}, {"radius": 0.4}, {"levy_scale": 1.0}, {"enemy": 0.1}], ids=str
)
def test_article_dragonfly_follows_its_equations(sheet, options):
    N, T, D = sheet.N, sheet.T, sheet.D
    z, v = sheet.uniform(), [np.zeros(D)] * N
    values, shares = [sheet.f(agent) for agent in z], []
    for tau in np.arange(1, T + 1) / T:
        food, enemy = z[np.argmin(values)], z[np.argmax(values)]
        w, s, c, f = 0.9 - 0.5 * tau, 0.1 - 0.09 * tau, 0.7 - 0.5 * tau, 1 - 0.9 * tau
        e = options.get("enemy", 1) * (1 - 0.99 * tau)
        r = options.get("radius", 1) * (sheet.ub[0] - sheet.lb[0]) * (1 - tau)
        L = sheet.levy(N, D)
        shares.append(0)
        for i in range(N):
            if near := [j for j in range(N) if 0 < np.linalg.norm(z[j] - z[i]) < r]:
                S, A, C = swarming(z, v, i, near)
                v[i] = s * S + s * A + c * C + f * (food - z[i]) + e * (enemy + z[i]) + w * v[i]
                shares[-1] += 1 / N
            else:
                v[i] = options.get("levy_scale", 0.01) * L[i] * z[i]
            z[i] = sheet.clip(z[i] + v[i])
            values[i] = sheet.f(z[i])
    result = sheet.matches("dragonfly-article", **options)
    np.testing.assert_allclose(result.diagnostics["with_neighbours"], shares)
