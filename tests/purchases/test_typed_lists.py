"""Products and lists of them, as people type them."""

import pytest

from tests.helpers import quantities, read

ORDERS = [
    {"Mug": 1, "Tea": 2},
    {"Tea": 1, "Pot": 1},
    {"Pot": 3, "Mug": 1},
    {"Mug": 1},
    {"Tea": 1, "Mug": 2, "Pot": 1},
    {"Pot": 1, "Tea": 1},
]
UNITS, MENTIONS = {"Mug": 5, "Tea": 5, "Pot": 6}, {"Mug": 4, "Tea": 4, "Pot": 4}


def export(item, mark, quantity=None):
    text = "order,items,quantity\n" if quantity else "order,items\n"
    for number, order in enumerate(ORDERS, start=1):
        items = mark.join(item.format(name=name, count=count) for name, count in order.items())
        beside = f',"{quantity(order.values())}"' if quantity else ""
        text += f'{number},"{items}"{beside}\n'
    return text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (export("{name}", " + "), MENTIONS),
        (export("{name}", " / "), MENTIONS),
        (export("{name} ({count})", ", "), UNITS),
        (export("{name} (x{count})", "; "), UNITS),
        (export("{count} {name}", ", "), UNITS),
        (export("{name}", ", ", sum), MENTIONS),
        (export("{name}", ", ", lambda counts: ", ".join(map(str, counts))), UNITS),
    ],
)
def test_lists_are_split_and_counted(text, expected):
    assert quantities(read(text)) == expected


def test_a_number_in_some_names_is_no_count():
    text = export("{name}", ", ").replace("Tea", "1 kg Tea")
    assert quantities(read(text)) == {"Mug": 4, "1 kg Tea": 4, "Pot": 4}


def test_typeset_dashes_and_quotes_make_no_second_product():
    text = "order,product\n1,Mum's mug - red\n2,Mum's mug - red\n3,Mum’s mug – red\n"
    assert quantities(read(text)) == {"Mum's mug - red": 3}


def test_the_user_says_how_many_cells_lead_a_basket():
    text = "B12,tea,mug\nC3,mug,tea,pot\nD9,pot\n"
    assert set(quantities(read(text))) == {"tea", "mug", "pot"}
    assert len(quantities(read(text, leading_cells=0))) == 6
    assert quantities(read(text, leading_cells=2)) == {"mug": 1, "tea": 1, "pot": 1}


def test_an_empty_order_beside_listed_quantities_is_set_aside():
    text = export("{name}", ", ", lambda counts: ", ".join(map(str, counts))) + "7,,0\n"
    assert quantities(read(text)) == UNITS
