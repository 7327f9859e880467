import pandas as pd

from similarity.charts.products import heatmap


def test_a_heatmap_cell_names_its_pair_as_text():
    names = ['5" <b>nail', "Tea"]
    chart = heatmap(pd.DataFrame([[1, 0.25], [0.25, 1]], names, names))
    assert 'title="Tea&#10;5&#34; &lt;b&gt;nail&#10;cosine 0.250">0.25<' in chart
    assert "<b>" not in chart
