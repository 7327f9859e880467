"""What may be given: folders, zips, open files, Arrow tables and URLs."""

import io
import zipfile
from datetime import datetime
from decimal import Decimal

import fsspec
import pyarrow as pa
import pytest

from similarity import InputError, read_purchases
from similarity.tables import File, limits
from tests.helpers import quantities

MONTHS = {"jan.csv": "order,product\n1,Mug\n1,Tea\n", "more/feb.csv": "order,product\n2,Mug\n"}
CLUTTER = {".DS_Store": "\0\1", "__MACOSX/._jan.csv": "\0", "logo.pdf": "%PDF-1.7"}
BOTH = {"Mug": 2, "Tea": 1}


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return File("exports.zip", stream.getvalue())


def test_a_folder_and_a_zip_stand_for_the_tables_in_them(tmp_path):
    for name, text in (MONTHS | CLUTTER).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for source in tmp_path, zipped(MONTHS | CLUTTER):
        purchases = read_purchases(source)
        assert quantities(purchases) == BOTH
        assert {file.name: file.part for file in purchases.receipt.files} == {
            "jan.csv": "lines",
            "logo.pdf": "unused",
            "more/feb.csv": "lines",
        }


def test_a_broken_table_is_never_passed_over():
    with pytest.raises(InputError, match=r"In “mar\.csv”: .* PDF"):
        read_purchases(zipped(MONTHS | {"mar.csv": "%PDF-1.7"}))
    with pytest.raises(InputError, match="damaged"):
        read_purchases(File("exports.zip", zipped(MONTHS).data[:-30]))


def test_a_zip_has_limits(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED", 30)
    with pytest.raises(InputError, match="once unpacked"):
        read_purchases(zipped(MONTHS))
    monkeypatch.setattr(limits, "FILES", 1)
    with pytest.raises(InputError, match="2 files are past the limit"):
        read_purchases(zipped(MONTHS))


def test_open_files_are_read_once_and_still_give_the_rows_set_aside():
    streams = [io.StringIO(MONTHS["jan.csv"]), io.BytesIO(b"order,product\n2,Mug\n2,Postage\n")]
    purchases = read_purchases(streams)
    assert quantities(purchases) == BOTH
    assert purchases.receipt.set_aside_rows()["product"].tolist() == ["Postage"]


def test_any_arrow_table_keeps_its_types():
    table = pa.table(
        {
            "order": [2**62 + 1, 2**62 + 2],
            "sku": pa.array(["007", "7"], pa.string_view()),
            "qty": [1.125, 2],
            "unit price": [Decimal("8.000"), Decimal("1.250")],
            "date": pa.array([datetime(2025, 3, 4, 23)] * 2, pa.timestamp("ms", "Asia/Tokyo")),
        }
    )
    purchases = read_purchases(table.to_reader())  # a stream, as a warehouse's client gives
    assert purchases.totals.values.tolist() == [["007", "007", 1, 1.125], ["7", "7", 1, 2]]
    assert (purchases.revenue, str(purchases.period[0])) == (11.5, "2025-03-05")
    assert len(purchases.matrix("order").codes) == 2


def test_a_url_may_be_a_file_or_a_folder(s3, monkeypatch):
    for name, value in s3.items():
        monkeypatch.setenv(name, value)
    for name, text in MONTHS.items():
        fsspec.filesystem("s3").pipe_file(f"links/exports/{name}", text.encode())
    assert quantities(read_purchases("s3://links/exports")) == BOTH
    assert quantities(read_purchases("s3://links/exports/more/feb.csv")) == {"Mug": 1}
    with pytest.raises(InputError, match="no such file"):
        read_purchases("s3://links/exports/mar.csv")


def test_an_upload_is_never_taken_for_an_address():
    fsspec.filesystem("memory").pipe_file("/secret.csv", MONTHS["jan.csv"].encode())
    assert quantities(read_purchases("memory://secret.csv")) == {"Mug": 1, "Tea": 1}
    with pytest.raises(InputError):
        read_purchases(File("memory://secret.csv", b"memory://secret.csv"))


def test_categories_as_polars_keeps_them():
    names = pa.DictionaryArray.from_arrays(
        pa.array([0, 1, 0], pa.uint32()), pa.array(["Mug", "Tea"], pa.string_view())
    )
    purchases = read_purchases(pa.table({"order": [1, 1, 2], "product": names}))
    assert purchases.totals.quantity.tolist() == [2, 1]
