import json
import threading

SHOP = {
    "shop/tax.py": '''\
TAX_RATE = 20


def add_tax(price):
    """Add value added tax to a net price."""
    return price * (100 + TAX_RATE) / 100


def round_cents(amount):
    """Round an amount of money to whole cents."""
    return round(amount, 2)
''',
    "shop/stock.py": '''\
def take_stock(shelf, count):
    """Remove sold items from the warehouse shelf."""
    shelf.items -= count
''',
    "notes.md": "# Opening hours\n\nThe counter opens on weekday mornings and shuts at noon.\n",
}
TAX = {
    "question": "How is value added tax added to a price?",
    "expected": ["shop/tax.py::add_tax"],
    "reference": "It adds tax to a net price.",
}
STOCK = {"question": "What does take_stock do?", "expected": ["shop/stock.py"]}
ABSENT = {"question": "Which zeppelin carries the giraffes?", "expected": []}


def evaluator(bench):
    return bench._app.evaluator


def golden_file(folder, *rows):
    file = folder / "golden.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return file


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        threading.Event().wait(0.02)
    raise AssertionError("It never happened.")


def ended(bench, job_id):
    wait_until(lambda: bench.evaluations.job(job_id).status != "processing")
    return bench.evaluations.job(job_id)
