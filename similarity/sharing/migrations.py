"""Snapshots of earlier versions, brought to today's format as they are opened."""

from typing import Any

import numpy as np
import pandas as pd

from similarity.purchases.settings import SCORING_OF_VERSION_1


def purchases_from_version_1(about: dict[str, Any], tables: dict[str, pd.DataFrame]) -> None:
    """Its scores followed no trend, and it did not store the weight e of a pair's shared orders.

    Its damped score was cosine × e/shared × e/(e + damping) × popularity, which gives e back.
    """
    scoring = about["scoring"] = SCORING_OF_VERSION_1 | about["scoring"]
    lists, best_seller = tables["lists"], about.pop("best_seller")
    weight = lists.shared.astype(float)
    if scoring["score"] == "damped":
        popularity = (lists.with_similar / best_seller) ** scoring["popularity"]
        t = lists.score / popularity / lists.cosine * lists.shared
        weight = ((t + np.sqrt(t * t + 4 * t * scoring["damping"])) / 2).round(6)
    tables["lists"] = lists.assign(shared_weight=weight, with_leader=best_seller, pace=np.nan)
