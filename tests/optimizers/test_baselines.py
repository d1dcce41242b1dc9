import numpy as np


def test_pso_follows_its_equations(sheet):
    N, T, D, limit = sheet.N, sheet.T, sheet.D, 0.2 * (sheet.ub - sheet.lb)
    z, v = sheet.uniform(), [np.zeros(D)] * N
    own = [(sheet.f(agent), agent) for agent in z]
    for t in range(1, T + 1):
        w, b, U = 0.9 - 0.5 * t / T, sheet.b, sheet.rng.random((2, N, D))
        for i in range(N):
            v[i] = w * v[i] + 2 * U[0, i] * (own[i][1] - z[i]) + 2 * U[1, i] * (b - z[i])
            v[i] = np.clip(v[i], -limit, limit)
            z[i] = sheet.clip(z[i] + v[i])
            if (value := sheet.f(z[i])) < own[i][0]:
                own[i] = value, z[i]
    sheet.matches("pso")


def test_ga_follows_its_equations(sheet):
    N, D = sheet.N, sheet.D
    z = sheet.uniform()
    for agent in z:
        sheet.f(agent)
    for _ in range(sheet.T):
        u, U = sheet.rng.random((5, N - 1)), sheet.rng.random((2, N - 1, D))
        generation = [min(z, key=sheet.objective)]
        for i in range(N - 1):
            drawn = [z[int(N * share)] for share in u[:4, i]]
            p1, p2 = min(drawn[::2], key=sheet.objective), min(drawn[1::2], key=sheet.objective)
            lam = -0.5 + 2 * U[0, i]
            child = lam * p1 + (1 - lam) * p2 if u[4, i] < 0.9 else p1.copy()
            for d in range(D):
                if U[1, i, d] < 1 / D:
                    child[d] += sheet.rng.normal(0, 0.1 * (sheet.ub[d] - sheet.lb[d]))
            generation.append(sheet.clip(child))
            sheet.f(generation[-1])
        z = generation
    sheet.matches("ga")


def test_de_follows_its_equations(sheet):
    N, D = sheet.N, sheet.D
    z = sheet.uniform()
    f = [sheet.f(agent) for agent in z]
    for _ in range(sheet.T):
        u, U, old = sheet.rng.random((4, N)), sheet.rng.random((N, D)), list(z)
        for i in range(N):
            others = old[i + 1 :] + old[:i]
            zj, zk, zl = (others.pop(int(len(others) * share)) for share in u[:3, i])
            new = old[i].copy()
            for d in range(D):
                if U[i, d] < 0.9 or d == int(D * u[3, i]):
                    new[d] = zj[d] + 0.5 * (zk[d] - zl[d])
            if (value := sheet.f(sheet.clip(new))) < f[i]:
                z[i], f[i] = sheet.clip(new), value
    sheet.matches("de")


def test_gwo_follows_its_equations(sheet):
    N, T, D = sheet.N, sheet.T, sheet.D
    z = sheet.uniform()
    for agent in z:
        sheet.f(agent)
    for t in range(1, T + 1):
        leaders = sorted(sheet.seen, key=sheet.objective)[:3]
        a, U = 2 - 2 * t / T, sheet.rng.random((2, 3, N, D))
        for i in range(N):
            y = [
                l - (2 * a * U[0, k, i] - a) * abs(2 * U[1, k, i] * l - z[i])
                for k, l in enumerate(leaders)
            ]
            z[i] = sheet.clip(np.mean(y, axis=0))
            sheet.f(z[i])
    sheet.matches("gwo")


def test_random_search_draws_uniformly(sheet):
    for _ in range(sheet.T):
        for agent in sheet.uniform():
            sheet.f(agent)
    sheet.matches("random")
