"""One set of invented purchases, as twenty kinds of export would write it."""

import json
from pathlib import Path

import pytest

from similarity import cosine
from similarity.errors import InputError
from similarity.purchases.reading.read import read_purchases

EXPORTS = Path(__file__).parent / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))["files"]


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_gives_the_right_matrix_with_no_settings(name):
    expected, purchases = EXPECTED[name], read_purchases(EXPORTS / name)
    assert purchases.bases[-1] == expected["basis"]
    matrix = purchases.matrix(expected["basis"]).quantities.toarray()
    rows = dict(zip(purchases.products.name, matrix, strict=True))
    assert matrix.shape == (8, expected["buyers"])
    assert {n: sorted(row[row > 0]) for n, row in rows.items()} == expected["quantities"]
    for product, others in expected["cosine"].items():
        assert {o: cosine(rows[product], rows[o]) for o in others} == pytest.approx(others)
    receipt = purchases.receipt
    assert receipt.rows_read == receipt.rows_used + sum(receipt.set_aside.values())


@pytest.mark.parametrize("name", [n for n in EXPECTED if not n.startswith("pivot")])
def test_returns_and_cancellations_leave_the_same_orders(name):
    matrix = read_purchases(EXPORTS / name).matrix("order")
    assert len(matrix.sizes) == 24
    assert matrix.sizes.sum() == 51


def test_a_payments_export_is_refused():
    with pytest.raises(InputError, match="names no products"):
        read_purchases(EXPORTS / "no_products_stripe_payments.csv")
