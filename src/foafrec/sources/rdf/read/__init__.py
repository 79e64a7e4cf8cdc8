"""Bytes to triples. Nothing here touches the network or the disk."""

from foafrec.sources.rdf.read.limits import NoStatements, NotRdf
from foafrec.sources.rdf.read.syntax import parse, parse_and_weigh

__all__ = ["NoStatements", "NotRdf", "parse", "parse_and_weigh"]
