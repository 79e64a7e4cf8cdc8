"""Writing and signing one's own document."""

from foafrec.publish.actions import recommend, sign, withdraw
from foafrec.publish.agent import Agent, NoKey
from foafrec.publish.initialising import init
from foafrec.publish.statements import Evidence

__all__ = ["Agent", "Evidence", "NoKey", "init", "recommend", "sign", "withdraw"]
