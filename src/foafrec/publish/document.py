"""The user's own document: what it says, and the least change that makes it say something else."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from foafrec.errors import InvalidValue, NotFound, Refused, Unreadable
from foafrec.model.people import Mention
from foafrec.model.terms import FOAF, TYPE
from foafrec.model.triples import Triple
from foafrec.publish.folder import file_at, url_of
from foafrec.publish.rdfxml import XmlFile
from foafrec.publish.trees import as_trees, is_blank
from foafrec.publish.turtle import TurtleFile
from foafrec.settings import Settings
from foafrec.sources.rdf.extract import RdfDocument
from foafrec.sources.rdf.extract.author import Authorship
from foafrec.sources.rdf.extract.index import Index
from foafrec.sources.rdf.extract.people import DescribedPeople
from foafrec.sources.rdf.read import parse

GROUP = FOAF + "Group"
SYNTAXES: dict[str, type[TurtleFile | XmlFile]] = {".ttl": TurtleFile, ".rdf": XmlFile, ".xml": XmlFile}
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str, what: str) -> str:
    """The text, trimmed, if both syntaxes can hold it."""
    if _UNWRITABLE.search(text):
        raise InvalidValue(
            f"The {what} holds a control character, or bytes that are not UTF-8. Type it again."
        )
    return text.strip()


def syntax_of(path: Path) -> type[TurtleFile | XmlFile]:
    if path.suffix.lower() not in SYNTAXES:
        raise InvalidValue(
            f"foafrec writes Turtle (.ttl) and RDF/XML (.rdf), and {path.name} is named as neither."
        )
    return SYNTAXES[path.suffix.lower()]


class OwnDocument:
    def __init__(self, path: Path, body: bytes, settings: Settings, on_disk: bytes | None = None) -> None:
        """`on_disk` is what the file held when it was read, or None for a new document."""
        self.path, self.body, self.url, self.on_disk = path, body, url_of(path.name), on_disk
        self._settings = settings
        try:
            self.description = RdfDocument(parse(body, self.url, "", settings).triples, self.url)
        except (Unreadable, Refused) as error:
            raise type(error)(
                f"{path} cannot be read: {str(error).rstrip('.')}. Nothing was changed."
            ) from None

    @classmethod
    def read(cls, path: Path, settings: Settings) -> "OwnDocument":
        with path.open("rb") as file:
            body = file.read(settings.max_document_bytes + 1)
        if len(body) > settings.max_document_bytes:
            raise Refused(f"{path} is over {settings.max_document_bytes:,} bytes (max_document_bytes).")
        return cls(path, body, settings, on_disk=body)

    @cached_property
    def author(self) -> Mention:
        return self.description.content(None).author

    @cached_property
    def author_node(self) -> str:
        """The author's IRI, or their label among `triples`."""
        index = Index(self.triples, self.url)
        nodes = Authorship(index, DescribedPeople(index)).signer(None)
        if len(nodes) != 1:
            raise Unreadable(f"{self.path} does not say who wrote it. Name its author with foaf:maker.")
        return nodes[0]

    @cached_property
    def is_group(self) -> bool:
        return (self.author.webid, TYPE, GROUP) in self.triples

    @property
    def signature_path(self) -> Path:
        return self._first_file(self.description.signatures) or Path(f"{self.path}.asc")

    @property
    def key_path(self) -> Path | None:
        """The key file that it names, if that is in its folder."""
        return self._first_file(self.description.keys)

    def _first_file(self, urls: Sequence[str]) -> Path | None:
        return next(filter(None, (file_at(url, self.path.parent) for url in urls)), None)

    @cached_property
    def _file(self) -> TurtleFile | XmlFile:
        try:
            return syntax_of(self.path)(self.body, self.url)
        except Unreadable as error:
            raise Unreadable(f"{self.path} cannot be edited, because {error}.") from None

    @cached_property
    def _pieces(self) -> list[list[Triple]]:
        file = self._file
        return [parse(piece, self.url, file.media_type, self._settings).triples for piece in file.pieces()]

    @cached_property
    def triples(self) -> list[Triple]:
        """With the blank node labels that `edited` knows them by."""
        return [triple for piece in self._pieces for triple in piece]

    def edited(
        self, removed: Collection[Triple], added: Sequence[Triple], swapped: Mapping[Triple, Triple]
    ) -> "OwnDocument":
        """Only statements that change are written anew. What is added goes in the first that loses any."""
        pieces = {
            number: [swapped.get(triple, triple) for triple in piece if triple not in removed]
            for number, piece in enumerate(self._pieces)
            if any(triple in removed or triple in swapped for triple in piece)
        }
        end = len(self._pieces)
        place = next((n for n in pieces if any(triple in removed for triple in self._pieces[n])), end)
        pieces[place] = [*added, *pieces.get(place, ())]
        mentions = Counter(
            node
            for piece in (dict(enumerate(self._pieces)) | pieces).values()
            for node in {node for subject, _, value in piece for node in (subject, value) if is_blank(node)}
        )
        shared = {node for node, count in mentions.items() if count > 1 and isinstance(node, str)}
        trees = {number: as_trees(piece, shared) for number, piece in pieces.items()}
        appended = trees.pop(end, [])
        return OwnDocument(self.path, self._file.rewritten(trees, appended), self._settings, self.on_disk)


def configured_document(settings: Settings) -> OwnDocument:
    if not settings.document:
        raise NotFound("You have no document yet. Start one with `foafrec init`, or keep opinions --private.")
    path = Path(settings.document).expanduser().absolute()
    if not path.is_file():
        raise NotFound(f"Your document {path} is missing. If it has moved, run `foafrec init --file FILE`.")
    return OwnDocument.read(path, settings)
