"""Readers for PDF, Word, PowerPoint, Excel and CSV."""
