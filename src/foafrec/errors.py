"""What can go wrong. A message names the thing, the cause and the next step."""


class FoafrecError(Exception):
    """A failure that the user can act on. The command line prints it and exits with `exit_code`."""

    exit_code = 1


class InvalidValue(FoafrecError, ValueError):
    """An argument or a setting that makes no sense."""

    exit_code = 2


class NotFound(FoafrecError, LookupError):
    """A person, subject or thing that is unknown, or that several answer to."""


class Unreadable(FoafrecError):
    """Bytes that are not what they should be. The message gives the place and the cause."""


class Refused(FoafrecError):
    """Input past a limit, or an address that is off limits."""


class StoreError(FoafrecError):
    """A store that is damaged, too new, or cannot be written."""


class StoreBusy(StoreError):
    """Another crawl holds the store."""

    exit_code = 75
