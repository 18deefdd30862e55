"""Expected failures. Each message names the cause and the next step, and is safe to show."""

import errno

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


class TemporaryError(CodeloupeError):
    """The same request may succeed later."""

    wait: float | None = None
    """The seconds that the server asks to wait."""


class OutOfFilesError(LimitError):
    """Not a StorageError, which callers take for damage and answer by rebuilding."""

    def __init__(self) -> None:
        super().__init__(
            "Too many files are open at once. The index is intact. Try again when other work has "
            "ended, or raise the system's limit (ulimit -n)."
        )


def raise_if_out_of_files(error: BaseException) -> None:
    """Call this before taking a failure for damage. Native libraries give only the text."""
    is_out = getattr(error, "errno", None) in (errno.EMFILE, errno.ENFILE)
    if is_out or "Too many open files" in str(error):
        raise OutOfFilesError from error
