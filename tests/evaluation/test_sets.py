from dataclasses import replace

import pytest

from codeloupe import CodeloupeError
from codeloupe.evaluation.golden_sets import SHIPPED
from codeloupe.evaluation.model import Question
from tests.evaluation.support import SHOP, TAX, evaluator
from tests.support.files import write


def save(bench, name, text):
    answer = bench.ask(text)
    question = Question(text=text, expected=tuple(bench.evaluations.suggested_places(answer)[:1]))
    return bench.evaluations.save_question(name, question, answer)


def test_a_saved_question_follows_its_definition_when_lines_move(shop, project):
    assert save(shop, " mine ", TAX["question"]) == save(shop, "mine", TAX["question"]) == "mine"
    [question] = evaluator(shop).own_set("shop").questions
    assert question.expected == ("shop/tax.py::add_tax",)
    shop.ingest(write(project, {"shop/tax.py": "\n" * 200 + SHOP["shop/tax.py"]}), "shop")
    assert shop.evaluate("mine").metrics.passed_share == 1


def test_removing_a_source_erases_the_runs_and_questions_that_quote_it(shop, tmp_path, home):
    shop.ingest(write(tmp_path / "zoo", {"zoo.md": "Penguins dine on herring at noon.\n"}), "zoo")
    sets = evaluator(shop).golden_sets
    save(shop, "mine", TAX["question"])
    save(shop, "mine", "When do penguins dine?")
    tax, penguins = sets.get("mine").questions
    sets.rewrite("mine", [tax, replace(penguins, text="What do penguins dine on?")])
    sets.create("drafted", evaluator(shop).draft("zoo"), ["zoo"])
    kept = shop.evaluate("parcel-spec", ["shop"])
    shop.evaluate("mine")
    assert shop._app.store.catalog.dependants("zoo").golden_questions == 2
    shop.remove("zoo")
    assert (sets.saved(), sets.get("mine").questions) == (["mine"], (tax,))
    assert [run.id for run in shop.evaluations.history()] == [kept.id]
    assert b"enguins" not in (home / "catalog.sqlite").read_bytes()


def test_a_name_that_would_hide_another_set_or_a_file_is_refused(shop):
    sets, questions = evaluator(shop).golden_sets, [Question(text="Why?")]
    sets.create("mine", questions, ())
    for name in ("mine", "flask", " ", "a.csv"):
        with pytest.raises(CodeloupeError, match="name"):
            sets.create(name, questions, ())


def test_a_draft_is_spread_over_files_and_does_not_name_what_it_seeks(shop):
    questions = evaluator(shop).draft("shop", 2)
    assert {q.expected[0].partition("::")[0] for q in questions} == {"shop/tax.py", "shop/stock.py"}
    assert not [q for q in questions if q.expected[0].partition("::")[2] in q.text]


def test_a_draft_from_prose_has_a_sentence_for_its_reference(shop, project):
    shop.ingest(write(project, SHOP) / "notes.md", "notes")
    [question] = evaluator(shop).draft("notes")
    assert question.text == "Opening hours: what is said about counter, weekday, mornings?"
    assert question.reference == "The counter opens on weekday mornings and shuts at noon."


def test_a_source_with_nothing_to_ask_about_says_so(shop, tmp_path):
    shop.ingest(write(tmp_path / "bare", {"a.py": "print(1)\n"}), "bare")
    with pytest.raises(CodeloupeError, match="no definitions or prose"):
        shop.evaluations.start_for_source("bare")


def test_shipped_sets_say_who_labelled_them(shop):
    assert {shop.evaluations.get_set(name).origins for name in SHIPPED} == {("model-labelled",)}
