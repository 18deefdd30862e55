"""A small project, and replies for the scripted model."""

import json
import sys

PRICES = '''"""Prices."""

TAX_PERCENT = 20


def with_tax(cents):
    return cents + cents * TAX_PERCENT // 100


def label(cents):
    return f"{cents / 100:.2f}"
'''
SHOP = {
    "src/shop/__init__.py": "",
    "src/shop/prices.py": PRICES,
    "src/shop/basket.py": (
        "from shop.prices import with_tax\n\n\n"
        "def basket_total(items):\n    return with_tax(sum(items))\n"
    ),
    "tests/test_basket.py": (
        "from shop.basket import basket_total\n\n\n"
        "def test_total():\n    assert basket_total([50, 50]) == 120\n"
    ),
}
REQUEST = "Raise TAX_PERCENT, which with_tax adds, to 21."
FILE = "src/shop/prices.py"
PYTEST = "python -m pytest -q -p no:cacheprovider"


def block(path, old, new):
    search, replacement = (text and f"{text}\n" for text in (old, new))
    return f"FILE: {path}\n<<<<<<< SEARCH\n{search}=======\n{replacement}>>>>>>> REPLACE\n"


def tax(percent, before=20, path=FILE):
    return block(path, f"TAX_PERCENT = {before}", f"TAX_PERCENT = {percent}")


def draft(**fields):
    return json.dumps({"approach": ["Change the constant."], "complexity": "code_now", **fields})


def steps(*listed):
    return json.dumps({"steps": [{"title": "Edit", "rationale": "Asked.", **s} for s in listed]})


def planned(bench, model, *listed, source=None):
    """A plan that the model wrote with no review and no look-up."""
    model.queue(draft(), "DONE", steps(*(listed or [{"files": [FILE]}])))
    plan = bench.plan(REQUEST, source)
    assert (plan.status, plan.notices) == ("ready", ())
    return plan


def planner(bench):
    return bench._app.planner


def python(code):
    return f'"{sys.executable}" -c "{code}"'


def snapshot(folder):
    """Every file, those in .git included."""
    return {
        file.relative_to(folder).as_posix(): (file.read_bytes(), file.stat().st_mode)
        for file in folder.rglob("*")
        if file.is_file()
    }
