"""Which products sell together and which documents are alike. See docs/python.md."""

from similarity.api import nearest_documents, recommend
from similarity.errors import InputError
from similarity.purchases.answers.offers import for_basket, for_customers
from similarity.purchases.answers.together import Recommender
from similarity.purchases.backtest.tuning import tune
from similarity.purchases.backtest.verdict import backtest
from similarity.purchases.dataset import Purchases
from similarity.purchases.reading.options import Reading
from similarity.purchases.reading.read import read_purchases
from similarity.purchases.settings import Filters, Scoring, Settings
from similarity.purchases.shop.catalogue import read_catalogue
from similarity.vectors import cosine, euclidean, most_similar, top_k

__all__ = [
    "Filters",
    "InputError",
    "Purchases",
    "Reading",
    "Recommender",
    "Scoring",
    "Settings",
    "backtest",
    "cosine",
    "euclidean",
    "for_basket",
    "for_customers",
    "most_similar",
    "nearest_documents",
    "read_catalogue",
    "read_purchases",
    "recommend",
    "top_k",
    "tune",
]
