"""Rust."""

FILES = "*.rs"
