"""Packages whose public names load on first use, so that a command waits only for what it needs."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module


def on_first_use(package: str, names_by_module: Mapping[str, Sequence[str]]) -> Callable[[str], object]:
    """A `__getattr__` for the package."""
    modules = {name: module for module, names in names_by_module.items() for name in names}

    def load(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    return load
