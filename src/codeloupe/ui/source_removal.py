"""Asking before a source is removed, and saying what goes with it."""

import streamlit as st

from codeloupe.ingestion.report import Source
from codeloupe.requirements.tracing.reviews import Reviews
from codeloupe.storage.catalog import SourceKind
from codeloupe.ui.messages import showing_errors
from codeloupe.ui.session import services
from codeloupe.ui.widgets import plain, statement
from codeloupe.wording import counted


@st.dialog("Remove this source?")
def confirm_removal(source: Source) -> None:
    with st.container(gap="xxsmall"):
        plain(f"Removing {source.name} erases:")
        for erased in _erased_with(source):
            statement(erased, "item", markup=False)
    plain("Your own files are not touched.")
    if st.button("Remove and erase", type="primary"):
        with showing_errors():
            services().ingestor.remove(source.name)
            services().jobs.dismiss(source.name)
            st.rerun()


def _erased_with(source: Source) -> list[str]:
    name, evaluator = source.name, services().evaluator
    backups = services().store.catalog.backups_of(name)
    counts = (
        (services().conversations.quoting(name), "stored answer", " quoting it"),
        (services().planner.count(name), "plan", ""),
        (len(evaluator.history.all(name)), "evaluation run", ""),
        (evaluator.shelf.quoting(name), "golden question", " about it"),
        (len(backups), "backup", " of the whole catalog, taken before an upgrade"),
    )
    return [
        "its index",
        *["the uploaded copies"] * (source.kind is SourceKind.UPLOAD),
        *(counted(count, noun) + rest for count, noun, rest in counts if count),
        *_reviews_with(name),
    ]


def _reviews_with(name: str) -> list[str]:
    store = services().store
    pairs = {pair for r in store.catalog.all() for pair in ((name, r.name), (r.name, name))}
    return [
        f"{counted(len(reviews), 'requirement review')} of {document} traced against {code}"
        for document, code in sorted(pairs)
        if (reviews := Reviews(store.database).of(document, code))
    ]
