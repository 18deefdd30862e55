"""Frameworks of .NET."""

LANGUAGES = ("csharp",)
