"""Writing and signing one's own document."""

from foafrec.publish.actions import recommend, recommend_many, withdraw, withdraw_all
from foafrec.publish.agent import Agent
from foafrec.publish.initialising import init
from foafrec.publish.requests import OpinionRequest
from foafrec.publish.secret_keys import NoKey
from foafrec.publish.signing import sign
from foafrec.publish.statements import Evidence
from foafrec.publish.upkeep import back_up_key, move, revoke_key

__all__ = [
    "Agent",
    "Evidence",
    "NoKey",
    "OpinionRequest",
    "back_up_key",
    "init",
    "move",
    "recommend",
    "recommend_many",
    "revoke_key",
    "sign",
    "withdraw",
    "withdraw_all",
]
