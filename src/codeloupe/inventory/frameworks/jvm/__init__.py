"""Frameworks of Java and Kotlin."""

LANGUAGES = ("java", "kotlin")
