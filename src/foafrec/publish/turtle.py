"""Changing some statements of a Turtle file, and leaving every other byte alone."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from foafrec.errors import Unreadable
from foafrec.model.terms import PREFIXES, TYPE, XSD
from foafrec.model.triples import Literal
from foafrec.publish.folder import relative
from foafrec.publish.trees import ResourceTree, is_blank

_WORD = r"""(?:[^\s\#<>"'.,;()\[\]\\]|\\.)"""
_TOKEN = re.compile(
    rf"""(?P<blank> [\s\ufeff]+ | \#[^\r\n]* ) | << | <[^>]*>
    | "{{3}} (?:[^"\\]|\\.|"(?!""))*+ "{{3}} | " (?:[^"\\]|\\.)*+ "
    | '{{3}} (?:[^'\\]|\\.|'(?!''))*+ '{{3}} | ' (?:[^'\\]|\\.)*+ '
    | (?:\.(?=\d))? {_WORD}++ (?:\.+{_WORD}++)*+ | .""",
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(r"@?(?:prefix|base)$|@prefix\S*:", re.IGNORECASE)
_PREFIX = re.compile(r"prefix\s*([^\s:]*):\s*<([^>]*)>", re.IGNORECASE)
_LOCAL_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_BARE = {XSD + "decimal": re.compile(r"-?[0-9]+\.[0-9]+"), XSD + "integer": re.compile(r"-?[0-9]+")}
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


class _Statement(NamedTuple):
    start: int
    end: int
    directives: str
    """Those in force."""


class TurtleFile:
    media_type = "text/turtle"
    EMPTY = (
        "".join(f"@prefix {name + ':':5} <{iri}> .\n" for name, iri in PREFIXES.items() if name != "rdf")
    ).encode()

    def __init__(self, body: bytes, base: str) -> None:
        try:
            self._text = body.decode()
        except UnicodeDecodeError:
            raise Unreadable("it is not UTF-8; save it in that encoding") from None
        self._base = base
        self._statements, self._directives = [], ""
        for start, end, is_directive in _spans(self._text):
            if is_directive:
                self._directives += self._text[start:end] + "\n"
            else:
                self._statements.append(_Statement(start, end, self._directives))

    def pieces(self) -> list[bytes]:
        """Each statement as a document of its own."""
        return [(directives + self._text[start:end]).encode() for start, end, directives in self._statements]

    def rewritten(
        self, changes: Mapping[int, Sequence[ResourceTree]], added: Sequence[ResourceTree]
    ) -> bytes:
        text = self._text
        newline = "\r\n" if "\r\n" in text else "\n"
        for number in sorted(changes, reverse=True):
            start, end, directives = self._statements[number]
            before, after = text[:start], text[end:]
            if not changes[number] and after.startswith(newline) and before.endswith(newline):
                before = before.removesuffix(newline) if before.endswith(newline * 2) else before
                after = after.removeprefix(newline)
            text = before + self._written(changes[number], directives).replace("\n", newline) + after
        if added:
            ending = "" if text.endswith("\n") else "\n"
            text += f"{ending}\n{self._written(added, self._directives)}\n".replace("\n", newline)
        return text.encode()

    def line(self, tree: ResourceTree) -> str:
        """How the file would say this."""
        return " ".join(self._written([tree], self._directives).split())

    def _written(self, trees: Sequence[ResourceTree], directives: str) -> str:
        writer = _Writer({iri: name for name, iri in dict(_PREFIX.findall(directives)).items()}, self._base)
        return "\n\n".join(
            f"{writer.term(tree.name) if tree.name else '[]'} {writer.properties(tree, 1)} ."
            for tree in trees
        )


def _spans(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each statement of sound Turtle starts and ends, and whether it is a directive."""
    start, first = 0, ""
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "blank":
            continue
        if not first:
            start, first = token.start(), token[0]
        is_directive = bool(_DIRECTIVE.match(first))
        # SPARQL's way of writing a directive has no full stop.
        if token[0] == "." or (is_directive and first[0] != "@" and token[0][0] == "<"):
            yield start, token.end(), is_directive
            first = ""


class _Writer(NamedTuple):
    prefixes: Mapping[str, str]
    base: str

    def properties(self, tree: ResourceTree, depth: int) -> str:
        said = (f"{'a' if p == TYPE else self.term(p)} {self.term(o, depth)}" for p, o in tree.properties)
        return f" ;\n{'    ' * depth}".join(said)

    def term(self, value: str | Literal | ResourceTree, depth: int = 0) -> str:
        if isinstance(value, ResourceTree):
            return f"[ {self.properties(value, depth + 1)} ]"
        if isinstance(value, Literal):
            return self._literal(value)
        if is_blank(value):
            return value
        for namespace, prefix in self.prefixes.items():
            if value.startswith(namespace) and _LOCAL_NAME.fullmatch(value, len(namespace)):
                return f"{prefix}:{value.removeprefix(namespace)}"
        return "<" + _NOT_IN_IRI.sub(lambda found: f"%{ord(found[0]):02X}", relative(value, self.base)) + ">"

    def _literal(self, value: Literal) -> str:
        if value.datatype in _BARE and _BARE[value.datatype].fullmatch(value.text):
            return value.text
        quoted = json.dumps(value.text, ensure_ascii=False)  # JSON's escapes are all Turtle's too
        if value.language:
            return f"{quoted}@{value.language}"
        return f"{quoted}^^{self.term(value.datatype)}" if value.datatype else quoted
