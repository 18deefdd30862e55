"""Checks of a document's size. Each error names the limit and the setting that raises it."""

from codeloupe.errors import UnreadableError
from codeloupe.reading.model import ReadOptions


def check_page_count(count: int, noun: str, options: ReadOptions) -> None:
    if count > options.max_pages:
        raise UnreadableError(
            f"This file has {count:,} {noun}, over the limit of {options.max_pages:,}. "
            "Split it, or raise CODELOUPE_MAX_PAGES."
        )


def check_unzipped_size(size: int, options: ReadOptions) -> None:
    if size > options.max_unzipped_bytes:
        raise UnreadableError(
            f"This file unzips to {size / 1e6:,g} MB, over the limit of "
            f"{options.max_unzipped_bytes / 1e6:,g} MB. "
            "Split it, or raise CODELOUPE_MAX_UNZIPPED_MB."
        )
