from itertools import product

import pandas as pd

from swarmkmeans.study.summaries import widen


def test_widening_keeps_each_value_with_its_labels_and_the_order_of_appearance():
    keys = [(*data, part, m) for part, data, m in product("zy", ["wr", "wz", "dr"], "qp")]
    table = pd.DataFrame({"v": ["".join(key) for key in keys]}, pd.MultiIndex.from_tuples(keys))

    wide = widen(table)

    assert wide.columns.tolist() == [("v", "q"), ("v", "p")]
    assert wide["v", "p"].tolist() == ["wrzp", "wzzp", "drzp", "wryp", "wzyp", "dryp"]
    assert ["".join(row) + "p" for row in wide.index] == wide["v", "p"].tolist()
