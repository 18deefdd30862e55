"""The coverage chart: a bar for the whole document, and one for each category that is traced."""

from collections.abc import Mapping

import streamlit as st

from codeloupe.requirements.reviews.model import COLOURS, Matrix, Status


def show_coverage(matrix: Matrix) -> None:
    """It is plain HTML, so its numbers are text. Every word in it is ours, not a source's."""
    legend = "".join(
        f'<span><i style="--colour:#{COLOURS[status]}"></i><b>{count:,}</b> {status}</span>'
        for status, count in matrix.counts.items()
    )
    bars = [_bar("all", matrix.counts, len(matrix.entries))]
    if len(by_category := matrix.counts_by_category) > 1:
        bars += [
            _bar(name, counts, len(matrix.entries))
            for name, counts in by_category.items()
            if list(counts) != [Status.SET_APART]
        ]
    st.html(
        f'<div class="coverage-legend">{legend}</div><div class="coverage">{"".join(bars)}</div>'
    )


def _bar(name: str, counts: Mapping[Status, int], total: int) -> str:
    pieces = "".join(
        f'<span style="flex:{count};--colour:#{COLOURS[status]}" title="{count} {status}">'
        f"{count}</span>"
        for status, count in counts.items()
    )
    width = 100 * sum(counts.values()) / total
    bar = f'<div class="bar {name}" style="width:{width:.1f}%">{pieces}</div>'
    return f'<div class="name">{name}</div>{bar}'
