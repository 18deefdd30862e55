"""C."""

FILES = "*.c *.h"
