"""Questions to a store: who the experts are, and why."""

from foafrec.ask.inquiry import Inquiry
from foafrec.ask.questions import (
    assess,
    compare_methods,
    counted_copies,
    experts,
    explain,
    find_person,
    find_viewer,
    opinion_graph,
)

__all__ = [
    "Inquiry",
    "assess",
    "compare_methods",
    "counted_copies",
    "experts",
    "explain",
    "find_person",
    "find_viewer",
    "opinion_graph",
]
