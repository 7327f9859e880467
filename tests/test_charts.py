import re
from types import SimpleNamespace

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from similarity.charts.products import heatmap, ranking, ticks


@given(st.floats(1e-30, 1))
def test_ticks_just_reach_the_highest_value(highest):
    steps = ticks(highest)
    assert steps[0] == 0 and 3 <= len(steps) <= 7
    assert steps[-2] <= highest <= steps[-1] * (1 + 1e-12)


def test_bars_and_dots_lie_on_the_axis():
    pairs = [SimpleNamespace(score=s, cosine=c, shared=9) for s, c in [(0.2, 0.38), (0.1, 0.1)]]
    chart = ranking(pairs, ["Tea", "Tea (2)"])
    assert re.findall(r'"bar" style="width: (.*?)%', chart) == ["50.0", "25.0"]
    assert re.findall(r'"dot" style="left: (.*?)%', chart) == ["95.0", "25.0"]
    assert '<span style="left: 100.0%">0.4</span>' in chart


def test_a_heatmap_cell_names_its_pair_as_text():
    names = ['5" <b>nail', "Tea"]
    chart = heatmap(pd.DataFrame([[1, 0.25], [0.25, 1]], names, names))
    assert 'title="Tea&#10;5&#34; &lt;b&gt;nail&#10;cosine 0.250">0.25<' in chart
    assert "<b>" not in chart
