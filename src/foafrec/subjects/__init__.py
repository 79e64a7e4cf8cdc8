"""Subjects: what they are called, and whose opinions count in which."""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use

if TYPE_CHECKING:
    from foafrec.subjects.catalogue import describe_subject, list_sources, list_subjects
    from foafrec.subjects.labels import label_of
    from foafrec.subjects.loading import add_vocabulary, learn_overlaps, remove_source
    from foafrec.subjects.naming import find_subject
    from foafrec.subjects.related import relevance
    from foafrec.subjects.search import complete_subject
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "catalogue": ["describe_subject", "list_sources", "list_subjects"],
            "labels": ["label_of"],
            "loading": ["add_vocabulary", "learn_overlaps", "remove_source"],
            "naming": ["find_subject"],
            "related": ["relevance"],
            "search": ["complete_subject"],
        },
    )

__all__ = [
    "add_vocabulary",
    "complete_subject",
    "describe_subject",
    "find_subject",
    "label_of",
    "learn_overlaps",
    "list_sources",
    "list_subjects",
    "relevance",
    "remove_source",
]
