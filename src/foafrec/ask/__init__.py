"""Questions to a store: who the experts are, and why."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foafrec.ask.inquiry import Inquiry
    from foafrec.ask.questions import assess, compare_methods, experts, explain, opinion_graph
    from foafrec.ask.whom import accepted_changes, counted_copies, find_person, find_viewer

__all__ = [
    "Inquiry",
    "accepted_changes",
    "assess",
    "compare_methods",
    "counted_copies",
    "experts",
    "explain",
    "find_person",
    "find_viewer",
    "opinion_graph",
]


def __getattr__(name: str) -> object:
    """Load networkx and numpy only for a question that needs a ranking."""
    for module in ("whom", "questions") if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
