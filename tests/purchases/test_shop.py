import pytest

from similarity import Filters, InputError, Recommender, read_catalogue
from similarity.purchases.answers import evidence
from similarity.purchases.shop.catalogue import COMPLEMENTARY
from similarity.purchases.shop.imports import shop_file
from tests.helpers import file, read

ORDERS = "order,sku\n" + "".join(
    f"{n},{sku}\n"
    for n, basket in enumerate(["01 02 03", "01 02 03", "01 04 99", "03 04"])
    for sku in basket.split()
)
WOOCOMMERCE = """ID,Type,SKU,Name,Description,In stock?,Categories,Parent,Cross-sells
1,variable,MUG,Mug,A stoneware cup,1,Cups,,id:77
2,variation,01,Mug - Red,,1,,MUG,
3,variation,02,Mug - Blue,,1,,id:1,
4,simple,03,Teapot,<p>Brews loose leaves</p>,1,Pots,,"04, MUG"
5,simple,04,Tray,Bamboo,0,Trays,,
6,simple,05,Infuser,Brews loose leaves too,1,Pots,,
7,simple,06,Zither,,1,,,
"""
SHOPIFY = f"""Handle,Title,Option1 Value,Variant SKU,Variant Inventory Tracker,\
Variant Inventory Qty,Ergänzend {COMPLEMENTARY}
mug,Mug,Red,'01,shopify,3,{"; ".join(f"old-{n}" for n in range(9))}
mug,,Blue,'02,shopify,1,
mug,,,,,,
teapot,Teapot,Default Title,'03,,0,
tray,=Tray,Default Title,'04,shopify,0,
"""


def recommender(catalogue, **filters):
    return Recommender(
        read(ORDERS), filters=Filters(**filters), catalogue=read_catalogue(file(catalogue))
    )


@pytest.mark.parametrize("catalogue", [WOOCOMMERCE, SHOPIFY])
def test_names_stock_and_variants(catalogue):
    assert recommender(catalogue).similar("Mug - Red").similar_id.tolist() == ["03", "99", "04"]
    assert recommender(catalogue, variants=True).similar("01").similar[0] == "Mug - Blue"
    assert recommender(catalogue, in_stock=True).similar("01").similar.tolist() == ["Teapot"]


def test_a_plain_table_gives_categories():
    plain = "Product code;Category\n01;Cups\n02;Cups\n03;Pots\n"
    assert recommender(plain, category="other").similar("01").similar.tolist() == ["03"]
    with pytest.raises(InputError, match="catalogue with stock"):
        recommender(plain, in_stock=True)


def test_a_product_with_no_sales_borrows_a_list_and_is_in_none():
    made = recommender(WOOCOMMERCE)
    borrowed = made.similar("Infuser")
    assert borrowed.similar.tolist() == made.similar("Teapot").similar.tolist()
    assert (
        evidence.explained(borrowed)
        .why[0]
        .startswith("Borrowed from Teapot: 2 of 3 orders with Teapot")
    )
    assert made.similar("Zither").empty and "Infuser" not in made.table().similar.tolist()
    assert recommender(WOOCOMMERCE, borrow=False).similar("Infuser").empty


def test_the_woocommerce_file_keeps_links_and_names_only_known_products():
    made = shop_file(recommender(WOOCOMMERCE), "woocommerce")
    assert made.rows.columns.tolist() == ["SKU", "Cross-sells"]
    assert made.rows.values.tolist() == [["04", "MUG,03"], ["05", "MUG,04"], ["MUG", "id:77,03,04"]]
    assert made.changes.borrowed.tolist() == [False, True, False]


def test_the_shopify_file_has_no_variant_column_and_at_most_ten_links():
    made = shop_file(recommender(SHOPIFY), "shopify")
    assert made.rows.columns.tolist() == ["Handle", "Title", f"Ergänzend {COMPLEMENTARY}"]
    kept = "; ".join(f"old-{n}" for n in range(9))
    assert made.rows.values.tolist() == [
        ["mug", "Mug", f"{kept}; teapot"],
        ["teapot", "Teapot", "mug; tray"],
    ]
    assert "not been tried" in made.notes[0] and made.notes[1].endswith(": 1.")


@pytest.mark.parametrize(
    ("catalogue", "shop", "message"),
    [
        (WOOCOMMERCE, "shopify", "no Handle"),
        ("SKU,Name\n01,Mug\n", "woocommerce", "wipe the links"),
        ("SKU,Name\nX,Y\n", "shopify", "matches a purchase"),
    ],
)
def test_an_unfit_catalogue_is_refused(catalogue, shop, message):
    with pytest.raises(InputError, match=message):
        shop_file(recommender(catalogue), shop)


def test_stock_anywhere_counts_and_drafts_are_not_linked_to():
    catalogue = "SKU,Published,Stock,Cross-sells\n01,1,1,\n02,-1,1,\n03,1,0,\n03,1,9,\n"
    rows = shop_file(recommender(catalogue, in_stock=True), "woocommerce").rows
    assert rows.values.tolist()[0] == ["01", "03"]
