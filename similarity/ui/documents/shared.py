"""Sharing documents' neighbours: the owner's dialog, and what the recipient sees."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from similarity.sharing import contents, report
from similarity.sharing.snapshot import Snapshot
from similarity.tables import listed
from similarity.ui import links, share, stored, text, widgets, work
from similarity.ui.documents import nearest
from similarity.ui.documents.controls import Bench, metric_toggle
from similarity.ui.links import Link
from similarity.ui.options import Options
from similarity.vectors import METRICS


def dialog(bench: Bench) -> None:
    space, title = bench.data.space, bench.query.title
    if bench.query.row is None:
        st.info("A pasted text is never shared. Clear it to share the view of a document.")
        return
    hide_titles = False

    def snapshot(lists: nearest.Tables, with_text: bool) -> Snapshot:
        made = contents.of_documents(space, lists, title, bench.metric, with_text)
        return contents.numbered(made) if hide_titles else made

    if bench.data.uploaded:
        st.write(
            f"A link shows the titles and lengths of all {len(space.titles):,} documents, and each "
            f"one's {bench.top} nearest under both metrics."
        )
        st.write(text.literal(f"The titles are {bench.data.titles}: {listed(space.titles, 3)}."))
        hide_titles = st.checkbox("Number the documents instead")
        with_text = st.checkbox("Share the texts too")
        share.publish(
            bench.link, lambda: snapshot({m: bench.everyone(m) for m in METRICS}, with_text), {}
        )
    else:
        share.address(bench.link)
    own = {metric: table.assign(query=title) for metric, table in bench.tables.items()}
    one = snapshot(own, with_text=False)
    share.report(bench.link, lambda: report.of_documents(one, one.about["document"]))


def view(link: Link, corner: DeltaGenerator) -> None:
    snapshot = stored.snapshot(link, "documents")
    about, documents = snapshot.about, snapshot.tables["documents"]
    options = work.remember(
        "shared titles", link.text("share"), lambda: Options(documents.title.tolist())
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width="stretch", key="document"):
            title = options.pick(
                "Document", **link.bind(links.choice("document", options.labels, about["document"]))
            )
        metric = metric_toggle(link, about["metric"])
    st.caption(contents.settings_in(snapshot))
    tables, lengths = contents.neighbours_in(snapshot, title)
    if tables["cosine"].empty:
        st.info("This document has no word in common with any other.")
        return
    share.button(corner, lambda: share.as_it_is(link, lambda: report.of_documents(snapshot, title)))
    labels = {"nearest": "Nearest", "compare": "Compare"} | (
        {"text": "Text"} if "text" in documents else {}
    )
    name, tab = widgets.tabs(link, labels)
    with tab:
        if name == "nearest":
            nearest.neighbours(
                tables, metric, lengths, stored.while_live(link, lambda: tables[metric])
            )
            widgets.download(
                "Every document's list",
                "all-neighbours.csv",
                stored.while_live(link, lambda: snapshot.tables[metric]),
            )
        elif name == "compare":
            nearest.side_by_side(tables)
        else:
            st.text(documents.text[documents.title == title].iloc[0])
