"""Scala."""

FILES = "*.scala *.sc *.sbt"
