"""The Share dialog for documents."""

import streamlit as st

from similarity.sharing import report
from similarity.sharing.documents import contents
from similarity.sharing.snapshot import Snapshot
from similarity.tables import listed
from similarity.ui.documents.search import Search, Tables
from similarity.ui.widgets import share, text
from similarity.vectors import METRICS


def show(search: Search) -> None:
    space, title = search.data.space, search.query.title
    if search.query.row is None:
        st.info("A pasted text is never shared. Clear it to share the view of a document.")
        return
    hide_titles = False

    def snapshot(lists: Tables, with_text: bool = False, with_ids: bool = False) -> Snapshot:
        made = contents.of_documents(space, lists, title, search.metric, with_text, with_ids)
        return contents.numbered(made) if hide_titles else made

    if search.view.uploaded:
        st.write(
            f"A link shows the titles and lengths of all {len(space.titles):,} documents, and each "
            f"one's {search.top} nearest."
        )
        origin = search.data.corpus.source_of_titles()
        st.write(text.literal(f"The titles are {origin}: {listed(space.titles, 3)}."))
        hide_titles = st.checkbox(
            "Number the documents instead", key="numbered", persist_state="session"
        )
        with_text = st.checkbox("Share the texts too")
        with_ids = bool(space.ids) and st.checkbox("Share the identifiers too")
        share.publish(
            search.page,
            lambda: snapshot({m: search.everyone(m) for m in METRICS}, with_text, with_ids),
            {},
        )
    else:
        share.by_address(search.page)
    own = {metric: table.assign(query=title) for metric, table in search.tables.items()}
    one = snapshot(own)
    share.report(search.page, lambda: report.of_documents(one, one.about["document"]))
