import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import ndcg_score

from similarity import Recommender, backtest, read_purchases, tune
from similarity.purchases.backtest.measures import Trial, ndcg
from similarity.purchases.backtest.splits import split
from tests.helpers import read, shop


def dated(baskets):
    days = np.datetime64("2025-01-01") + np.arange(len(baskets))
    lines = [(n, str(days[n]), p) for n, basket in enumerate(baskets) for p in basket]
    return read_purchases(pd.DataFrame(lines, columns=["order", "date", "product"]))


def test_hit_rate_and_coverage_by_hand():
    found = backtest(dated(["AB"] * 4 + ["CD"] * 3 + ["E", "ABC", "ACZ"]))
    assert (found.split, found.train_orders, found.test_orders) == ("time", 8, 2)
    damped, *_, best_sellers = found.results
    assert (damped.hit_rate, damped.coverage) == (pytest.approx((2 / 3 + 0) / 2), 4 / 5)
    assert (best_sellers.hit_rate, best_sellers.coverage) == (1, 1)
    assert "too small to tell" in found.verdict


def test_nothing_from_the_test_period_reaches_training():
    lines = shop()
    returns = lines.assign(order="back", date="2026-01-01", quantity=-9)
    learnt = [
        Recommender(split(read_purchases(f)).train).table()
        for f in (lines, pd.concat([lines, returns]))
    ]
    assert learnt[0].equals(learnt[1])
    parts = split(read_purchases(lines))
    assert parts.train.lines.date.max() < parts.test.lines.date.min()


def test_without_dates_the_draw_is_seeded_labelled_and_free_of_row_order():
    lines = shop().drop(columns="date")
    found = backtest(read_purchases(lines))
    assert found.split == "random" and "at random" in found.method and found.train_orders == 320
    again = backtest(read_purchases(lines.sample(frac=1, random_state=1)))
    assert [r.hit_rate for r in again.results] == pytest.approx([r.hit_rate for r in found.results])


def test_the_verdict_says_who_wins():
    assert backtest(read_purchases(shop())).verdict.startswith("These lists beat best-sellers")
    pairs = [[f"p{n}", f"q{n}"] for n in range(50)] * 3 + [["Milk"]] * 50
    later = [["Milk", f"p{n}"] for n in range(50)]
    assert backtest(dated(pairs + later)).verdict.startswith("Best-sellers win")
    assert "too small" in backtest(read("order,product\n1,A\n")).verdict


def test_the_error_is_the_usual_one_for_separate_buyers_and_grows_for_repeat_ones():
    values = np.repeat(np.random.default_rng(0).random(20), 2)
    assert Trial(None, np.arange(40), None).error(values) == pytest.approx(stats.sem(values))
    assert Trial(None, np.arange(40) // 2, None).error(values) == pytest.approx(
        stats.sem(values[::2])
    )
    hits = np.array([1.0] * 30 + [0.0] * 10)
    wilson = stats.binomtest(30, 40).proportion_ci(method="wilson")
    assert Trial(None, np.arange(40), None).interval(hits) == pytest.approx(wilson, abs=0.005)


def test_ndcg_equals_scikit_learn():
    relevant = np.array([1, 4, 17])
    expected = ndcg_score([np.isin(np.arange(20), relevant)], [-np.arange(20)], k=10)
    assert ndcg(np.arange(10), relevant) == pytest.approx(expected)


def test_tuning_never_sees_the_test_orders():
    lines = shop(900)
    late = lines.date >= split(read_purchases(lines)).cut[:10]
    noise = np.random.default_rng(0).permutation(lines["product"])
    first, second = (
        tune(read_purchases(f))
        for f in (lines, lines.assign(product=lines["product"].mask(late, noise)))
    )
    assert first.scoring == second.scoring
    assert first.after.hit_rate > second.after.hit_rate + 0.1


def test_the_targets_on_online_retail(public_file):
    purchases = read_purchases(public_file("online_retail.csv.gz"))
    found = backtest(purchases)
    assert found.results[0].hit_rate >= 0.64 and tune(purchases).after.hit_rate >= 0.66
    assert found.offers.ndcg > found.offers.best_sellers_ndcg
