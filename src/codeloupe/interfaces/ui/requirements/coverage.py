"""The coverage chart: a bar for the whole document, and one for each category that is traced."""

from collections.abc import Mapping

import streamlit as st

from codeloupe.requirements.reviews.model import COLOURS, Label, Matrix


def show_coverage(matrix: Matrix) -> None:
    """It is plain HTML, so its numbers are text. Every word in it is ours, not a source's."""
    legend = "".join(
        f'<span><i style="--colour:#{COLOURS[label]}"></i><b>{count:,}</b> {label}</span>'
        for label, count in matrix.label_counts.items()
    )
    bars = [_bar("all", matrix.label_counts, len(matrix.entries))]
    if len(by_category := matrix.counts_by_category) > 1:
        bars += [
            _bar(name, counts, len(matrix.entries))
            for name, counts in by_category.items()
            if list(counts) != [Label.SET_APART]
        ]
    st.html(
        f'<div class="coverage-legend">{legend}</div><div class="coverage">{"".join(bars)}</div>'
    )


def _bar(name: str, counts: Mapping[Label, int], total: int) -> str:
    pieces = "".join(
        f'<span style="flex:{count};--colour:#{COLOURS[label]}" title="{count} {label}">'
        f"{count}</span>"
        for label, count in counts.items()
    )
    width = 100 * sum(counts.values()) / total
    bar = f'<div class="bar {name}" style="width:{width:.1f}%">{pieces}</div>'
    return f'<div class="name">{name}</div>{bar}'
