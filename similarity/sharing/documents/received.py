"""A snapshot of documents as lists and sentences again, for a recipient's page or a report."""

import pandas as pd

from similarity.documents.lengths import LengthView
from similarity.documents.space import excerpt
from similarity.documents.words import Weighting
from similarity.sharing.snapshot import Snapshot
from similarity.vectors import METRICS, Metric


def neighbours_in(snapshot: Snapshot, title: str) -> tuple[dict[Metric, pd.DataFrame], LengthView]:
    """One document's two lists, and their lengths."""
    documents = snapshot.tables["documents"]
    tables = {
        m: snapshot.tables[m].loc[lambda t: t["query"] == title].drop(columns="query")
        for m in METRICS
    }
    words = int(documents.words[documents.title == title].iloc[0])
    return tables, LengthView.of(documents.words.to_numpy(), tables, words)


def with_shared_details(snapshot: Snapshot, table: pd.DataFrame) -> pd.DataFrame:
    """A list with each document's `id` and `excerpt`, where the sender shared those."""
    documents = snapshot.tables["documents"].set_index("title").loc[table.title]
    if "id" in documents:
        table = table.assign(id=documents.id.to_numpy())
    if "text" in documents:
        table = table.assign(excerpt=list(map(excerpt, documents.index, documents.text)))
    return table


def settings_in(snapshot: Snapshot) -> str:
    """The settings behind a snapshot, in words."""
    about = snapshot.about
    if "model" in about:
        return f"Matched by meaning, with the model {about['model']}."
    return Weighting(**about["weighting"]).in_words()
