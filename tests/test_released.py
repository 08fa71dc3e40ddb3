"""What the first release predicted, later ones predict."""

import numpy as np
import pytest
from released_answers import SCHEMES, answers
from support import SAMPLES


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_scheme_keeps_its_string_and_its_answers(scheme):
    found = answers(scheme)
    with np.load(SAMPLES / "released" / "answers.npz") as released:
        assert found.pop(scheme) == released[scheme]
        for name, probabilities in found.items():
            # Java's exp and log may differ in the last bit between processors.
            np.testing.assert_allclose(probabilities, released[name], rtol=1e-12, err_msg=name)
