"""Excel's number formats, which charts in Word and PowerPoint use too."""

from codeloupe.reading.documents.office.number_formats.values import (
    formatted_number,
    formatted_text,
)

__all__ = ["formatted_number", "formatted_text"]
