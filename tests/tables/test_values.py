import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from similarity import InputError
from similarity.tables import Column, parse_dates, parse_numbers, to_csv, to_xlsx


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["0.125", "1.250"], [0.125, 1.25]),
        (["1\xa0234,5", "2,00 €"], [1234.5, 2]),
        (["1'234.5", "1,23,456"], [1234.5, 123456]),
        (["(2)", "3-", "−4", "-$5.00", "1E+01", "１２", "2 pcs"], [-2, -3, -4, -5, 10, 12, 2]),
        (["", "n/a", "inf", "about 3", "12 oz", "."], [np.nan] * 6),
    ],
)
def test_numbers(cells, numbers):
    assert parse_numbers(Column.of(cells), "Qty") == pytest.approx(numbers, nan_ok=True)


@pytest.mark.parametrize("cells", [["1.234", "2"], ["1,5", "1.5"]])
def test_an_unsettled_decimal_mark_is_asked_for(cells):
    with pytest.raises(InputError, match=f"{cells[0]}.*--decimal"):
        parse_numbers(Column.of(cells), "Qty")
    assert parse_numbers(Column.of(cells), "Qty", "comma")[0] in (1234, 1.5)


@pytest.mark.parametrize(
    "cells",
    [
        ["2025-03-04"],
        ["2025/03/04 00:00"],
        ["2025-03-04T00:00:00+09:00"],
        ["04/03/2025", "31/01/2025"],
        ["3/4/25 12:00 AM", "1/31/25"],
        ["04.03.2025"],
        ["Mar-04-25"],
        ["04-Mar-25"],
        ["March 4th, 2025"],
        ["4. März 2025"],
        ["4 de marzo de 2025"],
        ["20250304"],
        ["45720"],
    ],
)
def test_dates(cells):
    dates, note = parse_dates(Column.of(cells), None)
    assert (str(dates[0]), note) == ("2025-03-04T00:00:00", "")


def test_clock_times_and_unreadable_dates():
    dates, note = parse_dates(Column.of(["13/1/2025 1:05 pm", "", "soon"]), None)
    assert dates.astype(str).tolist() == ["2025-01-13T13:05:00", "NaT", "NaT"]
    assert "“soon”" in note


@pytest.mark.parametrize("cells", [["03/04/2025"], ["03/04/2025", "13/01/2025", "01/13/2025"]])
def test_no_guess_at_day_and_month(cells):
    dates, note = parse_dates(Column.of(cells), None)
    assert dates is None and "--dates" in note
    assert str(parse_dates(Column.of(cells), "day-first")[0][0]).startswith("2025-04-03")


TEXTS = ["=1+1", "+1", "-a", "@x", "\t=1", "{=1}", "http://example.com", "007", 'Café, "x"']


def test_a_csv_opens_in_excel_with_no_formula():
    data = to_csv(pd.DataFrame({"=name": TEXTS, "score": -0.5}))
    rows = list(csv.reader(io.StringIO(data.decode())))
    assert rows[0] == ["\ufeff'=name", "score"]
    assert rows[1:] == [["'" * (i < 5) + text, "-0.500000"] for i, text in enumerate(TEXTS)]


def test_a_workbook_keeps_text_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(pd.DataFrame({"=name": TEXTS})))).active
    assert [(c.value, c.data_type, c.hyperlink) for c in sheet["A"]] == [
        (text, "s", None) for text in ["=name", *TEXTS]
    ]
