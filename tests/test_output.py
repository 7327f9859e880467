"""Nothing is lost on the way to a file."""

import io
import os
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from similarity import InputError
from similarity.cli import main, output
from similarity.tables import to_csv, to_xlsx, xlsx
from tests.helpers import EXPORTS


def sheets(frame):
    book = openpyxl.load_workbook(io.BytesIO(to_xlsx(frame)))
    return [[list(row) for row in sheet.values] for sheet in book]


def test_a_csv_guards_categories_as_text_and_writes_no_large_number_as_zero():
    frame = pd.DataFrame({"kind": pd.Categorical(["=1+1", "a"]), "n": [float("inf"), 1e40]})
    assert to_csv(frame).decode("utf-8-sig") == 'kind,n\n"\'=1+1",inf\n"a",1e+40\n'


def test_a_workbook_keeps_each_kind_of_value_and_touches_no_disk(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/nowhere")
    frame = pd.DataFrame(
        {
            "a<b": [" x & <y>\n", None],
            "n": [2**40, -1],
            "f": [0.1, float("nan")],
            "yes": [True, False],
            "day": pd.to_datetime(["2025-03-04 12:00", None]),
            "kind": pd.Categorical(["007", ""]),
        }
    )
    assert sheets(frame) == [
        [
            list(frame),
            [" x & <y>\n", 2**40, 0.1, True, datetime(2025, 3, 4, 12), "007"],
            [None, -1, None, False, None, None],
        ]
    ]
    assert sheets(frame[:0]) == [[list(frame)]]


def test_what_xml_cannot_hold_comes_back_as_it_was():
    texts = ["bell\x07", "a\rb", "_x0041_", "é😀"]
    book = CalamineWorkbook.from_filelike(io.BytesIO(to_xlsx(pd.DataFrame({"t": texts}))))
    assert [
        cell for (cell,) in book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]
    ] == texts


@pytest.mark.parametrize("letter", "a😀")
def test_a_text_too_long_for_a_cell_goes_on_in_the_next(letter):
    ((header, row),) = sheets(pd.DataFrame({"text": [letter * 40_000], "after": [1]}))
    assert "".join(row[:-1]) == letter * 40_000 and row[-1] == 1
    assert header[1] == "text (continued)" and len(row[0].encode("utf-16-le")) <= 2 * xlsx.CELL


def test_rows_too_many_for_a_sheet_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 2)
    assert sheets(pd.DataFrame({"n": [1, 2, 3]})) == [[["n"], [1], [2]], [["n"], [3]]]


def test_two_runs_to_one_file_leave_one_whole_result(tmp_path):
    path = str(tmp_path / "out.csv")
    with output.replacing(path) as first:
        first.write(b"first ")
        with output.replacing(path) as second:
            second.write(b"second, and longer than the other")
        first.write(b"whole")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"first whole"]


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (path := tmp_path / "out.xlsx").write_bytes(b"earlier")
    with pytest.raises(InputError, match="No space"), output.replacing(str(path)) as stream:
        stream.write(b"half")
        raise OSError(28, os.strerror(28))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line():
    code = "import sys; from similarity.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "recommend", EXPORTS / "plain_order_lines.csv"]
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "similarity: No space left on device.\n")


def test_a_document_in_a_folder_is_never_overwritten(tmp_path, capsys):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"green tea {name}")
    words = ["documents", str(tmp_path), "--all", "--output"]
    assert main([*words, str(tmp_path / "a.txt")]) == 1 and "input" in capsys.readouterr().err
    assert (tmp_path / "a.txt").read_text() == "green tea a"
    assert (
        main([*words, str(tmp_path / "out.csv")]) == main([*words, str(tmp_path / "out.csv")]) == 0
    )
