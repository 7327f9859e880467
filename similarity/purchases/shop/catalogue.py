"""A shop's product export: names, categories, stock, variants and the links already set."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import InputError
from similarity.purchases.reading import vocabulary
from similarity.purchases.reading.clean.products import KEPT_AS_TEXT, folded
from similarity.tables import (
    Column,
    FileOptions,
    Source,
    header_key,
    listed,
    parse_numbers,
    read_table,
    without_tags,
)
from similarity.vectors import Index, Ranking

COMPLEMENTARY = (
    "(product.metafields.shopify--discovery--product_recommendation.complementary_products)"
)
_NAMES = {
    "sku": "variant sku, sku, product sku, product code, stock code, product id, item code, code, "
    "item number, item no, artikelnummer, artikelnr, ugs, reference, referencia, codigo",
    "number": "id",
    "name": (
        "title, name, product name, product title, item name, product, bezeichnung, nom, nombre"
    ),
    "handle": "handle, url handle",
    "parent": "parent, parent sku, parent id, parent product, uebergeordnetes produkt, superior",
    "description": "body html, description, short description, beschreibung, descripcion",
    "category": "product category, categories, category, kategorien, kategorie, categorias, "
    "categoria, categorie, product type, type",
    "in_stock": "in stock, available, vorraetig, en stock, en inventario",
    "stock": "variant inventory qty, inventory quantity, stock, stock quantity, inventory, "
    "quantity, qty, qty on hand, on hand, bestand, lagerbestand, inventario",
    "published": "status, published, veroeffentlicht",
    "tracker": "variant inventory tracker, inventory tracker",
    "option1": "option1 value",
    "option2": "option2 value",
    "option3": "option3 value",
    "cross_sells": "cross sells, cross sells querverkaeufe, ventes croisees, ventas cruzadas",
}
_KEYS = {role: [header_key(name) for name in names.split(",")] for role, names in _NAMES.items()}
_TOTAL = vocabulary.cells("total")
_ALIKE = 0.1  # the least cosine between descriptions that a list is borrowed on


@dataclass(frozen=True, eq=False)
class Catalogue:
    """`items` has a row for each thing that can be bought, and `families` for each product page."""

    items: pd.DataFrame  # sku, name, description, category, in_stock, family
    families: pd.DataFrame  # by family: sku, handle, name, on_sale, cross_sells, complementary
    has_stock: bool
    headers: dict[str, str]  # the file's name for each column that it has


def read_catalogue(source: Source, options: FileOptions = FileOptions()) -> Catalogue:  # noqa: B008
    """From Shopify's or WooCommerce's product export, or any table with codes or names."""
    table = read_table(source, options, lambda row: len(_headers(row)))
    headers = _headers(table.names)
    if not {"sku", "number", "name"} & set(headers) or not table.sample:
        raise InputError(
            f"The catalogue needs rows with a SKU or a Name. Its columns are {listed(table.names)}."
        )
    columns, overlong = table.columns(list(headers.values()))
    for row in overlong[:1]:
        raise table.overlong(row)
    cells = pd.DataFrame({role: columns[name].tolist() for role, name in headers.items()})
    cells = cells.reindex(columns=[*_NAMES, "complementary"], fill_value="").astype("str")
    cells["sku"] = cells.sku if "sku" in headers else cells.number
    cells["sku"] = cells.sku.str.replace(KEPT_AS_TEXT, r"\1\2", regex=True)
    cells["cross_sells"] = cells.cross_sells.str.removeprefix("'")
    tracked = (cells.tracker != "") | ("tracker" not in headers)
    none_left = _is_nil(cells.in_stock).where(cells.in_stock != "", tracked & _is_nil(cells.stock))
    cells["in_stock"] = ~none_left
    stocked = cells.groupby("sku").in_stock.transform("any")  # in any of its locations
    cells["in_stock"] = cells.in_stock.mask(cells.sku != "", stocked)
    cells = cells[~cells.sku.where(cells.sku != "", cells.name).str.match(_TOTAL, case=False)]

    own = cells.sku.where(
        cells.sku != "", ("id:" + cells.number).where(cells.number != "", cells.name)
    )
    by_number = pd.Series(own.to_numpy(), "id:" + cells.number).groupby(level=0).first()
    parent = cells.parent.str.replace(KEPT_AS_TEXT, r"\1\2", regex=True)
    parent = parent.mask(parent.isin(by_number.index), parent.map(by_number))
    cells["family"] = cells.handle.where(cells.handle != "", parent.where(parent != "", own))
    cells = cells[cells.family != ""]

    # A family's own row comes first. Its variants leave blank what they share with it.
    heads = (
        cells.loc[(cells.parent != "").sort_values(kind="stable").index].groupby("family").head(1)
    )
    families = heads.set_index("family")
    for role in "name", "description", "category":
        cells[role] = cells[role].where(cells[role] != "", cells.family.map(families[role]))
    options_ = (
        cells.option1.replace("Default Title", "") + " / " + cells.option2 + " / " + cells.option3
    )
    options_ = options_.str.replace(r"( / )+$", "", regex=True)
    cells["name"] = cells.name.where(options_ == "", cells.name + " - " + options_)
    picture = (cells.handle != "") & (cells.sku + cells.option1 == "") & cells.family.duplicated()
    items = cells[~picture][["sku", "name", "description", "category", "in_stock", "family"]]
    orphans = families.parent != ""  # variants whose parent has no row, and so no page
    families = families.assign(
        on_sale=~families.published.str.fullmatch("(?i)draft|archived|'?-1|0|false")
    )
    families = families[~orphans][
        ["sku", "handle", "name", "on_sale", "cross_sells", "complementary"]
    ]
    has_stock = bool({"stock", "in_stock"} & set(headers))
    return Catalogue(items.reset_index(drop=True), families, has_stock, headers)


def enrich(products: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """The sold products with what the catalogue knows of them, then the ones that never sold.

    They are matched by code, or by a name that only one item has, unless the two codes differ.
    """
    items = catalogue.items
    coded, names = items.sku[items.sku != ""].drop_duplicates(), folded(items.name)
    names = names[~names.duplicated(keep=False)]
    by_name = folded(products.name).map(pd.Series(names.index, names))
    by_code = products.id.map(pd.Series(coded.index, coded))
    conflict = (
        (products.id != products.name)
        & by_name.map(items.sku != "").eq(True)
        & bool(by_code.notna().any())
    )
    item = by_code.fillna(by_name.mask(conflict))
    if item.isna().all():
        raise InputError(
            "No product in the catalogue matches a purchase by code or name. The catalogue has "
            f"{listed(items.sku.where(items.sku != '', items.name).tolist(), 3)}; the purchases "
            f"have {listed(products.id.tolist(), 3)}."
        )
    known = items.reindex(item.fillna(-1).astype(int)).reset_index(drop=True)
    unnamed = (products.name == products.id) & (known.name.fillna("") != "")
    sold = products.assign(
        name=products.name.mask(unnamed, known.name),
        category=known.category.replace("", None).fillna(products.category),
        description=known.description.fillna(""),
        in_stock=known.in_stock.eq(True),
        family=known.family.fillna("\n" + products.id),
    )
    new = items[~items.index.isin(item)]
    new = new[(new.sku != new.family) | ~new.family.isin(items.family[items.family.duplicated()])]
    new = new.assign(
        id=new.sku.where(new.sku != "", new.name), name=new.name.where(new.name != "", new.sku)
    )
    new = new[~new.id.isin(sold.id) & (new.id != "")].drop_duplicates("id").sort_values("id")
    new = new.assign(parent="", parent_name="")
    return _with_parents(pd.concat([sold, new[sold.columns]], ignore_index=True), catalogue)


def _with_parents(products: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """A family of several items is their parent, under its page's name."""
    families = catalogue.items.family
    varies = products.family.isin(families[families.duplicated()])
    names = products.family.map(catalogue.families.name.replace("", None)).fillna(products.family)
    return products.assign(
        parent=products.parent.mask(varies, products.family),
        parent_name=products.parent_name.mask(varies, names),
    )


def donors(products: pd.DataFrame, sold: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For a product with no sales, the sold product described most like it; otherwise itself."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    source, unsold = np.arange(len(products)), np.flatnonzero(~sold)
    texts = (products.name + " " + products.description.str.replace("\\n", " ")).map(without_tags)
    word = (
        r"[\u2e80-\u9fff]|[^\s!-@\[-`{-~\u2e80-\u9fff]+"  # one CJK character, or a run of letters
    )
    if len(unsold) and any(re.search(word, text) for text in texts):
        vectors = TfidfVectorizer(token_pattern=word, sublinear_tf=True).fit_transform(texts)
        found = Index(vectors).top_k(1, rows=unsold, ranking=Ranking(boost=sold.astype(np.float64)))
        alike = found.scores[:, 0] >= _ALIKE
        source[unsold[alike]] = found.indices[alike, 0]
    return source


def _is_nil(stock: "pd.Series[str]") -> "pd.Series[bool]":
    column = Column.of(stock.tolist())
    worded = column.matches(r"^(nein|non|out.?of.?stock|sold out)$")
    counted = np.fmin(*(parse_numbers(column, "", mark) for mark in ("point", "comma")))
    return pd.Series(worded | (counted <= 0))


def _headers(names: Sequence[str]) -> dict[str, str]:
    keys = {header_key(name): name for name in reversed(names[:500])}
    found = {
        role: next(keys[key] for key in known if key in keys)
        for role, known in _KEYS.items()
        if not keys.keys().isdisjoint(known)
    }
    links = [name for name in names if name.lower().endswith(COMPLEMENTARY)]
    return found | ({"complementary": links[0]} if links else {})
