import pytest

from similarity import read_purchases
from tests import planted


@pytest.fixture(scope="session")
def tea_shop():
    return planted.read(planted.tea_shop())


@pytest.fixture(scope="session")
def retail(public_file):
    return read_purchases(public_file("online_retail.csv.gz"))
