"""A seeded walk over the real controls, beside a plain model of what was given and chosen.

After each step the page must show the model's choices, and the library's answer for them.
Set SIMILARITY_WALKS to take more walks than one.
"""

import os
import random
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from similarity import Recommender, Settings, read_purchases, samples
from similarity.purchases.answers import evidence
from similarity.purchases.reading import wording
from similarity.sections import changed
from similarity.tables import to_csv
from tests.helpers import file, shop

DATA = {"groceries": "Groceries", "upload": "Your upload"}
TABS = {"similar": "Similar products", "all": "All products", "file": "Your file"}
PRODUCTS = {"groceries": ["Bananas", "Spaghetti dry"], "upload": ["Item 03", "Item 17", "Item 22"]}
STEPS = "upload bad_upload correct filter score product tab page data back reload".split()  # noqa: SIM905


@dataclass
class Choices:
    product: str | None = None
    tab: str = "similar"
    score: str = "damped"
    min_shared: int = 1


class Walk:
    def __init__(self, visitor, chance):
        self.visitor, self.chance = visitor, chance
        self.files, self.quantity_column = {}, None
        self.shown, self.on_recommender = "upload", True
        self.choices = {name: Choices() for name in DATA}

    @property
    def chosen(self):
        return self.choices[self.shown]

    def other(self, options, present):
        return self.chance.choice([option for option in options if option != present])

    def upload(self):
        name = self.chance.choice(["january.csv", "february.csv"])
        lines = shop(150, seed=self.chance.randrange(1000))
        lines["order"] += name[0]
        lines["quantity"] = [self.chance.randint(1, 9) for _ in range(len(lines))]
        self.files.pop(name, None)
        self.files[name], self.shown = lines.to_csv(index=False), "upload"
        self.visitor.upload(self.files[name], name=name)

    def bad_upload(self):
        self.visitor.upload(b"%PDF-1.7\n", name="january.csv").sees("Left out")

    def correct(self):
        if self.shown != "upload":
            self.data()
        self.visitor.click(TABS["file"], "tab")
        self.chosen.tab = "file"
        self.quantity_column = self.other(["", None], self.quantity_column)
        self.visitor.choose("Quantity", "None" if self.quantity_column == "" else "Automatic")
        self.tab()

    def filter(self):
        self.chosen.min_shared = self.other([1, 2, 3], self.chosen.min_shared)
        self.visitor.click("More").type("Least shared", self.chosen.min_shared).press("Escape")

    def score(self):
        self.chosen.score = self.other(["damped", "binary", "quantity"], self.chosen.score)
        self.visitor.click(self.chosen.score.capitalize(), "radio")

    def product(self):
        self.chosen.product = self.other(PRODUCTS[self.shown], self.chosen.product)
        self.visitor.choose("Product", self.chosen.product)

    def tab(self):
        self.chosen.tab = self.other(["similar", "all"], self.chosen.tab)
        self.visitor.click(TABS[self.chosen.tab], "tab")

    def page(self):
        self.on_recommender = not self.on_recommender
        self.visitor.click("Recommender" if self.on_recommender else "Geometry", "link")

    def data(self):
        self.shown = self.other(DATA, self.shown)
        self.visitor.open(DATA[self.shown])

    def reload(self):
        self.visitor.reload()

    def back(self):
        """What an address carries goes back with it. Nothing else may."""
        if not self.visitor.page.evaluate("navigation.canGoBack"):
            return
        address = urlsplit(self.visitor.back().page.url)
        self.on_recommender, asked = address.path == "/", dict(parse_qsl(address.query))
        if self.on_recommender:
            self.shown = asked.get("data", "groceries")
            self.choices[self.shown] = Choices(
                self.chosen.product if self.shown == "upload" else asked.get("product"),
                asked.get("tab", "similar"),
                asked.get("score", "damped"),
                int(asked.get("min_shared", 1)),
            )

    def check(self):
        visitor, page, chosen = self.visitor, self.visitor.page, self.chosen
        if not self.on_recommender:
            visitor.sees("0.98521").sees("Save project")
            return
        for name in DATA[self.shown], chosen.score.capitalize():
            expect(page.get_by_role("radio", name=name)).to_be_checked()
        for name in self.files:
            expect(page.get_by_test_id("stSidebar").get_by_text(name, exact=True)).to_be_visible()
        visitor.is_on(TABS[chosen.tab]).settled().lacks("This link asks for")
        if chosen.product:
            visitor.has_chosen("Product", chosen.product)

        settings = changed(
            Settings(),
            reading={"columns": {"quantity": self.quantity_column}},
            scoring={"score": chosen.score},
            filters={"min_shared": chosen.min_shared},
        )
        purchases = samples.groceries()
        if self.shown == "upload":
            files = [file(text, name) for name, text in self.files.items()]
            purchases = read_purchases(files, settings.reading)
            visitor.sees(wording.balance(purchases))
            assert "Item" not in page.url
        recommender = Recommender(purchases, settings.scoring, settings.filters)
        if chosen.tab == "all":
            assert visitor.download("All lists") == to_csv(recommender.table())
        elif chosen.tab == "similar":
            pairs = recommender.similar(
                page.get_by_role("combobox", name="Product").first.input_value()
            )
            visitor.sees(evidence.sentence(next(pairs.itertuples())))
            assert visitor.download("This list") == to_csv(evidence.explained(pairs))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMILARITY_WALKS", 1))))
def test_nothing_chosen_is_lost_and_the_page_agrees_with_the_library(app, visit, seed):
    chance = random.Random(seed)
    walk = Walk(visit(app + "/?data=upload").sees("does not carry"), chance)
    for step in ["upload", *chance.sample(STEPS * 2, 2 * len(STEPS))]:
        print(step)  # shown if the walk fails
        if not walk.on_recommender and step not in ("page", "back", "reload"):
            walk.page()
        getattr(walk, step)()
        walk.check()
