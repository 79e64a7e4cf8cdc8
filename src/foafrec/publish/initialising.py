"""`init`: starting a document of one's own, or changing the one that the settings name."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import tomlkit

from foafrec.ask.people import PersonLookup
from foafrec.errors import FoafrecError, InvalidValue, NotFound, Refused
from foafrec.model.people import Mention, as_mailbox, has_mailbox, mailbox_hash, mention_of, same_person
from foafrec.model.triples import Literal
from foafrec.model.urls import document_url
from foafrec.publish.agent import Agent
from foafrec.publish.document import SYNTAXES, OwnDocument, syntax_of, writable
from foafrec.publish.folder import publishable
from foafrec.publish.journal import publishing_lock
from foafrec.publish.key_choice import KeyChoice
from foafrec.publish.key_file import KeyFile
from foafrec.publish.profile import HOMEPAGE, link_from_profile, new_document, with_key, with_property
from foafrec.publish.sequoia_keys import SequoiaKey
from foafrec.publish.signing import Published, sign_and_save
from foafrec.publish.statements import NAME
from foafrec.settings import Settings, private_folder, settings_file
from foafrec.store import Store
from foafrec.store.schedule import remove_seed
from foafrec.web import as_url

_NAME_BESIDE_PROFILE = "recommendations"


class MissingDetail(InvalidValue):
    """A new document needs the `argument` "name" or "email"."""

    def __init__(self, argument: str) -> None:
        super().__init__(f"A new document needs --{argument}.")
        self.argument = argument


class WouldSwitch(Refused):
    """`init` would put another person or document in the settings. `finding` says whom it would replace."""

    def __init__(self, finding: str, advice: str) -> None:
        super().__init__(f"{finding} Nothing was changed. {advice}")
        self.finding = finding


class Initialised(NamedTuple):
    published: Published
    made_key: bool
    started: bool
    """False if the document was there already."""
    group: bool
    configured: bool
    """Whether it is now the document in the settings. A group's does not displace its organiser's."""
    changes: tuple[str, ...]
    """What was changed in a document that was there already."""
    secret_file: Path | None
    """Where the secret key is, unless GnuPG has it."""
    profile: Path | None = None
    """The FOAF file that was there before, and was left alone."""
    link: str = ""
    """The line for `profile` that links it to the new document."""


def init(
    store: Store,
    name: str | None = None,
    email: str | None = None,
    file: str | Path | None = None,
    *,
    key: str | None = None,
    create_key: bool = False,
    new_key: bool = False,
    hand_over: bool = True,
    homepage: str | None = None,
    group: bool = False,
    switch: bool = False,
    agent: Agent | None = None,
) -> Initialised:
    """Start and sign a document, and save it and its key in the settings file as the user's.

    If `file` (by default the configured document) is one that `init` made, it is kept, and only what is
    given changes. Any other FOAF file is left alone, and the document goes beside it. Replacing another
    person or document in the settings takes `switch`.
    """
    settings, agent = store.settings, agent or Agent()
    name, mailbox = _checked_name(name), _checked_mailbox(email)
    home = public_url(homepage, "home page") if homepage else None
    with publishing_lock():
        current = _absolute(settings.document) if settings.document else None
        path = _absolute(file or current or _default_file(agent))
        if not (file or name or path.exists()) and current:
            raise NotFound(
                f"Your document {path} is missing. If it has moved, give its new place with --file."
            )
        path, earlier, profile = _place(path, path == current, mailbox, settings)
        if earlier:
            _check_author(earlier, mailbox, group)
            group, mailbox = earlier.is_group, mailbox or _mailbox_of(earlier, agent)
        elif not name or not (mailbox or group):
            raise MissingDetail("email" if name else "name")
        person = Mention(name or (earlier.author.name if earlier else ""), (mailbox,) if mailbox else ())

        choice = KeyChoice(
            agent, person, earlier, wanted=key, create_key=create_key, new_key=new_key, hand_over=hand_over
        )
        known = person._replace(fingerprints=choice.fingerprints)
        configured = switch or path == current or _may_configure(store, known, current, earlier, group)
        secret = choice.get_key(path.parent)

        me = Mention(
            person.name, hashes=tuple(map(mailbox_hash, person.mailboxes)), fingerprints=(secret.fingerprint,)
        )
        if earlier:
            document = with_key(earlier, secret.fingerprint)
        else:
            document = new_document(path, me, settings, group=group)
        changes = list(choice.changes(secret))
        if name and name != document.author.name:
            changes.append(f'Changed the name from "{document.author.name}" to "{name}".')
            document = with_property(document, NAME, Literal(name))
        if homepage is not None:
            changes.append(f"Changed the home page to {home}." if home else "Removed the home page.")
            document = with_property(document, HOMEPAGE, home)

        also = {}
        if configured:
            also[settings_file()] = _settings_with(me=secret.fingerprint, document=str(path))
        for each in (path, *also):
            each.parent.mkdir(parents=True, exist_ok=True)
        published = sign_and_save(store, document, secret, replaces=choice.old_key, also=also)
        if configured and current and current != path and not switch:
            remove_seed(store, as_url(str(current)))  # it has moved
    return Initialised(
        published,
        made_key=choice.key is None,
        started=earlier is None,
        group=group,
        configured=configured,
        changes=tuple(changes) if earlier else (),
        secret_file=secret.path if isinstance(secret, SequoiaKey) else None,
        profile=profile.path if profile else None,
        link=link_from_profile(profile, path) if profile else "",
    )


def public_url(text: str, what: str) -> str:
    url = writable(text, what)
    if not (url.lower().startswith(("http:", "https:")) and document_url(url) and publishable(url, Path())):
        raise InvalidValue(f'The {what} must be a public URL, such as https://example.org/, not "{url}".')
    return url.replace(" ", "%20")


def _checked_name(name: str | None) -> str:
    tidy = " ".join(writable(name or "", "name").split())
    if name is not None and (not tidy or set(tidy) & set("<>")):
        raise InvalidValue("The name must not be empty, or hold < or >.")
    return tidy


def _checked_mailbox(email: str | None) -> str:
    mailbox = as_mailbox(writable(email or "", "mailbox"))
    if email is not None and not mailbox:
        raise InvalidValue(f'"{email}" is not a mailbox, such as alice@example.org.')
    return mailbox or ""


def _absolute(file: str | Path) -> Path:
    path = Path(file).expanduser().absolute()
    if path.is_dir():
        raise InvalidValue(f"{file} is a folder. Name the document too, such as {Path(file, 'foaf.ttl')}.")
    return path.parent.resolve() / path.name


def _default_file(agent: Agent) -> Path:
    """In the working folder, unless that holds the secret key, as the home folder does."""
    holds_secret = not agent.has_gnupg and private_folder().resolve().is_relative_to(Path.cwd().resolve())
    return Path("public" if holds_secret else "", "foaf.ttl")


def _place(
    path: Path, configured: bool, mailbox: str, settings: Settings
) -> tuple[Path, OwnDocument | None, OwnDocument | None]:
    """Where the document goes, the one that is there already, and the other FOAF file that it goes beside."""
    earlier, profile = OwnDocument.read(path, settings) if path.exists() else None, None
    if earlier and not configured and not _was_made_by_init(earlier, mailbox):
        profile = earlier
        path = path.with_name(_NAME_BESIDE_PROFILE + (path.suffix if path.suffix in SYNTAXES else ".ttl"))
        earlier = OwnDocument.read(path, settings) if path.exists() else None
        if earlier and not _was_made_by_init(earlier, mailbox):
            raise FoafrecError(f"{profile.path} and {path} both exist already. Give --file a new name.")
    syntax_of(path)
    return path, earlier, profile


def _was_made_by_init(document: OwnDocument, mailbox: str) -> bool:
    """Whether it is a signed document in foafrec's vocabulary, by the holder of `mailbox` if one is given."""
    return (
        b"w3id.org/foafrec/ns#" in document.body
        and bool(document.author.fingerprints and document.description.signatures)
        and (not mailbox or has_mailbox(document.author, mailbox))
    )


def _check_author(document: OwnDocument, mailbox: str, group: bool) -> None:
    author = document.author
    whose = f"{document.path} is the document of {author.name or 'someone else'}"
    if group and not document.is_group:
        raise Refused(
            f"{whose}, not of a group. Give the group a folder of its own, with --file group/foaf.ttl."
        )
    if mailbox and (author.hashes or author.mailboxes) and not has_mailbox(author, mailbox):
        raise Refused(
            f"{whose}, whose mailbox is not {mailbox}. Nothing was changed. "
            "To start another document, name a new file with --file."
        )


def _mailbox_of(document: OwnDocument, agent: Agent) -> str:
    """The author's mailbox. The document may give only its hash, so it is looked for on keys."""
    author, published = document.author, KeyFile(document.key_path)
    candidates = [box for key in published.keys for box in sorted(published.mailboxes(key))]
    candidates += [box for key in agent.secret_keys() for box in key.mailboxes]
    found = (box for box in (*candidates, *author.mailboxes) if has_mailbox(author, box))
    return next(found, "")


def _may_configure(
    store: Store, person: Mention, current: Path | None, earlier: OwnDocument | None, group: bool
) -> bool:
    """Whether the settings can name this person's document without dropping another person or document."""
    settings = store.settings
    in_use = OwnDocument.read(current, settings) if current and current.is_file() else None
    me = in_use.author if in_use else _configured_person(store)
    is_me = me is None or same_person(person, me)
    if is_me and (earlier or not in_use) and not (group and in_use and not in_use.is_group):
        return True
    if group and is_me:
        raise Refused(
            "A group needs a mailbox and a key that are not your own. Change --email, or leave it out."
        )
    if group:
        return False
    if in_use and is_me:
        raise WouldSwitch(
            f"Your document is {current}, and a new one would hold none of its recommendations.",
            "To move it, move its folder first. To start again, add --switch.",
        )
    raise WouldSwitch(
        f"The settings in {settings_file()} are those of {(me and me.name) or settings.me}.",
        "Add --switch to replace them, or give this person a settings file of their own with FOAFREC_CONFIG.",
    )


def _configured_person(store: Store) -> Mention | None:
    """Whom `me` names, if that can be told by a mailbox or a key."""
    me = mention_of(store.settings.me)
    if store.settings.me and not me.mailboxes:
        with suppress(NotFound):
            me = PersonLookup(store).find(store.settings.me)
    return me if me.mailboxes or me.hashes or me.fingerprints else None


def _settings_with(**values: str) -> bytes:
    """The content of the settings file, with these values set and its comments and layout kept."""
    path = settings_file()
    text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
    table = tomlkit.parse(text.replace("\r\n", "\n"))
    table.update(values)
    return table.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
