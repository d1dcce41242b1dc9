from math import asin, exp, pi, sin, tan

import numpy as np
import pytest


def nrm(values):
    return values / max(abs(values))


def test_bes_follows_its_equations(sheet):
    N, D = sheet.N, sheet.D
    z = sheet.uniform()
    f = [sheet.f(agent) for agent in z]

    def attempt(i, new):
        if (value := sheet.f(sheet.clip(new))) < f[i]:
            z[i], f[i] = sheet.clip(new), value

    for _ in range(sheet.T):
        u, U = sheet.rng.random((3, N)), sheet.rng.random((2, N, D))
        mu = np.mean(z, axis=0)
        for i in range(N):
            attempt(i, sheet.b + 2 * U[0, i] * (mu - z[i]))
        mu, theta = np.mean(z, axis=0), 10 * pi * u[0]
        rho = theta + 1.5 * u[1]
        x, y = nrm(rho * np.sin(theta)), nrm(rho * np.cos(theta))
        for i in range(N):
            attempt(i, z[i] + y[i] * (z[i] - z[(i + 1) % N]) + x[i] * (z[i] - mu))
        mu, theta = np.mean(z, axis=0), 10 * pi * u[2]
        x, y = nrm(theta * np.sinh(theta)), nrm(theta * np.cosh(theta))
        for i in range(N):
            attempt(i, U[1, i] * sheet.b + x[i] * (z[i] - 2 * mu) + y[i] * (z[i] - 2 * sheet.b))
    sheet.matches("bes")


def tent_agents(sheet):
    x = [sheet.rng.random()]
    while len(x) < sheet.N * sheet.D:
        x.append(x[-1] / 0.7 if x[-1] < 0.7 else (10 / 3) * (1 - x[-1]))
    return list(sheet.lb + (sheet.ub - sheet.lb) * np.reshape(x, (sheet.N, sheet.D)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        *({switch: False} for switch in ("tent", "levy", "annealing", "refraction")),
        *({"temperature": T0} for T0 in (5.0, "auto", "variance")),
        {"temperature": 20.0, "cooling": 0.5, "levy_scale": 2.0},
    ],
    ids=str,
)
def test_article_bes_follows_its_equations(sheet, options):
    z = sheet.uniform() if "tent" in options else tent_agents(sheet)
    f = [sheet.f(agent) for agent in z]
    T0 = options.get("temperature", 1000)
    T0 = {"auto": np.std(f), "variance": np.var(f)}.get(T0, T0)
    for t in range(sheet.T):
        g, f_g = z[np.argmin(f)], min(f)
        u, L = sheet.rng.random((2, sheet.N)), options.get("levy_scale", 1) * sheet.levy(sheet.N)
        for i in range(sheet.N):
            if "refraction" in options or ("levy" not in options and u[0, i] < 0.5):
                new = z[i] + L[i] * (g - z[i])
            else:
                new = g + tan(asin(f_g / f[i] * sin(pi / 4))) * (z[i] - g)
            value = sheet.f(sheet.clip(new))
            heat = T0 * options.get("cooling", 0.95) ** t
            anneals = "annealing" not in options
            if value < f[i] or (anneals and 1 - u[1, i] < exp(-(value - f[i]) / heat)):
                z[i], f[i] = sheet.clip(new), value
    sheet.matches("bes-article", **options)
