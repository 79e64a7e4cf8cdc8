"""Changing the user's settings file, keeping its comments and layout."""

import tomlkit

from foafrec.settings import settings_file


def settings_with(**values: str) -> bytes:
    """The content of the settings file, with these values set."""
    path = settings_file()
    text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
    table = tomlkit.parse(text.replace("\r\n", "\n"))
    table.update(values)
    return table.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
