"""The Share dialog for recommendations."""

from functools import partial

import streamlit as st

from similarity.errors import InputError
from similarity.sharing import heading
from similarity.sharing.purchases import contents, names, report, wording
from similarity.sharing.purchases.answers import PARTS, Answers, Opening, Part
from similarity.sharing.purchases.threshold import MIN_BUYERS, Threshold
from similarity.sharing.snapshot import Snapshot
from similarity.tables import listed
from similarity.ui.recommender.analysis import Analysis
from similarity.ui.state import memory, session
from similarity.ui.widgets import own_links, publishing, results, share, text
from similarity.ui.widgets.publishing import Form

NEVER_SHARED = {
    "customer": "A customer is never shared",
    "file": "Your file is never shared",
    "shop": "The shop's links are not shared",
}


def show(analysis: Analysis) -> None:
    opening = _opening(analysis)
    if not analysis.view.uploaded:
        left_out = {
            "the customer": opening.tab == "customer",
            "your pins and blocks": analysis.settings.linking.edits,
        }
        share.by_address(analysis.page, " or ".join(what for what, so in left_out.items() if so))
        _report(analysis, opening, None, 1, money=True)
        return
    if not _direction_is_sure(analysis):
        return
    form = publishing.form(analysis.page, "purchases")
    answers = _answers(analysis, opening)
    parts, least, money = _choices(form, answers)
    snapshot = threshold = None
    with text.errors_shown():
        threshold = Threshold(least)
        with st.spinner("Working out what would be shared…"):
            snapshot = _snapshot(answers, parts, least, money)
        _preview(snapshot, opening)
    publishing.button(form, None if snapshot is None else lambda: snapshot)
    if threshold:
        _report(analysis, opening, form, least, money)
    own_links.show("purchases")


def _opening(analysis: Analysis) -> Opening:
    view = analysis.view
    basket, own_set = (
        tuple(analysis.page.choices(name, analysis.products.labels))
        for name in ("basket", "bundle")
    )
    tab = view.looking_at if analysis.serves(view.looking_at) else view.opening_tab
    sides = (view.sides[0], view.sides[1]) if view.sides else None
    opening = Opening(
        tab.replace("similar", "together"),
        analysis.product,
        view.pair,
        basket,
        own_set,
        view.days,
        sides,
    )
    return opening.within(analysis.purchases)


def _direction_is_sure(analysis: Analysis) -> bool:
    purchases = analysis.data.purchases
    if not names.guessed_direction(purchases, analysis.settings.reading):
        return True
    some = listed(purchases.products.name.tolist(), 5)
    st.warning(
        text.literal(
            "Which side of this matrix holds the products is a guess, and the wrong way round a "
            f"link would name your customers. It is read with these as products: {some}. "
            "If they are customers, change Layout under Your file."
        )
    )
    return st.checkbox("These are products, not customers", key=f"sure {hash(analysis.data.key)}")


def _answers(analysis: Analysis, opening: Opening) -> Answers:
    tested = session.recall("backtest", analysis.key)
    return session.remember(
        "shareable",
        (analysis.key, analysis.top, opening, bool(tested)),
        lambda: Answers(analysis.recommender, analysis.lists, opening, analysis.top, tested),
    )


def _choices(form: Form, answers: Answers) -> tuple[list[Part], int, bool]:
    """The parts, the threshold, and whether money goes in."""
    asked = [*form.earlier.get("asked", PARTS), answers.opening.tab]
    parts = st.pills(
        "Beside what is bought together, it holds",
        answers.available,
        selection_mode="multi",
        default=[part for part in answers.available if part in asked],
        format_func=PARTS.__getitem__,
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        # A box with bounds would show a number past them, and report the last good one.
        least = st.number_input(
            "Withhold figures with fewer buyers than",
            value=form.earlier.get("min_buyers", MIN_BUYERS),
            key=f"{form.widget_key}.min_buyers",
            persist_state="session",
            width=280,
        )
        money = answers.purchases.has_money and st.checkbox("Include prices and revenue")
    if form.earlier.get("currency") is not None and not money:
        st.caption("The results that this replaces held money. Tick the box to keep it.")
    return parts, least, money


def _snapshot(answers: Answers, parts: list[Part], least: int, money: bool) -> Snapshot:
    def sifted() -> Snapshot:
        with memory.room_to_compare(answers.recommender.index, answers.top):
            return contents.of_purchases(answers, parts, least, money)

    return session.remember("to share", (answers, frozenset(parts), least, money), sifted)


def _preview(snapshot: Snapshot, opening: Opening) -> None:
    about, products = snapshot.about, snapshot.tables["products"]
    st.write(f"**Shared:** {text.plain(wording.all_held(snapshot))}")
    st.write(
        f"**Withheld:** {text.plain(wording.all_withheld(snapshot))} "
        "No customer, order or row of your file goes in, nor its name."
    )
    name = products.name[products.id == about["product"]].iloc[0]
    opens = f"It opens on {wording.TABS[about['tab']]}"
    if about["tab"] in wording.OF_A_PRODUCT:
        opens += f", for “{name}”"
    if about["tab"] != opening.tab:
        opens += f". {NEVER_SHARED.get(opening.tab, 'The tab that you have open is left out')}"
    elif about["tab"] in wording.OF_A_PRODUCT and about["product"] != opening.product:
        opens += ". The product that you have open is withheld"
    st.write(text.literal(f"{opens}."))
    with st.expander("Every name that it holds"):
        results.table(products, {"name": "Product", "id": "Code"})


def _report(
    analysis: Analysis, opening: Opening, form: Form | None, least: int, money: bool
) -> None:
    if opening.tab in NEVER_SHARED:
        st.caption(f"{NEVER_SHARED[opening.tab]}, so this tab has no report.")
        return

    def make() -> bytes:
        recommender, top = analysis.recommender, analysis.top
        tested = session.recall("backtest", analysis.key)
        own = partial(recommender.similar, analysis.product, top)
        lists = analysis.lists if opening.tab == "all" else own
        answers = Answers(recommender, lists, opening, top, tested, one_product=True)
        parts = [part for part in PARTS if part == opening.tab]
        snapshot = contents.of_purchases(answers, parts, least, money)
        if opening.tab in wording.OF_A_PRODUCT and snapshot.about["product"] != opening.product:
            raise InputError("The product that you have open is withheld, so it has no report.")
        if snapshot.about["tab"] != opening.tab:
            raise InputError("This tab has nothing to report yet.")
        snapshot = form.headed(snapshot) if form else heading.headed(snapshot)
        shares = analysis.view.discount / 100, (analysis.view.margin or 100) / 100
        return report.of_tab(snapshot, opening.tab, analysis.product, None, *shares)

    share.report(make)
