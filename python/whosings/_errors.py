"""The library's failures as exceptions. Each message names the file and the cause."""

from typing import Any


class Error(Exception):
    """The base of this package's exceptions."""


class UsageError(Error, ValueError):
    """A wrong call, such as an unknown option."""


class InputError(Error):
    """An input is missing, damaged, past a limit or of no use."""


class OutputError(Error):
    """A result could not be written."""


class DatabaseError(Error):
    """The database could not be opened, read or changed, or lacks what the call needs."""


class ModelError(Error):
    """Weights are damaged, or a model cannot be fitted."""


class SomeFilesFailed(InputError):
    """A job ran to its end, and some of its files failed.

    `failures` has a sentence for each of them, and `records` all that `run` would have returned.
    """

    def __init__(self, failures: list[str], records: list[dict[str, Any]]) -> None:
        super().__init__(failures, records)
        self.failures = failures
        self.records = records

    def __str__(self) -> str:
        more = len(self.failures) - 1
        return self.failures[0] + (f" (and {more} more)" if more else "")


class WhosingsWarning(UserWarning):
    """A file got an answer but was damaged, or the library has advice."""
