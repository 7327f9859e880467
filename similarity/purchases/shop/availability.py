"""Which rows of a product export a shopper can see, and which they can buy."""

import numpy as np
import pandas as pd

from similarity.tables import Column, parse_numbers

_NO = "false|no|falsch|nein|faux|non|falso|não|onwaar|nee|fałsz|nie"  # as Excel translates it too
_UNSEEN = {  # why, and the cells that say so
    "a draft": {"status": "draft", "published": "draft|'?-1"},
    "archived": {"status": "archived", "published": "archived"},
    "pending review": {"status": "pending", "published": "pending|2"},
    "unpublished": {
        "status": f"private|unpublished|inactive|disabled|0|'?-1|{_NO}",
        "published": f"private|0|{_NO}",
    },
    # WooCommerce shows a product that is for search results alone in no list of links.
    "hidden": {"status": "hidden|unlisted", "visibility": "hidden|search"},
}


def why_unseen(cells: pd.DataFrame) -> "pd.Series[str]":
    """Such as "a draft", and blank for a row that is live."""
    why = pd.Series("", cells.index, dtype="str")
    for reason, patterns in reversed(_UNSEEN.items()):
        for role, pattern in patterns.items():
            why = why.mask(cells[role].str.fullmatch(f"(?:{pattern})", case=False), reason)
    return why


def in_stock(cells: pd.DataFrame, has_tracker: bool) -> "pd.Series[bool]":
    """True also where stock is not counted, or the shop sells on without any."""
    tracked = (cells.tracker != "") | (not has_tracker)
    sells_on = cells.policy.str.fullmatch("continue|true", case=False)
    run_out = tracked & ~sells_on & _is_nil(cells.stock)
    return ~_is_nil(cells.in_stock).where(cells.in_stock != "", run_out)


def _is_nil(stock: "pd.Series[str]") -> "pd.Series[bool]":
    column = Column.of(stock.str.removeprefix("'").tolist())
    worded = column.matches(f"^({_NO}|out.?of.?stock|sold out)$")
    counted = np.fmin(*(parse_numbers(column, "", mark) for mark in ("point", "comma")))
    return pd.Series(worded | (counted <= 0), stock.index)
