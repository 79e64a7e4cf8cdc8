"""Every limit and default, and where the user's own values come from."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from math import inf
from pathlib import Path
from typing import Any, Self

import platformdirs

from foafrec.errors import InvalidValue

METHODS = ("subjective", "dempster", "certainty", "levels", "credal")
MAPPING_RULES = ("cautious", "swad")
MB = 1024 * 1024
DAY = 86_400.0


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`Settings()` holds the defaults. `Settings.load()` also reads the settings file and the environment."""

    db: str = ""
    me: str = ""
    document: str = ""
    offline: bool = False

    # Asking
    method: str = "subjective"
    mapping_rule: str = "cautious"
    base_rate: float = 0.5
    query_seconds: float = 60.0
    max_query_rows: int = 2_000_000

    # Crawling
    max_documents: int = 100_000
    max_crawl_seconds: float = 6 * 3600.0
    max_stranger_seconds: float = 300.0
    max_depth: int = 100
    jobs: int = 0
    scheduler: str = ""
    accept_weak: bool = False
    key_directory: bool = True
    refresh_seconds: float = 20 * 3600.0
    max_refresh_seconds: float = 7 * DAY
    stale_seconds: float = 30 * DAY
    history_seconds: float = 365 * DAY

    # Politeness
    contact: str = ""
    delay: float = 0.0
    max_delay: float = 30.0
    requests_per_host: int = 2
    retries: int = 2
    timeout: float = 20.0
    max_redirects: int = 10

    # Sizes
    max_store_bytes: int = 4096 * MB
    max_stranger_bytes: int = 64 * MB
    max_document_bytes: int = 5 * MB
    max_signature_bytes: int = MB // 16
    max_key_bytes: int = MB
    max_vocabulary_bytes: int = 256 * MB
    max_table_bytes: int = 256 * MB
    max_triples: int = 200_000
    max_links: int = 10_000
    max_nesting: int = 100
    clock_skew_seconds: float = 600.0

    # Subjects: the share of an opinion in one subject that counts in the one asked about
    mapping_services: tuple[str, ...] = ()
    max_lookups: int = 1_000
    max_lookup_bytes: int = 32 * MB
    lookup_seconds: float = 120.0
    max_mapping_steps: int = 3
    min_overlap: float = 0.05
    overlap_close: float = 0.85
    overlap_major: float = 0.7
    overlap_minor: float = 0.25
    overlap_from_narrower: float = 0.7
    overlap_from_broader: float = 0.4
    overlap_related: float = 0.2

    def __post_init__(self) -> None:
        for field in fields(self):
            if fault := _fault(field, getattr(self, field.name)):
                raise InvalidValue(f"The setting {field.name} {fault}, not {getattr(self, field.name)!r}.")

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """Flags beat `FOAFREC_*` variables, which beat the settings file. A flag of None is not given."""
        values: dict[str, Any] = _read_file(settings_file())
        for field in fields(cls):
            if text := os.environ.get(f"FOAFREC_{field.name.upper()}"):
                values[field.name] = _parse(field, text)
        return cls(**values | {name: value for name, value in flags.items() if value is not None})

    @property
    def store_path(self) -> Path:
        return (
            Path(self.db).expanduser() if self.db else platformdirs.user_data_path("foafrec") / "foafrec.db"
        )


def settings_file() -> Path:
    """The settings file, whether or not it exists."""
    chosen = os.environ.get("FOAFREC_CONFIG")
    return Path(chosen).expanduser() if chosen else platformdirs.user_config_path("foafrec") / "settings.toml"


def private_folder() -> Path:
    """Where secret keys and unfinished changes are kept: beside the settings file, if that is writable."""
    path = settings_file().absolute()
    if path.exists() and not (path.is_file() and os.access(path.parent, os.W_OK)):
        return platformdirs.user_data_path("foafrec") / "private"
    return path.with_name(f"{path.stem}-private")


def journal_file() -> Path:
    """The file that exists while the published folder is being changed, or after that was interrupted."""
    return private_folder() / "unfinished.json"


_CHOICES = {"method": METHODS, "mapping_rule": MAPPING_RULES}
_SHARES = ("base_rate", "min_overlap", "overlap_")
_POSITIVE = ("requests_per_host", "timeout", "max_documents", "max_crawl_seconds", "query_seconds")
_TRUTHS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def _fault(field: Field[Any], value: Any) -> str | None:
    name = field.name
    kind: Any = type(field.default)
    if name in _CHOICES:
        return None if value in _CHOICES[name] else f"must be one of {', '.join(_CHOICES[name])}"
    if kind is bool:
        return None if isinstance(value, bool) else "must be true or false"
    if kind is str:
        return None if isinstance(value, str | Path) else "must be text in quotes"
    if kind is tuple:
        texts = isinstance(value, tuple) and all(isinstance(item, str) for item in value)
        return None if texts else 'must be a list such as ["https://example.org/sparql"]'
    if isinstance(value, bool) or not isinstance(value, int | kind):
        return "must be a whole number" if kind is int else "must be a number"
    if name.startswith(_SHARES):
        return None if 0 <= value <= 1 else "must be from 0 to 1"
    if name in _POSITIVE:
        return None if 0 < value < inf else "must be more than 0"
    return None if 0 <= value < inf else "must be 0 or more"


def _parse(field: Field[Any], text: str) -> object:
    kind: type = type(field.default)
    if kind is tuple:
        return tuple(text.split())
    try:
        return _TRUTHS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise InvalidValue(f"FOAFREC_{field.name.upper()} {_fault(field, text)}, not {text!r}.") from None


def _read_file(path: Path) -> dict[str, object]:
    try:
        table: Mapping[str, object] = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidValue(f"The settings file {path} cannot be read as UTF-8 TOML: {error}") from None
    values = {key.replace("-", "_"): tuple(v) if isinstance(v, list) else v for key, v in table.items()}
    known = [field.name for field in fields(Settings)]
    if unknown := sorted(values.keys() - known):
        from difflib import get_close_matches

        hints = "".join(f" Did you mean {name}?" for name in get_close_matches(unknown[0], known, n=1))
        raise InvalidValue(f"The settings file {path} has an unknown setting, {unknown[0]}.{hints}")
    return values
