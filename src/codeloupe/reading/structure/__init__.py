"""The headings, paragraphs, list items and table rows in the text of a document."""
