"""The first-run samples are current, marked as fictional, and work."""

import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest
from openpyxl import load_workbook

from scripts import render_questionnaire, render_samples

SERVICE = render_samples.LIBRARY / "parcel-service"
MAX_PDF_BYTES = 60_000

each_source = pytest.mark.parametrize(
    "source", render_samples.sources(), ids=lambda source: source.stem
)


def page_texts(pdf: bytes) -> list[str]:
    with pymupdf.open(stream=pdf) as document:
        return [page.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP) for page in document]


def committed_pdf(source: Path) -> bytes:
    return render_samples.pdf_path(source).read_bytes()


def test_every_pdf_has_a_text_source() -> None:
    expected = {render_samples.pdf_path(source) for source in render_samples.sources()}
    assert expected
    assert set(render_samples.LIBRARY.rglob("*.pdf")) == expected


@each_source
def test_the_committed_pdf_matches_a_fresh_rendering(source: Path) -> None:
    assert page_texts(committed_pdf(source)) == page_texts(render_samples.render(source))


@each_source
def test_no_word_is_lost_in_the_layout(source: Path) -> None:
    printed = iter(re.findall(r"\w+", " ".join(page_texts(committed_pdf(source)))))
    # Searching an iterator consumes it, so this checks the order too.
    for word in re.findall(r"\w+", source.read_text(encoding="utf-8")):
        assert word in printed


@each_source
def test_every_page_says_it_is_fictional(source: Path) -> None:
    assert all("Fictional sample" in text for text in page_texts(committed_pdf(source)))


@each_source
def test_the_pdf_is_small_enough_to_ship(source: Path) -> None:
    assert len(committed_pdf(source)) < MAX_PDF_BYTES


def test_rendering_is_reproducible() -> None:
    source = render_samples.sources()[0]
    assert render_samples.render(source) == render_samples.render(source)


def test_a_section_longer_than_a_page_is_refused() -> None:
    with pytest.raises(ValueError, match="longer than a page"):
        render_samples.lay_out("<h2>Long</h2>\n" + "<p>A line.</p>\n" * 200, style="")


def test_the_service_says_it_is_fictional() -> None:
    assert "fictional sample" in (SERVICE / "README.md").read_text(encoding="utf-8")


def test_the_service_passes_its_own_tests(tmp_path: Path) -> None:
    # A copy keeps caches out of the folder that is indexed and shipped.
    service = shutil.copytree(SERVICE, tmp_path / SERVICE.name)
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"],
        cwd=service,
        env=os.environ | {"PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_committed_questionnaire_matches_a_fresh_rendering_and_says_it_is_fictional() -> None:
    def values(workbook: bytes) -> dict[str, list[object]]:
        return {sheet.title: list(sheet.values) for sheet in load_workbook(io.BytesIO(workbook))}

    committed = values(render_questionnaire.WORKBOOK.read_bytes())
    text = render_questionnaire.TEXT.read_text(encoding="utf-8")
    assert committed == values(render_questionnaire.render(text))
    assert all("fictional sample" in str(rows[1]) for rows in committed.values())
