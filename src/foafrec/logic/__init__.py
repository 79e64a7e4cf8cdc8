"""Subjective logic: opinions, and the operators that combine them."""

from foafrec.logic.operators import conjunction, consensus, deduce, discount, disjunction
from foafrec.logic.opinion import VACUOUS, Opinion

__all__ = ["VACUOUS", "Opinion", "conjunction", "consensus", "deduce", "discount", "disjunction"]
