"""Which products sell together and which documents are alike. See docs/python.md."""

from similarity.api import nearest_documents, recommend
from similarity.errors import InputError
from similarity.purchases.backtest import backtest, tune
from similarity.purchases.catalogue import read_catalogue
from similarity.purchases.reading import read_purchases
from similarity.purchases.recommender import Recommender
from similarity.purchases.settings import Filters, Scoring, Settings
from similarity.vectors import cosine, euclidean, most_similar, top_k

__all__ = [
    "Filters",
    "InputError",
    "Recommender",
    "Scoring",
    "Settings",
    "backtest",
    "cosine",
    "euclidean",
    "most_similar",
    "nearest_documents",
    "read_catalogue",
    "read_purchases",
    "recommend",
    "top_k",
    "tune",
]
