"""Subjects: what they are called, and whose opinions count in which."""

from foafrec.subjects.labels import label_of
from foafrec.subjects.naming import find_subject
from foafrec.subjects.routes import relevance
from foafrec.subjects.search import complete_subject

__all__ = ["complete_subject", "find_subject", "label_of", "relevance"]
