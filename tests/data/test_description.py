"""`Dataset.describe`, against WEKA's AttributeStats."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from support import ARFF, SAMPLES

import wekarp
from wekarp.data.dataset import as_found

CASES = SAMPLES / "arff-cases"
KINDS = ["instance_weights", "sparse", "string_attribute", "date_format", "class_first"]


@pytest.mark.parametrize("path", [ARFF / "labor.arff", *(CASES / f"{x}.arff" for x in KINDS)])
def test_the_figures_are_wekas(path):
    data = wekarp.load(path)
    for at, row in enumerate(data.describe().itertuples()):
        stats = data.table.instances().attributeStats(at)
        assert (row.missing, row.distinct) == (stats.missingCount, stats.distinctCount)
        numbers = stats.numericStats
        expected = [numbers.min, numbers.max, numbers.mean, numbers.stdDev] if numbers else np.nan
        np.testing.assert_allclose([row.min, row.max, row.mean, row.std], expected, rtol=1e-9)


def test_sparse_rows_are_described_as_dense_ones():
    X = scipy.sparse.random_array((60, 5), density=0.1, random_state=0)
    y, weights = np.arange(60) % 9 // 8, np.arange(60) % 4 + 1
    sparse, dense = (wekarp.Dataset(x, y, weights=weights).describe() for x in (X, X.toarray()))
    pd.testing.assert_frame_equal(sparse, dense)
    repeated = pd.DataFrame(X.toarray()).assign(y=y).duplicated().sum()
    assert sparse.attrs["repeated_rows"] == dense.attrs["repeated_rows"] == repeated


def test_a_file_that_learning_would_refuse_is_described(tmp_path):
    (tmp_path / "t.csv").write_text("x,same,kind\n1.5,7,a\n2.5,7,b\nlost,7,a\n1.5,7,a\n")
    found = as_found(tmp_path / "t.csv").describe()
    assert "'lost' is not a number" in found["note"]["x"]
    assert found["note"].tolist()[1:] == ["Constant.", ""]
    assert found.attrs == {"flags": "--missing 'lost'", "repeated_rows": 1}


def test_a_table_with_no_rows_is_described():
    assert set(wekarp.load(CASES / "empty_data.arff").describe()["note"]) == {"Empty."}
