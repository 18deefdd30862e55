"""Expected failures. Each message names the cause and the next step, and is safe to show."""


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
