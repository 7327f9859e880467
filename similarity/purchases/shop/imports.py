"""Import files that add the suggestions to a shop, and take nothing away from it."""

import re
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from similarity.errors import InputError
from similarity.purchases.answers.together import Recommender
from similarity.purchases.shop.catalogue import COMPLEMENTARY, Catalogue
from similarity.vectors import Progress

Shop = Literal["woocommerce", "shopify"]
TRIAL = 5  # products in a trial file
SHOPIFY_MOST = 10  # links that a product can have
_WOOCOMMERCE = "In WooCommerce's product importer, tick “Update existing products”."
_SHOPIFY = (
    "The way the cell lists handles has not been tried against a live Shopify store. Import a few "
    "products first, with the option to overwrite matching handles, and check them."
)


@dataclass(frozen=True, eq=False)
class ShopFile:
    rows: pd.DataFrame  # the file: only products that gain a link, since a blank cell clears links
    changes: pd.DataFrame  # product, kept, added
    notes: list[str]

    @property
    def trial(self) -> pd.DataFrame:
        return self.rows.head(TRIAL)


def shop_file(
    recommender: Recommender, shop: Shop, top: int = 10, progress: Progress | None = None
) -> ShopFile:
    """Up to `top` suggestions after each product's present links. A variant is its parent."""
    catalogue = _checked(recommender.catalogue, shop)
    pages, shopify = catalogue.families, shop == "shopify"
    reference = pages.handle if shopify else pages.sku
    present, mark = (pages.complementary, ";") if shopify else (pages.cross_sells, ",")
    reference = reference[(reference != "") & ~reference.str.contains(mark)]
    # Shopify would keep the apostrophe that guards a formula-like title, and rename the product.
    writable = ~pages.name.str.match(r"[=+\-@＝＋－＠]|$") if shopify else pages.name.notna()

    products = recommender.products
    family = pd.Series(products.family.to_numpy(), products.id)
    # Several variants of one product take one place, so look further down the lists.
    lists = recommender.table(top * min(int(family.value_counts().max()), 5), progress)
    pairs = lists.assign(source=lists.product_id.map(family), target=lists.similar_id.map(family))
    offered = reference.index.intersection(pages.index[pages.on_sale])
    pairs = pairs[pairs.target.isin(offered) & (pairs.source != pairs.target)]
    usable = pairs.source.isin(reference.index) & pairs.source.isin(pages.index[writable])
    ranked = pairs[usable].assign(lent=pairs.borrowed_from != "")
    ranked = ranked.sort_values(["lent", "score"], ascending=[True, False], kind="stable")
    ranked = ranked.drop_duplicates(["source", "target"]).groupby("source").head(top)

    rows, changes = [], []
    for source, group in ranked.groupby("source"):
        kept = [link.strip() for link in re.split(f"[,{mark}]", present[source]) if link.strip()]
        new = group[~group.target.map(reference).isin(kept)]
        new = new.head(max(SHOPIFY_MOST - len(kept), 0)) if shopify else new
        if len(new):
            added = new.target.map(reference).tolist()
            cell = "; ".join(kept + added) if shopify else ",".join(kept + added)
            rows.append((reference[source], pages.name[source], cell))
            changes.append(
                (pages.name[source], ", ".join(kept), ", ".join(added), bool(new.lent.any()))
            )
    header = catalogue.headers.get("complementary", f"Complementary products {COMPLEMENTARY}")
    table = pd.DataFrame(rows, columns=["Handle", "Title", header], dtype="str")
    if not shopify:
        table = table.drop(columns="Title").set_axis(["SKU", "Cross-sells"], axis=1)
    summary = pd.DataFrame(changes, columns=["product", "kept", "added", "borrowed"])
    notes = [_SHOPIFY if shopify else _WOOCOMMERCE]
    if left_out := pairs.source[~usable & pairs.source.isin(pages.index)].nunique():
        notes.append(f"Products left out, as the file cannot safely refer to them: {left_out:,}.")
    return ShopFile(table, summary, notes)


def _checked(catalogue: Catalogue | None, shop: Shop) -> Catalogue:
    if catalogue is None:
        raise InputError(
            "A shop file refers only to products that the shop has, so it needs the shop's product "
            "export as the catalogue (--catalogue)."
        )
    if shop == "shopify" and not {"handle", "name"} <= set(catalogue.headers):
        raise InputError("The catalogue has no Handle and Title. Use Shopify's product export.")
    if shop == "woocommerce" and not {"sku", "cross_sells"} <= set(catalogue.headers):
        raise InputError(
            "The catalogue needs SKU and Cross-sells columns, or the import would wipe the links "
            "already set. Use WooCommerce's product export, with all columns."
        )
    return catalogue
