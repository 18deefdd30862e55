import pytest

from codeloupe import Workbench
from tests.support.files import pdf, write
from tests.verification.support import BID, SHOP


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    """One workbench that the tests only read, with the sources `shop` and `bid`."""
    folder = tmp_path_factory.mktemp("grounding")
    (folder / "home").mkdir()
    (folder / "home" / ".env").write_text("CODELOUPE_EMBEDDINGS=false\n")
    with Workbench(folder / "home") as bench:
        bench.ingest(write(folder / "shop", SHOP), "shop")
        bench.ingest(write(folder / "bid", {"bid.pdf": pdf(*BID)}), "bid")
        yield bench


@pytest.fixture
def check(shop):
    """The verdict on a text of one sentence."""

    def check_one(text):
        [sentence] = shop.verify(text).sentences
        return sentence

    return check_one


@pytest.fixture
def evidence(shop):
    return {1: shop.read("shop", "shop/fees.py", 10, 13), 2: shop.read("bid", "bid.pdf", page=1)}


@pytest.fixture
def reply(shop, evidence):
    return lambda text: shop._app.checker.reply(text, evidence)
