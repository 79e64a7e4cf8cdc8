"""Analysis of competing hypotheses. Only the `weigh` command and its reports import this package."""

from foafrec.weigh.analysis import Analysis, analyse
from foafrec.weigh.model import Model
from foafrec.weigh.reading import read_model

__all__ = ["Analysis", "Model", "analyse", "read_model"]
