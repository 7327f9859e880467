"""One contract, run on a folder and on a real S3 server."""

import errno
import os
import secrets
import signal
import subprocess
import sys
from datetime import timedelta

import pandas as pd
import pytest

from similarity import InputError
from similarity.sharing import store as module
from similarity.sharing import tokens
from similarity.sharing.snapshot import Snapshot
from similarity.sharing.store import Store
from similarity.ui.widgets.share import reach

SNAPSHOT = Snapshot("purchases", {"product": "Mug"}, {"lists": pd.DataFrame({"score": [0.5]})})
DAY = timedelta(days=1)


@pytest.fixture(params=["folder", "s3"])
def store(request, monkeypatch):
    if request.param == "s3":
        for name, value in request.getfixturevalue("s3").items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("SIMILARITY_STORE", f"s3://links/{secrets.token_hex(4)}")
    return Store.from_environment()


def names(store):
    return [path.rpartition("/")[2] for path in store.files.find(store.root)]


def later(monkeypatch, time):
    now = module._now()
    monkeypatch.setattr(module, "_now", lambda: now + time)


def test_a_link_opens_and_only_its_key_revokes_it(store):
    (token, key), (other, _) = store.publish(SNAPSHOT, DAY), store.publish(SNAPSHOT, DAY)
    assert Store.from_environment().open(token).tables["lists"].score.tolist() == [0.5]
    with pytest.raises(InputError):
        store.revoke(token)
    store.revoke(key)
    with pytest.raises(InputError, match="revoked"):
        store.open(token)
    assert len(names(store)) == 1 and store.open(other).about == SNAPSHOT.about


def test_neither_a_listing_nor_a_path_is_a_token(store):
    token, _ = store.publish(SNAPSHOT, DAY)
    longer = tokens.new_key(tokens.expiry(token) + DAY)[:10] + token[10:]
    for guess in names(store)[0][:50], longer, "", "*", f"../{token}", f"{token}\n", "f" * 50:
        with pytest.raises(InputError, match=r"revoked|mistyped"):
            store.open(guess)


def test_an_expired_link_says_so_and_is_deleted(store, monkeypatch):
    (token, _), (lasting, _) = store.publish(SNAPSHOT, DAY), store.publish(SNAPSHOT, 3 * DAY)
    store.files.pipe_file(f"{store.root}/0000000000-notes.zip", b"not ours")
    later(monkeypatch, 2 * DAY)
    with pytest.raises(InputError, match="expired"):
        store.open(token)
    assert len(names(store)) == 2 and store.open(lasting).kind == "purchases"


def test_a_full_store_refuses_and_evicts_nothing(store):
    store.quota = len(SNAPSHOT.to_bytes()) + 10
    token, _ = store.publish(SNAPSHOT, DAY)
    with pytest.raises(InputError, match="is full"):
        store.publish(SNAPSHOT, DAY)
    assert len(names(store)) == 1 and store.open(token).kind == "purchases"


def test_a_full_disk_leaves_nothing(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device", "/private/path")

    store = Store.from_environment()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left") as caught:
        store.publish(SNAPSHOT, DAY)
    assert not names(store) and "private" not in str(caught.value)


@pytest.mark.skipif(os.name != "posix", reason="needs signals and file modes")
def test_a_kill_leaves_no_snapshot_and_the_folder_is_private(monkeypatch, store_folder):
    store = Store.from_environment()
    token, _ = store.publish(SNAPSHOT, DAY)
    code = (
        "import datetime, os; from similarity.sharing.store import Snapshot, Store\n"
        "os.fsync = lambda file: (os.ftruncate(file, 20), os.kill(os.getpid(), 9))\n"
        "Store.from_environment().publish(Snapshot('purchases', {}, {}), datetime.timedelta(1))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert sorted(name[50:] for name in names(store)) == [".part", ".zip"]
    assert not any(path.stat().st_mode & 0o077 for path in [store_folder, *store_folder.iterdir()])
    later(monkeypatch, DAY / 2)
    store.sweep()
    assert len(names(store)) == 1 and store.open(token).kind == "purchases"


@pytest.mark.parametrize(
    ("url", "where", "truth"),
    [
        ("http://localhost:8501", "/srv/links", "this computer only"),
        ("http://[::1]:8501", "/srv/links", "this computer only"),
        ("http://192.168.1.5", "/srv/links", "this network only"),
        ("https://shop.streamlit.app", "/srv/links", "ends when the host restarts"),
        ("https://example.com", "memory://links", "ends when the host restarts"),
        ("https://example.com", "/srv/links", "if that is temporary"),
    ],
)
def test_the_dialog_tells_the_truth_about_reach(url, where, truth):
    assert truth in reach(url, Store(where, 0))
