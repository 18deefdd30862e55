"""Make the home folder that stands for a catalog format: `python -m tests.storage.make_home`.

Run it when a new format is about to be released. An earlier format's file is never made again.
"""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

from codeloupe import Workbench
from codeloupe.evaluation.model import Question
from codeloupe.storage.bid_decisions import BidDecisions
from codeloupe.storage.database import MIGRATIONS
from tests.planning.support import block, draft, steps
from tests.questionnaires.support import word_form
from tests.requirements.tracing.support import CODE, SPEC, judging
from tests.support.chat_server import ChatServer
from tests.support.files import pdf

HOMES = Path(__file__).with_name("homes")
LOANS = "library/loans.py"


def fill(bench, model):
    """Store something of every kind that a user can."""
    app = bench._app
    app.change_settings({"max_pages": 77})
    uploads = {"code": CODE, "spec": {"spec.md": SPEC, "notes.pdf": pdf("Opening hours vary.")}}
    for source, files in uploads.items():
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            app.uploads.add(source, path, data)
        app.jobs.start_update(source, None, "")
        app.jobs.join()
        for work in app.ingestor.background_steps(source):
            work.wait()
    app.uploads.add("spec", "later.txt", b"Not ingested yet.")

    model.default = "`overdue_fine` returns `late_days` times 25 [1]."
    bench.ask("How is the overdue fine computed?", ["code"], conversation="fines")
    question = Question(text="How is the overdue fine computed?", expected=("library/fines.py",))
    bench.evaluate(app.evaluator.golden_sets.create("mine", [question], ["code"]), ["code"])

    model.default = lambda turns: json.dumps(
        {"nodes": [{"id": re.search(r'id "(.*?)"', turns[1].text)[1], "name": "Lending desk"}]}
    )
    bench.overview("code")

    model.default = judging()
    bench.trace(bench.requirements("spec"), ["code"])
    bench.reviews.review("spec", "code", "L-1", confirm=[f"{LOANS}::renew_loan"])
    bench.reviews.review("spec", "code", "L-4", finding="not met", note="Ask about printers.")
    BidDecisions(app.store.database, "tick", bool).save("spec", "L-1", True)

    form = bench.questionnaires.add(
        "form.docx", word_form([["How is the overdue fine computed?", ""]])
    )
    model.default = "`overdue_fine` returns `late_days` times 25 [1]."
    bench.questionnaires.draft(form.name, ["code"])
    bench.questionnaires.approve(form.name, "Table 1!1")

    edit = block(LOANS, "LOAN_DAYS = 21", "LOAN_DAYS = 28")
    model.queue(draft(), "DONE", steps({"files": [LOANS]}), edit)
    bench.implement(bench.plan("Raise LOAN_DAYS, which due_date adds, to 28.", "code").id)
    model.queue(draft(complexity="plan_first", questions=["For children too?"]))
    bench.plan("Let renew_loan allow a third renewal.", "code")


if __name__ == "__main__":
    archive = HOMES / f"format-{len(MIGRATIONS)}"
    with tempfile.TemporaryDirectory() as home, ChatServer() as server:
        settings = {"CODELOUPE_POINTER": "false", "CODELOUPE_TOOL_ROUNDS": "0"}
        os.environ.update(server.environment() | settings)
        with Workbench(home) as opened:
            fill(opened, server)
        print(shutil.make_archive(archive, "zip", home))
