import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmkmeans.files.samples import load_samples
from swarmkmeans.study import uci

N = 60


def weather(seed=0):
    centres = np.tile([[10, 10], [20, 10], [15, 20]], (N // 3, 1))
    values = centres + np.random.default_rng(seed).normal(0, 0.7, (N, 2))
    return pd.DataFrame(values.round(1), columns=["temp", "rain"])


def set_aside(frame, **options):
    return np.flatnonzero(~load_samples(frame, **options).usable).tolist()


@pytest.mark.parametrize(
    "values",
    [[-999], [215], [-32768] * 3, [9.96921e36] * 2, [997, 998, 999], [-50] * 4, [9e3, 2.1e4, 15e3]],
)
def test_codes_fill_values_and_slips_are_set_aside_and_named(values):
    frame, rows = weather(), list(range(5, 5 + len(values)))
    frame.loc[rows, "temp"] = values
    assert set_aside(frame) == rows
    assert all(f"temp = {x:.12g} (row" in load_samples(frame).notes()[-1] for x in values)
    assert set_aside(frame, keep_far_rows=True) == []


@settings(max_examples=25)
@given(st.integers(0, 99), st.integers(0, N - 1), st.floats(-6, 6), st.sampled_from([-1, 1]))
def test_one_far_row_is_found_in_any_unit_and_on_either_side(seed, row, exponent, side):
    frame = weather(seed)
    frame.loc[row, "rain"] = 15 + side * 123.4
    assert set_aside((frame + 0.05) * 10**exponent, columns="temp,rain") == [row]


def test_a_code_in_many_rows_becomes_a_gap_in_every_column():
    frame = weather().assign(load=np.linspace(600, 2000, N).round(1) + 0.05)
    frame.loc[:19, "temp"] = frame.loc[30:32, "load"] = -200
    data = load_samples(frame, keep_gaps=True)
    np.testing.assert_array_equal(np.isnan(data.X), frame == -200)
    assert "Took -200 for a missing value in temp (20), load (3)." in data.notes()[2]


def test_a_long_code_is_a_gap_even_in_half_the_rows():
    frame = weather()
    frame.loc[:28, "temp"] = 9999
    np.testing.assert_array_equal(np.isnan(load_samples(frame, keep_gaps=True).X), frame == 9999)


def test_minus_999_among_incomes_is_a_code_though_it_is_near():
    incomes = np.random.default_rng(0).lognormal(10, 1, N)
    incomes[7] = -999
    assert set_aside(weather().assign(income=incomes)) == [7]


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.lognormal(10, 1.5, 300),
        lambda rng: 1e4 * (1 + rng.pareto(1.5, 300)),
        lambda rng: rng.lognormal(3, 1, 300) * (rng.random(300) < 0.15),
        lambda rng: rng.choice([9, 29, 999], 300, p=[0.5, 0.3, 0.2]),
        lambda rng: rng.random(300) < 0.01,
    ],
)
def test_honest_heavy_tails_rarely_lose_a_row(draw):
    tables = [pd.DataFrame({"spend": draw(np.random.default_rng(seed))}) for seed in range(20)]
    assert sum(bool(set_aside(table, columns="spend")) for table in tables) <= 1


@pytest.mark.parametrize(
    "small",
    [
        {"temp": [200.1, 201.3, 199.2], "rain": [10, 11, 12]},
        {"temp": [310, 420, 365, 500, 455], "rain": [10, 20, 15, 12, 18]},
        {"temp": [500] * 4, "rain": [40.5, 41, 42.5, 39]},
    ],
)
def test_a_real_small_cluster_stays(small):
    assert set_aside(pd.concat([weather(), pd.DataFrame(small)])) == []


def test_the_usual_data_sets_lose_no_row():
    assert not any(set_aside(uci.load_uci(name).X) for name in uci.NAMES)


def saved(tmp_path, frame, extra):
    """The frame as a file with named rows, and with `extra` rows by their place."""
    rows = [[f"R{i}", *row] for i, row in enumerate(frame.to_numpy())]
    for place, row in extra.items():
        rows.insert(place, row)
    pd.DataFrame(rows, columns=["name", *frame]).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


SKEWED = pd.DataFrame(np.random.default_rng(0).lognormal(3, 1.5, (N, 2)), columns=["a", "b"])


@pytest.mark.parametrize(
    "extra",
    [
        {0: ["Total", *SKEWED.sum().round()]},
        {25: ["World", *SKEWED.sum()]},
        {0: ["Mean", *SKEWED.mean().round(1)], 1: ["SD", *SKEWED.std().round(1)]},
        {N: ["SD", *SKEWED.std().round(1)]},
        {30: ["North total", *SKEWED[:30].sum()], 61: ["South total", *SKEWED[30:].sum()]},
        {
            30: ["小计", *SKEWED[:30].sum()],
            61: ["小计", *SKEWED[30:].sum()],
            62: ["合计", *SKEWED.sum()],
        },
    ],
)
def test_totals_and_statistics_get_no_cluster_wherever_they_stand(tmp_path, extra):
    assert set_aside(saved(tmp_path, SKEWED, extra)) == list(extra)


@pytest.mark.parametrize("extra", [{N: ["SD", 14, 21]}, {N: ["Max", 10, 9]}, {9: ["Total", 20, 9]}])
def test_a_row_that_is_only_named_like_a_statistic_stays(tmp_path, extra):
    assert set_aside(saved(tmp_path, weather(), extra)) == []


@pytest.mark.parametrize("sizes", [(16, 8), (50, 10), (285, 15)])
def test_the_gap_between_two_clusters_does_not_hide_a_far_row(sizes):
    values = np.repeat([10, 20], sizes) + np.random.default_rng(0).normal(0, 0.7, sum(sizes))
    assert set_aside(np.append(values, 85)) == [sum(sizes)]
