"""Putting a page where a web server may be reading the last one."""

from pathlib import Path

from foafrec.errors import InvalidValue
from foafrec.files import replacing


def save_page(page: str, path: str | Path) -> None:
    """Replace the file in one step. Nothing but a page is ever written over."""
    target = Path(path).expanduser()
    if target.is_file() and not _is_page(target):
        raise InvalidValue(f"{path} exists and is not an HTML page, so it was left alone. Choose another -o.")
    with replacing(target) as file:
        file.write(page.encode())


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() in (".html", ".htm") or file.read(14).lower() in (b"", b"<!doctype html")
