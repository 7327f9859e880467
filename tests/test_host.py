"""Living within a small host's means."""

import gzip
import io
import os
import zipfile
from functools import partial

import pytest

from similarity import InputError, bounded, host, read_purchases
from similarity.purchases.reading.questions import ColumnsQuestion
from similarity.tables import File
from similarity.ui.state import memory
from tests.helpers import file, shop
from tests.ui.driving import listing, upload, visit, workspace

VERSION_2 = {
    "app/memory.max": "1000",
    "app/memory.current": "700",
    "app/memory.stat": "anon 400\nactive_file 180\ninactive_file 120\nfile_mapped 100",
    "app/cpu.max": "50000 100000",
    "app/web/memory.max": "max",
    "app/web/cpu.max": "max 100000",
}
VERSION_1 = {
    "memory/memory.limit_in_bytes": "1000",
    "memory/memory.usage_in_bytes": "700",
    "memory/memory.stat": "total_inactive_file 200",
    "cpu,cpuacct/cpu.cfs_quota_us": "100000",
    "cpu,cpuacct/cpu.cfs_period_us": "100000",
}


@pytest.mark.parametrize(
    ("membership", "files"),
    [("0::/app/web", VERSION_2), ("4:memory:/docker/1\n3:cpu,cpuacct:/docker/1", VERSION_1)],
)
def test_a_limit_on_any_group_above_the_process_counts(membership, files, tmp_path, monkeypatch):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(host, "GROUPS", tmp_path)
    monkeypatch.setattr(host, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert (host.total_memory(), host.free_memory(), host.cores.__wrapped__()) == (1000, 500, 1)


def test_the_upload_limit_fits_the_memory(monkeypatch):
    monkeypatch.setenv("SIMILARITY_MEMORY_MB", "1000")
    assert memory.upload_limit() == 120


def test_a_child_gives_its_result_or_its_error_and_no_second_copy_of_the_file():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.csv", "order,product\n1,Mug\n1,Postage\n")
    zipped = File("orders.zip", stream.getvalue())
    purchases = bounded.call(partial(read_purchases, zipped), [zipped.data], lambda: False)
    assert purchases.receipt.set_aside_rows()["product"].tolist() == ["Postage"]
    assert purchases.receipt.files[0].reopen.args[0].content.zipped.data is zipped.data

    unknown = file(shop(9).to_csv(index=False, header=False))
    with pytest.raises(ColumnsQuestion, match="values suggest") as asked:
        bounded.call(partial(read_purchases, unknown), [], lambda: False)
    assert asked.value.proposed.columns.product == "Column 4"


def test_a_file_that_outgrows_the_host_is_refused_and_let_go(monkeypatch):
    app = upload(visit(), "order,product\n1,Mug\n1,Tea\n")
    monkeypatch.setenv("SIMILARITY_MEMORY_MB", str(host.resident() / 1e6 + 400))
    bomb = gzip.compress(b"order,product\n") + gzip.compress(b"1," + b"x" * 9997 + b"\n") * 60_000
    app = upload(app, bomb, name="bomb.csv.gz")
    assert "too little memory" in app.error[0].value
    assert [one.name for one in workspace(app).files] == ["orders.csv"]
    assert listing(app) == ["Tea"]
    with pytest.raises(InputError, match="too little memory"), memory.room(500e6):
        pass
