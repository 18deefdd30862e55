"""PHP."""

FILES = "*.php *.phtml"
