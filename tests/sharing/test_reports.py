"""Each tab's report holds that tab, and no word of the texts unless asked."""

import numpy as np
import pytest

from similarity.documents.audit import audit
from similarity.documents.corpus import Corpus
from similarity.documents.duplicates import near_duplicates
from similarity.documents.neighbours import all_neighbours, rank
from similarity.documents.themes import ThemeFinder
from similarity.documents.words import WordSpace
from similarity.geometry import Scene
from similarity.sharing.documents import contents, open_tab, report
from similarity.sharing.report import of_geometry
from similarity.sharing.snapshot import Snapshot
from similarity.vectors import METRICS
from tests.helpers import readable

TEXTS = {
    "Alpha": "oolong tea pot",
    "Beta for ann@example.com": "oolong tea pot",
    "Gamma": "spade fork pot",
    "Delta": "spade fork rake",
}


def snapshot(tab, with_words):
    space = WordSpace(Corpus.of(list(TEXTS), list(TEXTS.values())))
    query, other = map(space.document, list(TEXTS)[:2])
    ranked = {metric: rank(space, query, metric) for metric in METRICS}
    held = {
        "why": lambda: open_tab.why(ranked, query, other, with_words),
        "themes": lambda: open_tab.themes(ThemeFinder(space).themes(2).summary(), with_words),
        "duplicates": lambda: open_tab.duplicates(near_duplicates(space), 0.9),
        "length": lambda: open_tab.length_bias(ranked, query, 2),
        "audit": lambda: open_tab.audit(audit(space, 2), 2),
        "compare": lambda: open_tab.OpenTab("compare"),
    }[tab]()
    lists = {metric: all_neighbours(space, metric) for metric in METRICS}
    return contents.of_documents(space, lists, "Alpha", "cosine", False, tab=held)


@pytest.mark.parametrize(
    ("tab", "shows"),
    [
        ("why", "Document 1 and Document 2: cosine 1.0000"),
        ("themes", "Theme 2"),
        ("duplicates", "2 documents in 1 group"),
        ("length", "distance from Document 1"),
        ("audit", "Biggest hubs"),
        ("compare", "The two lists share 2 of 3"),
    ],
)
def test_the_open_tab_is_reported_without_words_addresses_or_numbered_titles(tab, shows):
    made = snapshot(tab, with_words=False)
    stored = readable(made.to_bytes()).lower()
    assert "alpha" in stored and "oolong" not in stored and "ann@" not in stored
    numbered = contents.numbered(made).to_bytes()
    assert not any(title in readable(numbered) for title in TEXTS)
    assert (
        shows in report.of_tab(Snapshot.from_bytes(numbered), tab, "Document 1", "cosine").decode()
    )


@pytest.mark.parametrize("tab", open_tab.QUOTING)
def test_words_are_quoted_if_asked(tab):
    assert b"oolong" in report.of_tab(snapshot(tab, True), tab, "Alpha", "cosine").lower()


def test_a_report_of_vectors_names_and_places_each():
    page = of_geometry(Scene(np.array([[3.0, 4], [1, 0]]), ("<b>Tea", "B"))).decode()
    assert "A: &lt;b&gt;Tea (3, 4); B (1, 0)" in page
