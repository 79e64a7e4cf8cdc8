"""Starting a document of one's own."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from foafrec.errors import FoafrecError, InvalidValue
from foafrec.files import replace_together
from foafrec.model.people import Mention, as_mailbox, mailbox_hash
from foafrec.model.triples import Literal, Triple
from foafrec.publish.actions import writable
from foafrec.publish.agent import Agent, NoKey, SecretKey
from foafrec.publish.document import SYNTAXES, OwnDocument, syntax_of
from foafrec.publish.folder import locked, url_of
from foafrec.publish.settings_file import settings_with
from foafrec.publish.signing import Published, sign_and_save
from foafrec.publish.statements import FINGERPRINT, person_properties
from foafrec.publish.targets import same_person
from foafrec.publish.trees import ResourceTree, as_trees
from foafrec.publish.turtle import TurtleFile
from foafrec.settings import Settings, settings_file
from foafrec.sources.rdf.extract.terms import FOAF, HAS_KEY, MAKER, RDF, RDFS, SEE_ALSO, TYPE, WOT
from foafrec.store import Store

COMPANION = "recommendations"


class Initialised(NamedTuple):
    published: Published
    made_key: bool
    profile: Path | None = None
    """The FOAF file that was there before, and was left alone."""
    link: str = ""
    """The line for `profile` that links it to the new document."""


def init(
    store: Store,
    name: str,
    email: str,
    file: str | Path,
    *,
    key: str | None = None,
    create_key: bool = False,
    agent: Agent | None = None,
) -> Initialised:
    """Start and sign a document, and make it and its key the user's in the settings file.

    A document that `init` made earlier for this mailbox is kept, and moved to `key` if that is another.
    Any other FOAF file is left alone, and the document goes beside it.
    """
    name, mailbox = " ".join(writable(name, "name").split()), as_mailbox(writable(email, "address"))
    if not name or set(name) & set("<>"):
        raise InvalidValue("The name must not be empty, or hold < or >.")
    if not mailbox:
        raise InvalidValue(f'"{email}" is not a mail address, such as alice@example.org.')
    settings, agent = store.settings, agent or Agent()
    path = Path(file).expanduser().absolute()
    path = path.parent.resolve() / path.name
    if path.is_dir():
        raise InvalidValue(f"{file} is a folder. Name the document too, such as {Path(file, 'foaf.ttl')}.")
    me = Mention(name, hashes=(mailbox_hash(mailbox),))
    profile = None
    if path.exists() and not _is_own(existing := OwnDocument.read(path, settings), mailbox):
        profile = existing
        path = path.with_name(COMPANION + (path.suffix if path.suffix in SYNTAXES else ".ttl"))
        if path.exists() and not _is_own(OwnDocument.read(path, settings), mailbox):
            raise FoafrecError(f"{profile.path} and {path} both exist already. Give --file a new name.")
    syntax_of(path)
    earlier = OwnDocument.read(path, settings) if path.exists() else None
    named = earlier.description.content(None).author.fingerprints if earlier else ()
    secret = _choose_key(agent, mailbox, key, named)
    made_key = secret is None
    if secret is None:
        if not create_key:
            raise NoKey(
                f"Your GnuPG keyring has no key that can sign as {mailbox}. Add --create-key to make one."
            )
        secret = SecretKey(agent.make_key(name, mailbox), True, [mailbox.lower()])
    me = me._replace(fingerprints=(secret.fingerprint,))
    remembered = settings_with(me=secret.fingerprint, document=str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path.parent):
        document = _rekeyed(earlier, secret.fingerprint) if earlier else _new_document(path, me, settings)
        published = sign_and_save(store, document, secret, agent)
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    replace_together({settings_file(): remembered})
    if profile:
        return Initialised(published, made_key, profile.path, _link(profile, path))
    return Initialised(published, made_key)


def _is_own(document: OwnDocument, mailbox: str) -> bool:
    """Whether it is a signed document in foafrec's vocabulary, by the holder of this mailbox."""
    author = document.description.content(None).author
    return (
        b"w3id.org/foafrec/ns#" in document.body
        and bool(author.fingerprints and document.description.signatures)
        and same_person(Mention(mailboxes=(mailbox,)), author)
    )


def _choose_key(agent: Agent, mailbox: str, wanted: str | None, named: tuple[str, ...]) -> SecretKey | None:
    keys = [key for key in agent.secret_keys() if key.usable and mailbox.lower() in key.mailboxes]
    listing = "".join(f"\n  {key.fingerprint}" for key in keys)
    if wanted is not None:
        ending = "".join(wanted.upper().split()).removeprefix("0X")
        keys = [key for key in keys if len(ending) >= 8 and key.fingerprint.endswith(ending)]
        if not keys:
            others = f" These can:{listing}" if listing else ""
            raise FoafrecError(f"You have no key {wanted} that can sign as {mailbox}.{others}")
    keys = [key for key in keys if key.fingerprint in named] or keys
    if len(keys) > 1:
        raise FoafrecError(f"You have several keys for {mailbox}. Choose one with --key:{listing}")
    return keys[0] if keys else None


def _new_document(path: Path, me: Mention, settings: Settings) -> OwnDocument:
    url, key = url_of(path.name), "_:key"
    key_names = (f"{path.stem}{f'-{number}' if number > 1 else ''}.key" for number in count(1))
    key_name = next(name for name in key_names if not path.with_name(name).exists())
    author = f"{url}#me"
    triples: list[Triple] = [
        (url, TYPE, FOAF + "PersonalProfileDocument"),
        (url, MAKER, author),
        (url, FOAF + "primaryTopic", author),
        (url, WOT + "assurance", f"{url}.asc"),
        (author, TYPE, FOAF + "Person"),
        *((author, predicate, value) for predicate, value in person_properties(me._replace(fingerprints=()))),
        (author, HAS_KEY, key),
        (key, TYPE, WOT + "PubKey"),
        (key, FINGERPRINT, Literal(me.fingerprints[0])),
        (key, WOT + "pubkeyAddress", url_of(key_name)),
    ]
    syntax = syntax_of(path)
    return OwnDocument(path, syntax(syntax.EMPTY, url).rewritten({}, as_trees(triples)), settings)


def _rekeyed(document: OwnDocument, fingerprint: str) -> OwnDocument:
    old = document.description.content(None).author.fingerprints
    if fingerprint in old:
        return document
    swapped: dict[Triple, Triple] = {
        (node, predicate, value): (node, predicate, Literal(fingerprint))
        for node, predicate, value in document.triples
        if predicate == FINGERPRINT
        and isinstance(value, Literal)
        and "".join(value.text.upper().split()) in old
    }
    return document.edited((), (), swapped)


def _link(profile: OwnDocument, path: Path) -> str:
    """One line in the profile's own syntax."""
    name = url_of(path.name).rpartition("/")[2]
    if profile.body.lstrip().startswith((b"{", b"[")):
        return f'"{SEE_ALSO}": {{"@id": "{name}"}},'
    if profile.path.suffix.lower() in (".html", ".htm", ".xhtml"):
        return f'<a rel="{SEE_ALSO}" href="{name}">My recommendations</a>'
    if profile.path.suffix.lower() in (".ttl", ".n3", ".nt") or b"@prefix" in profile.body:
        author = profile.description.content(None).author.webid or profile.url
        return TurtleFile(profile.body, profile.url).line(
            ResourceTree(author, [(SEE_ALSO, url_of(path.name))])
        )
    text = profile.body.decode("latin-1")
    needed = (f' xmlns:{x}="{iri}"' for x, iri in (("rdfs", RDFS), ("rdf", RDF)) if f"xmlns:{x}=" not in text)
    return f'<rdfs:seeAlso{"".join(needed)} rdf:resource="{name}"/>'
