"""Two versions of a document: the requirements that were changed, added and removed."""

import html
from collections.abc import Sequence

import streamlit as st

from codeloupe.requirements.model import Requirement
from codeloupe.requirements.versions import Change, Comparison, Edit, compare
from codeloupe.ui.messages import show_note
from codeloupe.ui.paging import paged
from codeloupe.ui.rfp_parts import cited, named, places_of, warn_of_unread
from codeloupe.ui.session import services
from codeloupe.ui.widgets import literal, plain, row

_TAGS = {Edit.KEPT: "span", Edit.REMOVED: "del", Edit.ADDED: "ins"}


def show(target: str) -> None:
    finder = services().finder
    names = [record.name for record in services().store.catalog.all() if record.generation]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        earlier = st.selectbox(
            "Earlier version",
            [name for name in names if name != target or len(finder.documents(target)) > 1],
            index=None,
            key=f"rfp-earlier-{target}",
            placeholder="Choose a source",
            width=250,
            persist_state="session",
        )
        if earlier is not None:
            old_file = _file("Earlier file", earlier, 0 if earlier == target else None)
            new_file = _file("Later file", target, -1 if earlier == target else None)
    if earlier is None:
        show_note(
            f"Choose the version that came before {target}. Add it in Sources first, as a "
            "source of its own or as another file of this one."
        )
        return
    for source in dict.fromkeys((earlier, target)):
        warn_of_unread(source)
    old, new = _requirements(earlier, old_file), _requirements(target, new_file)
    if old and new:
        _comparison(compare(old, new))
    else:
        show_note(f"No requirements were found in {target if old else earlier}.")


def _file(label: str, source: str, preferred: int | None) -> str | None:
    """None stands for all the files of the source."""
    paths = services().finder.documents(source)
    if len(paths) < 2:
        return None
    index = None if preferred is None else preferred % len(paths)
    key = f"rfp-{label}-{source}-{index}"
    return st.selectbox(label, paths, index, key=key, placeholder="All its files", width=320)


def _requirements(source: str, path: str | None) -> list[Requirement]:
    return [r for r in services().finder.requirements(source) if path in (None, r.path)]


def _comparison(comparison: Comparison) -> None:
    counts = {
        "Changed": len(comparison.changed),
        "Added": len(comparison.added),
        "Removed": len(comparison.removed),
        "Unchanged": comparison.unchanged,
    }
    for column, (label, count) in zip(st.columns(4), counts.items(), strict=True):
        column.metric(label, f"{count:,}", border=True)
    if comparison.changed:
        st.header("Changed", anchor=False)
        for key, change in paged(comparison.changed, "changed"):
            _change(change, key)
    _listed("Added", comparison.added)
    _listed("Removed", comparison.removed)


def _change(change: Change, key: str) -> None:
    with st.container(border=True, gap="xsmall"):
        with row():
            plain(change.new.id, "title")
            for note in change.notes:
                st.badge(literal(note), color="orange")
            for word, requirement in (("before", change.old), ("now", change.new)):
                plain(word, "muted")
                places_of(requirement.places, f"{key}-{word}")
        runs = (f"<{_TAGS[edit]}>{html.escape(text)}</{_TAGS[edit]}>" for edit, text in change.runs)
        st.html(f'<div class="statement redline">{" ".join(runs)}</div>')


def _listed(title: str, requirements: Sequence[Requirement]) -> None:
    if requirements:
        st.header(title, anchor=False)
        with st.container(gap="xsmall"):
            for key, requirement in paged(requirements, title):
                cited(named(requirement), requirement.places, key, "item")
