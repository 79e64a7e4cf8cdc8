"""The blocked people and hosts, as text or as JSON."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from foafrec.model.json_types import Constraint
from foafrec.report.terminal import print_table, print_text


class BlockJson(TypedDict):
    kind: Annotated[str, Constraint(enum=["person", "host"])]
    label: str


class BlocksJson(TypedDict):
    blocks: list[BlockJson]


def blocks_json(blocks: Sequence[tuple[str, str]]) -> BlocksJson:
    return {"blocks": [{"kind": kind, "label": label} for kind, label in blocks]}


def print_blocks(blocks: Sequence[tuple[str, str]]) -> None:
    if blocks:
        print_table(["Kind", "Blocked"], blocks)
    else:
        print_text("Nothing is blocked.")
