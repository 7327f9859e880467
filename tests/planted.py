"""Order lines with a known truth in them, over a background of chance."""

from dataclasses import replace

import numpy as np
import pandas as pd

from similarity import read_purchases

START = np.datetime64("2025-01-01")


def background(orders=1500, products=40, seed=0):
    """A year in which nothing goes with anything, though sizes and popularity vary widely."""
    random = np.random.default_rng(seed)
    popularity = 1 / np.arange(2, products + 2)
    order = np.repeat(np.arange(orders), random.geometric(0.3, orders))
    product = random.choice(products, len(order), p=popularity / popularity.sum())
    return pd.DataFrame(
        {
            "order": order + 1000,
            "date": START + order * 360 // orders,
            "customer": [f"C{n:03}" for n in random.integers(orders // 4, size=orders)[order]],
            "product": [f"P{n:02}" for n in product],
            "quantity": 1,
            "amount": 1.5 + product % 7,
        }
    ).drop_duplicates(["order", "product"])


def adding(lines, orders, prices):
    """With those products, at those prices, put into those orders."""
    heads = lines[lines.order.isin(orders)].drop_duplicates("order")
    extra = [heads.assign(product=name, amount=float(price)) for name, price in prices.items()]
    return pd.concat([lines, *extra], ignore_index=True)


def shuffled(purchases, seed=0):
    """The same orders and the same sales of each product, dealt out at random."""
    lines = purchases.bought
    products = np.random.default_rng(seed).permutation(lines["product"].to_numpy())
    return replace(purchases, lines=lines.assign(product=products))


def halved(purchases, seed=0):
    """With a segment `Half`, which is a or b at random for each buyer."""
    half = np.random.default_rng(seed).choice(["a", "b"], len(purchases.buyers))
    lines = purchases.lines.assign(Half=pd.Categorical(half[purchases.lines.buyer]))
    return replace(purchases, lines=lines, segment_columns=("Half",))


def tea_shop():
    """A tea set in 60 orders and one short in 20, a pair in 50, and one buyer's habit."""
    lines = background()
    orders = lines.order.unique()
    lines = adding(lines, orders[0::25], {"Rose tea cup": 3, "Rose tea pot": 12, "Rose tea jug": 5})
    lines = adding(lines, orders[1::75], {"Rose tea cup": 3, "Rose tea pot": 12})
    lines = adding(lines, orders[2::30], {"Garden spade": 20, "Garden fork": 18})
    habit = orders[3::30]
    lines.loc[lines.order.isin(habit), "customer"] = "Regular"
    return adding(lines, [*habit, *orders[4:6]], {"Caviar": 90, "Vodka": 40})


def read(lines, without=()):
    return read_purchases(lines.drop(columns=list(without)).reset_index(drop=True))
