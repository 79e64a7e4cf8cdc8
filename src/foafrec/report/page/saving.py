"""Writing a page to a file, while a web server may be reading the last one."""

from pathlib import Path

from foafrec.errors import InvalidValue
from foafrec.files import replacing

# Both are in the head of base.html. Other people's text is escaped, so it cannot forge either.
_GENERATOR = b'<meta name="generator" content="foafrec '
_PRIVATE = '<meta name="foafrec-private"'
_HEAD_BYTES = 2048


def save_page(page: str, path: str | Path) -> None:
    """Replace the file in one step, if foafrec wrote it. Only its owner may read a private page."""
    target = Path(path).expanduser()
    if target.is_file() and not is_own_page(target):
        raise InvalidValue(
            f"{path} was not written by foafrec, so it was left alone. Choose another -o, or remove the file."
        )
    with replacing(target, secret=_PRIVATE in page[:_HEAD_BYTES]) as file:
        file.write(page.encode())


def is_own_page(path: Path) -> bool:
    """Whether foafrec wrote the file. An empty one, as `touch` or `mktemp` leaves, has nothing to lose."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return not head or _GENERATOR in head
