"""Bytes to triples. Nothing here touches the network or the disk."""

from foafrec.read.graphs import to_rdflib
from foafrec.read.limits import NotRdf
from foafrec.read.syntax import parse, parse_and_weigh

__all__ = ["NotRdf", "parse", "parse_and_weigh", "to_rdflib"]
