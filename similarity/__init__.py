"""Which products sell together and which documents are alike. See docs/python.md."""

from similarity.api import document_themes, duplicate_documents, nearest_documents, recommend
from similarity.errors import InputError
from similarity.purchases.answers.afterwards import afterwards
from similarity.purchases.answers.bundles import bundle, bundles
from similarity.purchases.answers.compare import compare
from similarity.purchases.answers.gaps import too_thin
from similarity.purchases.answers.groups import groups
from similarity.purchases.answers.instead import instead
from similarity.purchases.answers.offers import for_basket, for_customers
from similarity.purchases.answers.overview import overview
from similarity.purchases.answers.parts import presets
from similarity.purchases.answers.sales import sales, with_money
from similarity.purchases.answers.together import Recommender
from similarity.purchases.backtest.tuning import tune
from similarity.purchases.backtest.verdict import backtest
from similarity.purchases.dataset import Purchases
from similarity.purchases.reading.options import Cleaning, Columns, FileReading, Reading
from similarity.purchases.reading.read import read_purchases
from similarity.purchases.settings import Edit, Filters, Linking, Scoring, Settings
from similarity.purchases.shop.catalogue import read_catalogue
from similarity.purchases.shop.planning import shop_links
from similarity.tables import FileOptions
from similarity.vectors import cosine, euclidean, most_similar, top_k

__all__ = [
    "Cleaning",
    "Columns",
    "Edit",
    "FileOptions",
    "FileReading",
    "Filters",
    "InputError",
    "Linking",
    "Purchases",
    "Reading",
    "Recommender",
    "Scoring",
    "Settings",
    "afterwards",
    "backtest",
    "bundle",
    "bundles",
    "compare",
    "cosine",
    "document_themes",
    "duplicate_documents",
    "euclidean",
    "for_basket",
    "for_customers",
    "groups",
    "instead",
    "most_similar",
    "nearest_documents",
    "overview",
    "presets",
    "read_catalogue",
    "read_purchases",
    "recommend",
    "sales",
    "shop_links",
    "too_thin",
    "top_k",
    "tune",
    "with_money",
]
