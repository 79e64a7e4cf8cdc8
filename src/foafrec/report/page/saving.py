"""Putting a page where a web server may be reading the last one."""

import secrets
import shutil
from pathlib import Path

from foafrec.errors import FoafrecError, InvalidValue


def save_page(page: str, path: str | Path) -> None:
    """Replace the file in one step, keeping its permissions. Nothing but a page is ever written over."""
    target = Path(path).expanduser().resolve()
    if target.exists() and not _is_page(target):
        raise InvalidValue(f"{path} exists and is not an HTML page, so it was left alone. Choose another -o.")
    draft = target.with_name(f".foafrec-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(page.encode())
        draft.replace(target)
    except OSError as error:
        raise FoafrecError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def _is_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() in (".html", ".htm") or file.read(14).lower() in (b"", b"<!doctype html")
