"""Trained classifiers in the JVM."""

import numpy as np
from support import ARFF

import wekarp
from wekarp.jvm.calls import java
from wekarp.jvm.model import JavaModel


def test_a_file_that_weka_reads_while_parsing_is_read_again_once_it_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = wekarp.load(ARFF / "vote.arff").table.instances()
    scheme, chosen = "CostSensitiveClassifier -C costs.txt -M -W ZeroR", []
    for matrix in "0 100\n1 0", "0 1\n1000 0":
        (tmp_path / "costs.txt").write_text(f"2 2\n{matrix}\n")
        chosen.append(JavaModel.fit(scheme, rows).distributions(rows, False)[0].argmax())
    assert chosen == [0, 1]


def test_a_numeric_class_gives_one_column_with_nan_for_no_prediction():
    text = "@relation r\n@attribute x real\n@attribute y real\n@data\n1,-2\n2,2\n9,50\n"
    rows = java("weka.core.Instances")(java("java.io.StringReader")(text))
    rows.setClassIndex(1)
    scheme = 'weka.classifiers.meta.FilteredClassifier -F "RemoveWithValues -C 1 -S 5 -V" -W ZeroR'
    found = JavaModel.fit(scheme, rows).distributions(rows, False)
    np.testing.assert_array_equal(found, [[0], [0], [np.nan]])
