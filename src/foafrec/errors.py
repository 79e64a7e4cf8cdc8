"""The exceptions. A message names the thing, the cause and the next step."""

from collections.abc import Iterable


class FoafrecError(Exception):
    """A failure that the user can act on. The command line prints it and exits with `exit_code`."""

    exit_code = 1


class InvalidValue(FoafrecError, ValueError):
    """An argument or a setting that is not valid."""

    exit_code = 2


class NotFound(FoafrecError, LookupError):
    """A person, subject or thing that is unknown, or whose name is ambiguous."""


class Unreadable(FoafrecError):
    """A file or response that cannot be parsed. The message gives the position and the cause."""


class Refused(FoafrecError):
    """Input past a limit, or a URL that must not be fetched."""


class StoreError(FoafrecError):
    """A store that is damaged, too new, or cannot be written."""


class StoreBusy(StoreError):
    """Another crawl holds the store."""

    exit_code = 75


def did_you_mean(names: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if there are no `names`."""
    listed = " or ".join(f'"{name}"' for name in names)
    return f" Did you mean {listed}?" if listed else ""
