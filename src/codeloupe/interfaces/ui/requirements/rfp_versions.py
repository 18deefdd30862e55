"""Two versions of a document: the requirements that were changed, added and removed."""

import html
from collections.abc import Sequence

import streamlit as st

from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.messages import show_note
from codeloupe.interfaces.ui.components.paging import paged
from codeloupe.interfaces.ui.components.widgets import literal, plain, row
from codeloupe.interfaces.ui.requirements.rfp_shared import cited, named, places_of, warn_of_unread
from codeloupe.interfaces.ui.session import services
from codeloupe.requirements.model import Requirement
from codeloupe.requirements.revisions import Revision, latest_pair
from codeloupe.requirements.versions import Change, Comparison, Edit, compare
from codeloupe.text.wording import some_of

_TAGS = {Edit.KEPT: "span", Edit.REMOVED: "del", Edit.ADDED: "ins"}


def show(target: str) -> None:
    revisions, uploads = services().revisions, services().uploads
    own = revisions.of(target)
    names = [
        record.name
        for record in services().store.catalog.all()
        if record.generation and (record.name != target or len(own) > 1)
    ]
    was_revised = target in names and any(revision.replaced for revision in own)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"rfp-earlier-{target}" + "-revised" * was_revised
        address.bind_choice(key, "earlier", names, target if was_revised else None)
        earlier = st.selectbox(
            "Earlier version",
            names,
            index=None,
            key=key,
            placeholder="Choose a source",
            width=250,
            persist_state="session",
        )
        if earlier == target:
            first, last = latest_pair(own)
            old_file = _file("Earlier file", target, own, first)
            new_file = _file("Later file", target, own, last)
        elif earlier is not None:
            old_file = _file("Earlier file", earlier, revisions.of(earlier), None)
            new_file = _file("Later file", target, own, None)
    if waiting := sorted({version.path for version in uploads.replaced_since_ingest(target)}):
        show_note(f"A new version of {some_of(waiting, 3)} waits. Press Ingest in Sources.")
    if earlier is None:
        show_note(
            f"Choose the version that came before {target}. Add it in Sources first, as a "
            "source of its own or as another file of this one."
        )
        return
    for source in dict.fromkeys((earlier, target)):
        warn_of_unread(source)
    with st.spinner("Reading the documents"):
        old = revisions.requirements(earlier, old_file)
        new = revisions.requirements(target, new_file)
    if old or new:
        _comparison(compare(old, new))
    for source, revision, found in ((earlier, old_file, old), (target, new_file, new)):
        if not found:
            show_note(f"No requirements were found in {_label(revision) if revision else source}.")


def _file(
    label: str, source: str, revisions: list[Revision], preferred: Revision | None
) -> Revision | None:
    """None stands for all the files of the source."""
    if len(revisions) < 2:
        return None
    # A new upload gives a new key, so that an old choice does not hide it.
    key = f"rfp-{label}-{source}-{hash((preferred, *revisions))}"
    address.bind_choice(key, label.lower().replace(" ", "-"), revisions, preferred)
    return st.selectbox(
        label, revisions, None, _label, key=key, placeholder="All its files", width=380
    )


def _label(revision: Revision) -> str:
    replaced = " · replaced" if revision.replaced else ""
    saved = f" · {revision.saved_at.astimezone():%d %b %Y, %H:%M:%S}" if revision.saved_at else ""
    return revision.path + replaced + saved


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
