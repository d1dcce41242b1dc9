"""From 20,000 rows on, columns are read and written in threads."""

import numpy as np
import pandas as pd
import pytest

from swarmkmeans.files.samples import load_samples
from swarmkmeans.files.spreadsheet import write_csv


@pytest.fixture
def long():
    values = np.random.default_rng(0).integers(10_000, size=(25_000, 6)) / 100
    return pd.DataFrame(values, columns=list("abcdef"))


def test_every_value_keeps_its_row_and_column_around_a_row_that_is_left_out(long, tmp_path):
    long.loc[4100, "c"] = np.nan
    long.to_csv(tmp_path / "long.csv", sep=";", decimal=",", index=False)

    np.testing.assert_array_equal(load_samples(tmp_path / "long.csv").X, long.dropna())


def test_of_several_bad_cells_that_of_the_first_column_is_named(long, tmp_path):
    cells = long.astype(str)
    cells.loc[24_000, "b"] = cells.loc[500, "c"] = "broken"
    cells.to_csv(tmp_path / "long.csv", index=False)

    with pytest.raises(ValueError, match="row 24002, column 'b'"):
        load_samples(tmp_path / "long.csv")


def test_a_formula_far_down_stays_text(long, tmp_path):
    cells = long.astype(str)
    cells.loc[24_000, "e"] = "=1+1"

    write_csv(tmp_path / "long.csv", cells)

    cells.loc[24_000, "e"] = "'=1+1"
    assert (
        pd.read_csv(tmp_path / "long.csv", dtype=str).to_numpy().tolist()
        == cells.to_numpy().tolist()
    )
