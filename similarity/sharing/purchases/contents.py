"""What goes into a snapshot. Only the fields named here can reach a recipient."""

import msgspec
import pandas as pd

from similarity.purchases.answers.filling import unfilled
from similarity.purchases.answers.together import Recommender
from similarity.sharing.snapshot import Snapshot

MIN_BUYERS = 3
LIST_COLUMNS = """product_id product rank similar_id similar score cosine shared with_product
with_similar total rate rate_low rate_high lift buyers top_buyer_share caution by borrowed_from
shared_weight with_leader pace"""


def of_purchases(
    recommender: Recommender,
    lists: pd.DataFrame,
    product: str,
    min_buyers: int = MIN_BUYERS,
    verdict: str | None = None,
) -> Snapshot:
    """Lists without thin pairs or filled places. Ranks stay as the sender saw them, gaps and all.

    A product that hardly anyone bought is not even named, unless the link opens on it.
    """
    ids, lists = recommender.products.id, unfilled(lists)
    named = (recommender.purchases.totals.buyers >= min_buyers) | (ids == product)
    kept = (lists.buyers >= min_buyers) & lists.product_id.isin(ids[named])
    shown = lists.loc[kept, LIST_COLUMNS.split()]
    withheld = ids.map(lists.product_id[lists.buyers < min_buyers].value_counts()).fillna(0)
    products = recommender.products[["id", "name"]].assign(withheld=withheld.astype(int))[named]
    filters = msgspec.to_builtins(recommender.filters)
    about = {
        "product": product,
        "scoring": msgspec.to_builtins(recommender.scoring) | {"by": recommender.by},
        "filters": filters | {name: len(filters[name]) for name in ("never", "restore")},
        "held_back": int(recommender.stopped.sum()),
        "min_buyers": min_buyers,
        "withheld": len(lists) - len(shown),
        "verdict": verdict,
    }
    return Snapshot("purchases", about, {"products": products, "lists": shown})


def settings_in(snapshot: Snapshot) -> str:
    """The settings behind a snapshot, in words."""
    about = snapshot.about
    scoring, filters = about["scoring"], about["filters"]
    parts = [f"{scoring['score'].capitalize()} score, by {scoring['by']}"]
    if scoring["score"] == "damped":
        parts.append(
            "damping {damping:g}, large orders {large_orders:g}, popularity {popularity:g}".format(
                **scoring
            )
        )
        if scoring["trend"]:
            parts[-1] += f", trend {scoring['trend']:g}"
        if about.get("held_back"):
            parts.append(f"{about['held_back']:,} held back as no longer selling")
    wording = {
        "start": "from {}",
        "end": "to {}",
        "min_shared": "at least {} shared",
        "category": "{} category only",
        "never": "{} never suggested",
        "in_stock": "in stock only",
    }
    idle = {"min_shared": 1, "category": "any"}
    parts += [
        text.format(filters[k])
        for k, text in wording.items()
        if filters[k] and filters[k] != idle.get(k)
    ]
    return "; ".join(parts) + "."
