"""Questions to a store: who the experts are, and why."""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use

if TYPE_CHECKING:
    from foafrec.ask.history import changes
    from foafrec.ask.inquiry import Inquiry
    from foafrec.ask.people import accepted_changes
    from foafrec.ask.questions import assess, compare_methods, experts, explain, opinion_graph, show

__all__ = [
    "Inquiry",
    "accepted_changes",
    "assess",
    "changes",
    "compare_methods",
    "experts",
    "explain",
    "opinion_graph",
    "show",
]

# Only the questions that need a ranking wait for networkx and numpy.
__getattr__ = on_first_use(
    __name__,
    {
        "history": ["changes"],
        "inquiry": ["Inquiry"],
        "questions": ["assess", "compare_methods", "experts", "explain", "opinion_graph", "show"],
        "people": ["accepted_changes"],
    },
)
