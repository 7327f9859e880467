import io
import re
from datetime import timedelta

import pandas as pd
from playwright.sync_api import expect

from similarity import Recommender, read_purchases
from similarity.sharing.purchases import contents
from similarity.sharing.snapshot import Snapshot
from similarity.sharing.store import Store
from tests.helpers import ROOT, parts, readable, shop
from tests.servers import dashboard, free_ports, program, running

PRIVATE = re.compile(r"buyer\d{4}|ORD\d{5}X|private-orders")


def publish_shop(visit, address):
    owner = visit(address).sees("also had").upload(shop().to_csv(index=False)).sees("rows read")
    owner.turns_to("Product").choose("Product", "Item 04").sees("orders with Item 04")
    seen = pd.read_csv(io.BytesIO(owner.download("This list")))
    return owner, seen, *owner.click("Share").sees("this computer only").publish()


def test_a_link_outlives_a_restart_gives_away_no_customer_and_is_revoked(
    visit, store_folder, tmp_path
):
    (port,) = free_ports(1)
    with dashboard({}, port=port) as address:
        visit(address).sees("also had").upload(shop().to_csv(index=False)).sees("rows read").click(
            "Share"
        ).sees("Withheld")
        assert not store_folder.exists()
        owner, seen, link, revoke = publish_shop(visit, address)
        (tmp_path / "report.html").write_bytes(owner.download("Download as a report"))
        assert PRIVATE.search(owner.received)  # so the scans below can find what they look for
        owner.page.close()

    (stored,) = store_folder.iterdir()
    assert not PRIVATE.search(
        readable(stored.read_bytes()) + (tmp_path / "report.html").read_text() + link
    )
    report = visit((tmp_path / "report.html").as_uri())
    expect(report.page.locator("tr").nth(1)).to_contain_text(seen.why[0])
    assert len(report.requests) == 1

    with dashboard({}, port=port):
        recipient = visit(link).sees(seen.why[0])
        got = pd.read_csv(io.BytesIO(recipient.download("This list")))
        assert got.equals(seen[seen.buyers >= 3].reset_index(drop=True))
        recipient.choose("Product", "Item 09").sees("orders with Item 09")
        assert "Item 09" in recipient.received and not PRIVATE.search(recipient.received)

        visit(revoke).click("Revoke the link").sees("is revoked")
        recipient.choose("Product", "Item 10").sees("was revoked")
        visit(link).sees("was revoked")
        assert not list(store_folder.iterdir())


def test_an_expired_link_stops_even_in_an_open_page(visit, store_folder):
    snapshot = Snapshot.from_bytes((ROOT / "tests" / "sharing" / "purchases-v1.zip").read_bytes())
    with dashboard({}) as address:
        recipient = visit(address).sees("also had")
        token = Store.from_environment().publish(snapshot, timedelta(seconds=20)).token
        recipient.page.goto(f"{address}?share={token}")
        recipient.sees("orders with Item 00").page.wait_for_timeout(20_000)
        recipient.choose("Product", "Item 01").sees("This link expired")
        assert not list(store_folder.iterdir())


def test_a_revoked_link_is_not_searched_from_an_open_page(visit, store_folder):
    recommender = Recommender(read_purchases(parts()))
    snapshot = contents.of_purchases(recommender, recommender.table(), "Part 0000", min_buyers=1)
    token, key = Store.from_environment().publish(snapshot, timedelta(hours=1))
    with dashboard({}) as address:
        recipient = visit(f"{address}?share={token}").sees("also had Part 0001")
        recipient.choose("Product", "Part 2222").sees("also had Part 2223")
        Store.from_environment().revoke(key)
        recipient.page.get_by_role("combobox", name="Product").fill("Part 345")
        assert "Part 3456" not in recipient.sees("was revoked").received


def test_documents_are_shared_without_their_words(app, visit, tmp_path):
    corpus = "title,text\nOne,oolong tea\nTwo,oolong tea pot\nThree,pot\n"
    owner = (
        visit(app + "/documents")
        .sees("Why the two")
        .upload(corpus, "Upload documents")
        .sees("3 documents")
    )
    seen = owner.choose("Document", "Two").click("Euclidean", "radio").download("This list")
    recipient = (
        visit(owner.click("Share").publish()[0]).sees("read-only snapshot").sees("The two agree")
    )
    without_excerpts = [line.rpartition(b",")[0] for line in seen.splitlines()]
    assert recipient.download("This list").splitlines() == without_excerpts
    assert "Three" in recipient.received and "oolong" not in recipient.received

    (tmp_path / "report.html").write_bytes(
        visit(app + "/geometry").sees("0.98521").click("Share").download("as a report")
    )
    expect(
        visit((tmp_path / "report.html").as_uri()).page.locator(".scatterlayer .point").last
    ).to_be_visible()


def test_two_visitors_with_files_of_one_name_each_see_their_own(app, visit):
    visitors = {name: visit(app).sees("also had") for name in ("Apple", "Brick")}
    for name, visitor in visitors.items():
        visitor.upload(shop(name=name).to_csv(index=False))
    for name, visitor in visitors.items():
        visitor.turns_to("Product").sees(f"orders with {name}")
        visitor.click("All products", "tab").sees("strongest pairs")
        assert set(
            re.findall(
                r"(Apple|Brick) \d\d", visitor.received + visitor.download("All lists").decode()
            )
        ) == {name}


def test_two_servers_share_one_bucket(visit, s3):
    env = s3 | {"SIMILARITY_STORE": "s3://links/replicas"}
    with dashboard(env) as first, dashboard(env) as second:
        _, seen, link, revoke = publish_shop(visit, first)
        recipient = visit(link.replace(first, second)).sees(seen.why[0])
        visit(revoke).click("Revoke the link").sees("is revoked")
        recipient.choose("Product", "Item 10").sees("was revoked")


def test_the_documented_proxy_serves_a_sub_path(visit, tmp_path):
    nginx, (front, back) = program("nginx"), free_ports(2)
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "deploying.md").read_text(), re.S)[
        1
    ]
    folders = "".join(
        f"{kind}_temp_path {tmp_path};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; "
        f"events {{}} http {{ access_log off; {folders}"
        f"server {{ listen 127.0.0.1:{front}; {location.replace('8501', str(back))} }} }}"
    )
    with (
        dashboard({}, "--server.baseUrlPath=similarity", port=back),
        running([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"], front),
    ):
        address = f"http://127.0.0.1:{front}/similarity"
        visit(address + "/geometry?preset=ray").sees("24.73863")
        _, seen, link, _ = publish_shop(visit, address + "/")
        assert link.startswith(address)
        visit(link).sees(seen.why[0])
