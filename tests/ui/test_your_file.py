"""The receipt, and the controls that correct it."""

from tests.helpers import shop
from tests.ui.driving import named, open_tab, press, run, table, upload, visit, workspace


def pick(app, label, option):
    box = named(app.selectbox, label)
    return run(box.select_index(box.options.index(option)))


def test_a_proposal_is_not_used_until_it_is_confirmed():
    app = upload(visit(), shop(40).to_csv(index=False, header=False))
    proposed = [named(app.selectbox, role) for role in ("Order", "Product name", "Quantity")]
    assert [box.options[box.value] for box in proposed] == ["Column 1", "Column 4", "Column 5"]
    assert table(app, "Column 1")["Column 1"][0] == "ORD00000X"
    assert not workspace(run(app)).purchases.files
    app = open_tab(press(app, "Read it this way"), "file")
    assert table(app, "used").used.tolist() == [len(shop(40))]


def test_each_file_has_a_line_and_its_guesses_can_be_corrected():
    app = upload(visit(), "order,product,price\n1,Mug,5\n2,Mug,5\n", name="a.csv")
    app = upload(app, "order,product,price\n1,Tea,2\n2,Tea,2\n", name="b.csv")
    app = open_tab(upload(app, "product,category\nMug,Cups\nPot,Pots\n", name="c.csv"), "file")
    files = table(app, "remarks")
    assert files.part.tolist() == ["Order lines", "Order lines", "Products"]
    assert "kept apart" in files.remarks[0] and "Unmatched keys: 1" in files.remarks[2]

    for name in "a.csv", "b.csv":
        run(named(pick(app, "File", name).text_input, "Store").input("One"))
    assert "kept apart" not in table(app, "remarks").remarks[0]
    assert table(pick(app, "Holds", "Not used"), "used").used.tolist() == [2, 0, 1]
    pick(app, "Holds", "Automatic")
    assert table(app, "used").used.tolist() == [2, 2, 1]


def test_a_column_chosen_for_one_file_holds_for_the_next_with_its_headers():
    app = open_tab(upload(visit(), "order,product,n\n1,Mug,0\n1,Tea,2\n", name="a.csv"), "file")
    app = upload(pick(app, "Quantity", "n"), "order,product,n\n2,Mug,0\n2,Tea,2\n", name="b.csv")
    assert table(app, "reason").values.tolist() == [["quantity of zero", 2]]
    assert table(pick(pick(app, "File", "b.csv"), "Quantity", "Automatic"), "used").used.sum() == 4
