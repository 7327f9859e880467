"""One product's list, and the evidence for a pair in it. A snapshot shows the same."""

from collections import Counter
from typing import Any
from unicodedata import east_asian_width

import pandas as pd
import streamlit as st

from similarity.charts import products as charts
from similarity.purchases.answers import evidence
from similarity.purchases.settings import Scoring
from similarity.ui.state.page import Page
from similarity.ui.state.views import RecommenderView
from similarity.ui.widgets import results
from similarity.ui.widgets.results import number


def columns(by: str) -> dict[str, Any]:
    return {
        "score": number("Score", "%.4f"),
        "cosine": number("Cosine", "%.4f"),
        "shared": number(f"Shared {by}s"),
    }


def show(page: Page[RecommenderView], pairs: pd.DataFrame, scoring: Scoring) -> tuple[Any, Any]:
    """Returns the selected pair, and the card that explains it."""
    rows: list[Any] = list(pairs.itertuples())
    ids, first = pairs.similar_id.tolist(), rows[0]
    place = ids.index(page.choice("pair", ids, ids[0]))
    if first.borrowed_from:
        st.text(
            f"This product has no sales, so its list is borrowed from {first.borrowed_from}, "
            "which is described most like it."
        )
    uses = Counter([first.product, *(pair.similar for pair in rows)])
    names = [f"{p.similar} ({p.similar_id})" if uses[p.similar] > 1 else p.similar for p in rows]
    shown = pairs.assign(similar=names, why=[evidence.in_short(pair) for pair in rows])
    code = {"similar_id": "Code"} if any(p.similar_id != p.similar for p in rows) else {}

    def selected() -> None:
        # Streamlit also calls this at other clicks, with the row that it was given.
        if (ticked := st.session_state["pairs"].selection.rows) not in ([], [place]):
            page.change(pair=ids[ticked[0]] if ticked[0] else None)

    st.session_state["pairs"] = {"selection": {"rows": [place]}}
    results.table(
        shown,
        {
            "rank": results.RANK,
            "similar": st.column_config.Column("Product", width=_width(names)),
            **code,
            **columns(str(first.by)),
            "why": f"Of this product's {first.by}s",
        },
        key="pairs",
        on_select=selected,
        selection_mode="single-row-required",
    )
    chart, why = st.columns(2, gap="medium")
    chart.html(charts.ranking(rows, names))
    pair, card = rows[place], why.container(border=True, key="why")
    with card:
        _why(pair, scoring)
    return pair, card


def offers(table: pd.DataFrame, because: str, name: str) -> None:
    """For a basket or a customer."""
    if table.empty:
        st.info("Nothing else that passes the filters was bought with these products.")
        return
    code = {"product_id": "Code"} if (table.product_id != table["product"]).any() else {}
    score = number("Score", "%.4f", help="The sum of its scores in these products' lists.")
    results.table(
        table,
        {
            "rank": results.RANK,
            "product": "Product",
            **code,
            "score": score,
            "because": because,
        },
    )
    results.download("This list", name, lambda: table)


def _width(names: list[str]) -> int:
    """In pixels. Left to itself, a table may keep the width that suited an earlier list."""
    longest = max(sum(1 + (east_asian_width(c) == "W") for c in name[:50]) for name in names)
    return 20 + 8 * longest


def _why(pair: Any, scoring: Scoring) -> None:
    st.write("**Why this pair**")
    st.text(evidence.sentence(pair))
    st.caption(
        f"The true rate is likely between {pair.rate_low:.1%} and {pair.rate_high:.1%} "
        "(95% interval). "
        f"Distinct buyers: {pair.buyers:,}; "
        f"the largest supplies {pair.top_buyer_share:.0%} of the overlap."
    )
    if pair.caution:
        st.warning(f"This pair rests on {pair.caution}.".replace("on mostly", "mostly on"))
    counts = evidence.two_by_two(pair).rename_axis(f"{pair.by.capitalize()}s")
    st.dataframe(counts, column_config={name: number(name) for name in counts.columns})
    st.code("\n".join(evidence.derivation(pair, scoring)), language=None, wrap_lines=True)
