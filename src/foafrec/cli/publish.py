"""`init`, `recommend`, `withdraw` and `sign`."""

import sys
from dataclasses import replace
from functools import wraps
from typing import Any, BinaryIO

import click

from foafrec import publish
from foafrec.cli.options import Command, configured, subject_option
from foafrec.errors import InvalidValue
from foafrec.logic import Opinion
from foafrec.logic.words import EXPERTISE
from foafrec.model.subjects import as_share
from foafrec.report import publish as report
from foafrec.settings import Settings
from foafrec.store import Store


def _on_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def signing(command: Command) -> Command:
    """Add `--passphrase-file`, and pass `agent`."""

    @click.option(
        "--passphrase-file",
        type=click.File("rb"),
        metavar="FILE",
        help="Take the key's passphrase from the first line of FILE, for unattended use.",
    )
    @wraps(command)
    def run(*settings: Settings, passphrase_file: BinaryIO | None, **options: Any) -> None:

        passphrase = "" if options.pop("no_passphrase", False) else None
        if passphrase_file:
            passphrase = passphrase_file.readline(1000).decode("utf-8-sig", "replace").rstrip("\r\n")
            if not passphrase or not passphrase.isprintable() or "\ufffd" in passphrase:
                raise InvalidValue(
                    f"The first line of {passphrase_file.name} must be a passphrase, in UTF-8."
                )
        command(*settings, agent=publish.Agent(ask=_on_terminal(), passphrase=passphrase), **options)

    return run


def _share(text: str) -> float:
    if (share := as_share(text)) is None:
        raise click.BadParameter(f"belief and disbelief are shares of 1, such as 0.8 or 80%, not {text}.")
    return share


def _share_or_word(text: str) -> float | str:
    return text if text.isalpha() else _share(text)


document_option = click.option("--document", metavar="FILE", help="Default: the one that `init` made.")


@click.command()
@click.option("--name", help="Your name, as others should see it.")
@click.option("--email", metavar="ADDRESS", help="The address on your key. The document gives only its hash.")
@click.option("--file", metavar="FILE", default="foaf.ttl", help="A .ttl or .rdf file. Default: foaf.ttl.")
@click.option("--key", metavar="FINGERPRINT", help="Which key, if you have several for that address.")
@click.option("--create-key", is_flag=True, help="Make a key if you have none, without asking.")
@click.option("--no-passphrase", is_flag=True, help="Leave a new key unprotected.")
@configured
@signing
def init_command(
    settings: Settings,
    name: str | None,
    email: str | None,
    file: str,
    key: str | None,
    create_key: bool,
    agent: "publish.Agent",
) -> None:
    """Start your own signed document, in a folder that any static host can serve.

    If FILE is a FOAF file that you already have, it is left alone, and the new document goes beside it.

    \b
    foafrec init --name "Alice Archer" --email alice@example.org --file site/foaf.ttl
    """

    name, email = name or _ask("--name", "Your name"), email or _ask("--email", "Your mail address")
    with Store(settings=settings) as store:
        try:
            done = publish.init(store, name, email, file, key=key, create_key=create_key, agent=agent)
        except publish.NoKey:
            if not (
                _on_terminal() and click.confirm(f"You have no key for {email}. Make one?", True, err=True)
            ):
                raise
            done = publish.init(store, name, email, file, create_key=True, agent=agent)
    report.print_initialised(done)


@click.command()
@click.argument("person", required=False)
@click.argument("extra", nargs=-1, metavar="")
@subject_option()
@click.option("--word", metavar="WORD", help=f"How good they are: {', '.join(EXPERTISE.peaks)}.")
@click.option(
    "--belief", type=_share_or_word, metavar="P", help="From 0 to 1, or a word. The rest is uncertainty."
)
@click.option("--disbelief", type=_share, metavar="P", help="From 0 to 1.")
@click.option("--positive", type=float, metavar="N", help="How often they proved right.")
@click.option("--negative", type=float, metavar="N", help="How often they proved wrong.")
@click.option("--comment", default="", help="Why you think so.")
@click.option("--work", metavar="URL", help="Rate this work, as evidence on the person that it is --by.")
@click.option("--by", metavar="PERSON", help="Who made the work.")
@click.option("--about", metavar="IRI", help="Rate this thing, or someone's named recommendation.")
@click.option("--name", help="What to call the person.")
@click.option("--fingerprint", metavar="KEY", help="The key that you know to be theirs.")
@click.option("--private", is_flag=True, help="Keep it in your store, and publish nothing.")
@document_option
@configured
@signing
def recommend_command(
    settings: Settings,
    subject: str,
    extra: tuple[str, ...],
    word: str | None,
    belief: float | str | None,
    disbelief: float | None,
    positive: float | None,
    negative: float | None,
    work: str | None,
    about: str | None,
    **details: Any,
) -> None:
    """Recommend a person in a subject, or rate a work or a thing, replacing any earlier opinion.

    PERSON is best given as the URL of their document, which is fetched and verified, so that you vouch
    for their key. A mailbox, a fingerprint or a name that the store knows will also do.

    \b
    foafrec recommend https://bob.example/foaf.ttl --subject dbr:Tea --word strong
    foafrec recommend carol@example.org --subject tea --belief 0.6 --disbelief 0.1
    foafrec recommend --work https://bob.example/oolong --by Bob -s tea --belief 1
    """

    if extra:
        raise InvalidValue(
            f'"{extra[0]}" is one argument too many. Give a word as --word strong, and put a name in quotes.'
        )
    if isinstance(belief, str):
        if word:
            raise InvalidValue("Give one word, with --word.")
        word, belief = belief, None
    opinion = _opinion(word, (belief, disbelief), (positive, negative))
    if work and not details["by"]:
        raise InvalidValue("--work needs --by PERSON. To rate a thing whoever made it, use --about.")
    with Store(settings=settings) as store:
        done = publish.recommend(store, subject, opinion, about=_thing(work, about), **details)
    report.print_recorded(done)


@click.command()
@click.argument("person", required=False)
@subject_option()
@click.option("--work", metavar="URL", help="Withdraw your rating of this work.")
@click.option("--by", hidden=True, expose_value=False)  # so that a `recommend` line can be reused
@click.option("--about", metavar="IRI", help="Withdraw your rating of this thing.")
@click.option("--private", is_flag=True, help="Withdraw only a private opinion. Default: that too.")
@document_option
@configured
@signing
def withdraw_command(
    settings: Settings, subject: str, work: str | None, about: str | None, **details: Any
) -> None:
    """Take back your opinion of a person or a thing in a subject."""

    with Store(settings=settings) as store:
        done = publish.withdraw(store, subject, about=_thing(work, about), **details)
    report.print_withdrawn(done)


@click.command()
@click.argument("file", required=False)
@configured
@signing
def sign_command(settings: Settings, file: str | None, agent: "publish.Agent") -> None:
    """Sign your document again, after editing it or renewing your key.

    FILE is by default the document that `init` made. Whatever readers would drop from it is reported.
    """

    with Store(settings=replace(settings, document=file or settings.document)) as store:
        report.print_signed(publish.sign(store, agent=agent))


def _ask(option: str, question: str) -> str:
    if not _on_terminal():
        raise click.UsageError(f"Missing option '{option}'.")
    return str(click.prompt(question, err=True))


def _thing(work: str | None, about: str | None) -> str | None:
    if work and about:
        raise InvalidValue("Give --work or --about, not both.")
    return work or about


def _opinion(
    word: str | None, shares: tuple[float | None, ...], counts: tuple[float | None, ...]
) -> "Opinion | publish.Evidence":

    ways = [word is not None, shares != (None, None), counts != (None, None)]
    if sum(ways) != 1:
        raise InvalidValue(
            "Say what you think in one way: with --word (such as strong), with --belief and --disbelief, "
            "or with --positive and --negative."
        )
    if word is not None:
        return EXPERTISE.opinion(word)
    if ways[2]:
        return publish.Evidence(*(number or 0 for number in counts))
    belief, disbelief = (number or 0.0 for number in shares)
    if belief + disbelief > 1 + 1e-9:
        raise InvalidValue(
            f"Belief and disbelief are shares of 1, so {belief:g} and {disbelief:g} are too much."
        )
    return Opinion.clamped(belief, disbelief, 1 - belief - disbelief)
