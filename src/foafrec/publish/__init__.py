"""Writing and signing one's own document."""

from foafrec.publish.actions import Recorded, Withdrawn, recommend, sign, withdraw
from foafrec.publish.agent import Agent, NoKey
from foafrec.publish.joining import Joined, init
from foafrec.publish.sealing import Published
from foafrec.publish.statements import Evidence

__all__ = [
    "Agent",
    "Evidence",
    "Joined",
    "NoKey",
    "Published",
    "Recorded",
    "Withdrawn",
    "init",
    "recommend",
    "sign",
    "withdraw",
]
