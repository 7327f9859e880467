"""What every tab works with: the corpus, the query, and its rankings."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from similarity.charts.theme import NAME
from similarity.documents.neighbours import Ranked, all_neighbours, rank
from similarity.documents.space import Query
from similarity.ui.documents.data import Data
from similarity.ui.state import memory, session
from similarity.ui.state.page import Page
from similarity.ui.state.views import DocumentsView
from similarity.ui.widgets.progress import progress_bar
from similarity.vectors import METRICS, Metric

Tables = dict[Metric, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Search:
    page: Page[DocumentsView]
    data: Data
    query: Query

    @property
    def view(self) -> DocumentsView:
        return self.page.view

    @property
    def metric(self) -> Metric:
        return self.view.metric or "cosine"

    @property
    def top(self) -> int:
        return self.view.settings.top

    @cached_property
    def ranked(self) -> dict[Metric, Ranked]:
        space, query = self.data.space, self.query
        key = self.data.key, query.row, query.text
        return session.remember("ranked", key, lambda: {m: rank(space, query, m) for m in METRICS})

    @cached_property
    def tables(self) -> Tables:
        return {metric: ranked.table(self.top) for metric, ranked in self.ranked.items()}

    def everyone(self, metric: Metric) -> pd.DataFrame:
        """Every document's neighbours."""

        def compare() -> pd.DataFrame:
            space, label = self.data.space, f"Comparing every document ({NAME[metric]})"
            with memory.room_to_compare(space.index, self.top), progress_bar(label) as progress:
                return all_neighbours(space, metric, self.top, progress)

        return session.remember(f"everyone {metric}", (self.data.key, self.top), compare)
