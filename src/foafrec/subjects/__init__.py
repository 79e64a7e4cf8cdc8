"""Subjects: what they are called, and whose opinions count in which."""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports

if TYPE_CHECKING:
    from foafrec.subjects.catalogue import describe_subject as describe_subject
    from foafrec.subjects.catalogue import list_sources as list_sources
    from foafrec.subjects.catalogue import list_subjects as list_subjects
    from foafrec.subjects.labels import label_of as label_of
    from foafrec.subjects.loading import add_vocabulary as add_vocabulary
    from foafrec.subjects.loading import learn_overlaps as learn_overlaps
    from foafrec.subjects.loading import remove_source as remove_source
    from foafrec.subjects.naming import find_subject as find_subject
    from foafrec.subjects.related import relevance as relevance
    from foafrec.subjects.search import complete_subject as complete_subject
else:
    __getattr__, __all__ = lazy_exports(__name__)
