"""What lies beside the order lines: returns, reviews, and tables whose keys repeat."""

from datetime import date

import pytest

from similarity import Reading, read_purchases
from similarity.purchases.reading.corrections import corrected, pinned
from tests.helpers import baskets, files, quantities

SALES = """line id,order,customer,date,sku,product,qty,price
A1,1,ann,2025-01-13,007,Mug,2,10
A2,1,ann,2025-01-13,012,Tea,1,4
A3,2,bob,2025-01-14,007,Mug,1,10
A4,2,bob,2025-01-14,012,Tea,3,4
"""


@pytest.mark.parametrize(
    "returns",
    [
        "order,sku,qty\n2,012,2\n",
        "order,sku,qty\n2,012,-2\n",
        "order,sku,quantity returned\n2,012,2\n",
        "line id,quantity returned\nA4,2\n",
    ],
)
def test_a_return_needs_no_customer_or_date_of_its_own(returns):
    purchases = read_purchases(files(sales=SALES, returns=returns))
    assert (quantities(purchases), purchases.revenue) == ({"Mug": 3, "Tea": 2}, 38)
    assert purchases.between(date(2025, 1, 14), None).revenue == 14


def test_a_list_of_returned_orders_may_repeat_them():
    purchases = read_purchases(files(sales=SALES, returns="Returned,order\n" + "Yes,2\n" * 3))
    assert quantities(purchases) == {"Mug": 2, "Tea": 1} and purchases.receipt.notes == []


def test_reviews_are_no_purchases_unless_the_user_says_so():
    given = files(sales=SALES, reviews="customer,sku,rating\nann,007,5\n")
    assert quantities(read_purchases(given)) == {"Mug": 3, "Tea": 4}
    reading = corrected(Reading(), "reviews.csv", part="lines")
    assert quantities(read_purchases(given, reading)) == {"Mug": 4, "Tea": 4}
    assert quantities(read_purchases(given[1:])) == {"007": 1}


def test_a_file_that_lost_its_leading_zeros_still_overlaps():
    resaved = SALES.replace(",007,", ",7,").replace(",012,", ",12,")
    purchases = read_purchases(files(a=SALES, b=resaved + "A5,3,cy,2025-01-15,7,Mug,1,10\n"))
    assert purchases.totals[["id", "quantity"]].values.tolist() == [["007", 4], ["012", 4]]


def test_codes_that_one_file_tells_apart_by_zeros_stay_apart():
    given = files(a="order,sku\n1,007\n1,7\n", b="order,sku\n2,7\n2,8\n")
    assert quantities(read_purchases(given)) == {"007": 1, "7": 2, "8": 1}


def test_exports_by_category_share_a_customers_order():
    header, *rows = SALES.splitlines(keepends=True)
    given = files(mugs=header + "".join(rows[::2]), teas=header + "".join(rows[1::2]))
    assert baskets(read_purchases(given)) == ["Mug Tea", "Mug Tea"]


LINES = "store,order,sku,qty\nNorth,1,A,1\nNorth,1,B,1\nSouth,1,A,2\nSouth,2,B,1\n"


def test_stores_that_number_their_own_orders_are_joined_by_both():
    orders = "store,order,customer\nNorth,1,ann\nSouth,1,bob\nSouth,2,cy\n"
    purchases = read_purchases(files(lines=LINES, orders=orders))
    assert purchases.buyers.id.take(purchases.lines.buyer).tolist() == ["ann", "ann", "bob", "cy"]


def test_each_store_has_its_own_price():
    prices = "sku,store,price\nA,North,1\nB,North,10\nA,South,2\nB,South,20\n"
    assert read_purchases(files(lines=LINES, products=prices)).revenue == 35


def test_none_of_a_products_several_prices_is_picked():
    prices = "sku,valid from,price\nA,2020,1\nB,2020,10\nA,2025,2\n"
    purchases = read_purchases(files(lines=LINES, products=prices))
    assert purchases.revenue is None and "one product has several" in purchases.receipt.notes[-1]


def test_a_table_of_titles_shows_what_is_sold():
    ratings = "userId,movieId,rating\n1,1,4\n1,2,3\n2,1,5\n3,2,4\n"
    given = files(ratings=ratings, movies="movieId,title\n1,Heat\n2,Alien\n")
    assert quantities(read_purchases(given)) == {"Heat": 2, "Alien": 2}


def test_saved_columns_are_not_asked_of_a_table_that_holds_no_purchases():
    given = files(sales=SALES, staff="Person,Region\nAnna,West\nChuck,East\n")
    saved = pinned(Reading(), read_purchases(given))
    assert [file.part for file in read_purchases(given, saved).receipt.files] == ["lines", "unused"]
