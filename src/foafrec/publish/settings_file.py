"""Changing the user's settings file without disturbing it."""

import json
import re
import tomllib

from foafrec.errors import FoafrecError
from foafrec.settings import settings_file


def settings_with(**values: str) -> bytes:
    """The settings file with these values set, and every other line as it was."""
    path = settings_file()
    text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
    wanted = tomllib.loads(text) | values
    newline = "\r\n" if "\r\n" in text else "\n"
    for name, value in values.items():
        setting = f"{name} = {json.dumps(value, ensure_ascii=False)}"
        old = re.search(
            rf"""^[ \t]*["']?{name}["']?[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)*"|'[^'\n]*')""", text, re.M
        )
        if old:
            text = text[: old.start()] + setting + text[old.end() :]
        else:
            text += ("" if text[-1:] in "\n" else newline) + setting + newline
    try:
        if tomllib.loads(text) == wanted:
            return text.encode()
    except ValueError:
        pass
    raise FoafrecError(f"`me` and `document` cannot be set in {path}. Remove them from it, and try again.")
