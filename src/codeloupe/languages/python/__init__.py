"""Python."""

FILES = "*.py *.pyi *.pyw *.wsgi sconstruct sconscript"
