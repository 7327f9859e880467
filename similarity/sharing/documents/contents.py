"""What goes into a snapshot of documents. Only the fields named here can reach a recipient."""

import pandas as pd

from similarity.documents.lengths import LengthView
from similarity.documents.space import Space, excerpt
from similarity.documents.words import Weighting
from similarity.sharing.snapshot import Snapshot
from similarity.vectors import METRICS, Metric


def of_documents(
    space: Space,
    lists: dict[Metric, pd.DataFrame],
    title: str,
    metric: Metric,
    with_text: bool,
    with_ids: bool = False,
) -> Snapshot:
    documents = pd.DataFrame({"title": space.titles, "words": space.words})
    if with_text:
        documents["text"] = space.texts
    if with_ids:
        documents["id"] = space.ids
    about = {"document": title, "metric": metric, **space.method()}
    neighbours = {
        str(m): lists[m][["query", "rank", "title", "distance", "words"]] for m in METRICS
    }
    return Snapshot("documents", about, {"documents": documents, **neighbours})


def numbered(snapshot: Snapshot) -> Snapshot:
    """A documents snapshot with numbers in place of its titles."""
    titles = snapshot.tables["documents"].title
    numbers = pd.Series([f"Document {n + 1}" for n in range(len(titles))], titles)
    tables = {
        name: table.assign(**{c: table[c].map(numbers) for c in ("query", "title") if c in table})
        for name, table in snapshot.tables.items()
    }
    about = snapshot.about | {"document": numbers[snapshot.about["document"]]}
    return Snapshot("documents", about, tables)


def neighbours_in(snapshot: Snapshot, title: str) -> tuple[dict[Metric, pd.DataFrame], LengthView]:
    """One document's two lists in a documents snapshot, and their lengths."""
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
