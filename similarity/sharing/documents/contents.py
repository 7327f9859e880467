"""What goes into a snapshot of documents. Only the fields named here can reach a recipient."""

import pandas as pd

from similarity.documents.space import Space
from similarity.sharing import contacts
from similarity.sharing.documents.open_tab import OpenTab
from similarity.sharing.snapshot import Snapshot
from similarity.vectors import METRICS, Metric


def of_documents(
    space: Space,
    lists: dict[Metric, pd.DataFrame],
    title: str,
    metric: Metric,
    with_text: bool,
    with_ids: bool = False,
    tab: OpenTab | None = None,
) -> Snapshot:
    """A title or an identifier that holds contact details is withheld."""
    tab = tab or OpenTab()
    documents = pd.DataFrame({"title": space.titles, "words": space.words})
    if with_text:
        documents["text"] = space.texts
    if with_ids and space.ids:
        documents["id"] = pd.Series(space.ids).mask(contacts.found_in(space.ids), "")
    about = {"document": title, "metric": metric, **space.method()}
    about |= {"tab": tab.name, "open_tab": tab.about, "numbered": False}
    neighbours = {
        str(m): lists[m][["query", "rank", "title", "distance", "words"]] for m in METRICS
    }
    snapshot = Snapshot("documents", about, {"documents": documents, **neighbours, **tab.tables})
    withheld = _numbers(documents) + " (title withheld)"
    return _retitled(snapshot, documents.title.mask(contacts.found_in(space.titles), withheld))


def numbered(snapshot: Snapshot) -> Snapshot:
    """A documents snapshot with numbers in place of its titles."""
    plain = _retitled(snapshot, _numbers(snapshot.tables["documents"]))
    return Snapshot("documents", plain.about | {"numbered": True}, plain.tables)


def _numbers(documents: pd.DataFrame) -> "pd.Series[str]":
    return pd.Series([f"Document {n + 1}" for n in range(len(documents))], dtype="str")


def _retitled(snapshot: Snapshot, titles: "pd.Series[str]") -> Snapshot:
    new = titles.set_axis(snapshot.tables["documents"].title)
    tables = {
        name: table.assign(**{c: table[c].map(new) for c in ("query", "title") if c in table})
        for name, table in snapshot.tables.items()
    }
    about = snapshot.about | {"document": new[snapshot.about["document"]]}
    return Snapshot("documents", about, tables)
