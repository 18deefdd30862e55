"""Expected failures. Each message names the cause and the next step, and is safe to show."""

# Indexes store these reasons word for word, and `Skipped.needs_password` recognises them.
PDF_NEEDS_PASSWORD = "This PDF needs a password. Add it again with its password."
PDF_WRONG_PASSWORD = "The password is wrong for this PDF. Check it and add the file again."
ZIP_NEEDS_PASSWORD = "the archive needs its password; give it and update"


class CodeloupeError(Exception):
    """Any failure that the user can understand and act on."""


class NotFoundError(CodeloupeError):
    """A source, file, page or conversation does not exist."""


class LimitError(CodeloupeError):
    """Input is past a configured limit."""


class UnreadableError(CodeloupeError):
    """A file's content cannot be read. The message is the reason listed in the report."""


class StorageError(CodeloupeError):
    """The home folder cannot be read or written."""
