import subprocess
import sys

import numpy as np
import pytest

from similarity import InputError, cosine, euclidean, most_similar, samples, top_k

MATRIX = samples.five_products().to_numpy()
MUG, TEAPOT, NOTEBOOK, PEN, COASTER = MATRIX


def test_the_worked_cosines():
    assert round(cosine(MUG, TEAPOT), 3) == 0.982
    assert [cosine(MUG, other) for other in (2 * MUG, NOTEBOOK, -MUG)] == [1.0, 0.0, -1.0]
    assert cosine([1, 0], [3, 4]) == 0.6


def test_the_worked_neighbours():
    assert [most_similar(MATRIX, i) for i in range(5)] == [1, 0, 3, 2, 0]
    assert top_k(MATRIX, 1, metric="euclidean").indices[0, 0] == 4


def test_a_row_is_left_out_by_identity():
    assert most_similar([[1, 0], [-1, 0]], 0) == 1
    assert most_similar([[1, 0]], 0) is None
    assert top_k([[1, 0]] * 3, 2).indices.tolist() == [[1, 2], [0, 2], [0, 1]]


def test_unfilled_places():
    found = top_k([[1, 0], [0, 1], [0, 0]], 3)
    assert (found.indices == -1).all() and not found.scores.any()
    assert top_k([[1, 0], [0, 1]], 2, "euclidean").scores.tolist() == [[2**0.5, np.inf]] * 2


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_extreme_magnitudes(scale):
    rows = np.array([[1, 0], [3, 4], [0, 1]]) * scale
    assert cosine(rows[0], rows[1]) == pytest.approx(0.6)
    assert top_k(rows, 1).scores[:, 0] == pytest.approx([0.6, 0.8, 0.8])
    assert euclidean(rows[0], rows[2]) / scale == pytest.approx(2**0.5)
    assert top_k(rows, 1, "euclidean").scores[0, 0] / scale == pytest.approx(2**0.5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cosine([1, 2], [1]), r"shapes \(2,\) and \(1,\)"),
        (lambda: euclidean([np.nan], [1]), "finite"),
        (lambda: top_k([1, 2], 1), "two dimensions"),
        (lambda: top_k([[1, np.inf]], 1), "finite"),
        (lambda: top_k([["a"]], 1), "numbers"),
        (lambda: top_k(MATRIX, 0), "1 or more"),
        (lambda: top_k(MATRIX, 1, "manhattan"), "manhattan"),
        (lambda: most_similar(MATRIX, 5), "0 to 4"),
    ],
)
def test_bad_input_says_what_was_expected(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, similarity; print(*{m.partition('.')[0] for m in sys.modules})"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "similarity" in loaded
    assert not loaded & {"streamlit", "plotly", "altair", "matplotlib", "numba", "sklearn"}
