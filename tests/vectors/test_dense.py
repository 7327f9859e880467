"""What float32 alone would get wrong. The contract that all paths share is in test_paths.py."""

import numpy as np
import pytest

from similarity import top_k
from similarity.vectors import METRICS, dense

RANDOM = np.random.default_rng(0)
CASES = {
    "closer than float32 can tell": 1 + RANDOM.normal(size=(150, 64)) * 1e-4,
    "one far outlier": np.vstack([RANDOM.normal(size=(150, 64)), np.full((1, 64), 1e9)]),
    "many equal rows": RANDOM.normal(size=(5, 64))[RANDOM.integers(5, size=150)],
    "many ties": RANDOM.choice([-1.0, 1.0], size=(400, 8)),
}


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("case", CASES)
def test_the_dense_path_equals_the_sparse_one(case, metric, monkeypatch):
    monkeypatch.setattr(dense, "BLOCK", 5000)
    with monkeypatch.context() as patch:
        patch.setattr("similarity.vectors.index.jobs", None)  # so only the dense path can answer
        found = top_k(CASES[case], 3, metric)
    monkeypatch.setattr(dense, "WORTH_IT", np.inf)
    expected = top_k(CASES[case], 3, metric)
    assert found.indices.tolist() == expected.indices.tolist()
    assert found.scores == pytest.approx(expected.scores, rel=1e-11)
