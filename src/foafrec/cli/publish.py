"""The commands that change the user's own document or key."""

from dataclasses import replace
from functools import cache
from typing import Any

import click

from foafrec import publish
from foafrec.cli.options import NO_SUBJECT, column_option, configured, subject_option
from foafrec.cli.signing import confirmed, document_option, on_terminal, signing
from foafrec.errors import InvalidValue
from foafrec.logic import Opinion
from foafrec.logic.words import EXPERTISE
from foafrec.model.subjects import ANY_SUBJECT, as_share
from foafrec.publish.initialising import MissingDetail, WouldSwitch
from foafrec.publish.key_choice import NoKeyYet
from foafrec.publish.requests import USUAL_REFERRAL
from foafrec.publish.table import read_requests
from foafrec.report import publish as report
from foafrec.settings import Settings
from foafrec.store import Store

_ONE_WAY = (
    "Say what you think in one way: with --word (such as strong), with --belief and --disbelief, "
    "or with --positive and --negative."
)


def _share(text: str) -> float:
    if (share := as_share(text)) is None:
        raise click.BadParameter(f"belief and disbelief are shares of 1, such as 0.8 or 80%, not {text}.")
    return share


def _share_or_word(text: str) -> float | str:
    return text if text.isalpha() else _share(text)


@click.command()
@click.option("--name", help="Your name, as others should see it.")
@click.option("--email", metavar="MAILBOX", help="The one on your key. The document gives only its hash.")
@click.option("--homepage", metavar="URL", help="Your home page. An empty one removes it.")
@click.option("--file", metavar="FILE", help="A .ttl or .rdf file. Default: your document, or else foaf.ttl.")
@click.option("--group", is_flag=True, help="Start the document of a community. It needs no --email.")
@click.option(
    "--key", metavar="KEY", help="Sign with this key: its fingerprint, or a backup file to restore."
)
@click.option("--create-key", is_flag=True, help="Make a key if your GnuPG keyring has none, without asking.")
@click.option("--new-key", is_flag=True, help="Make a key, and replace the document's key with it.")
@click.option(
    "--no-hand-over",
    "hand_over",
    flag_value=False,
    default=True,
    help="Replace a key that you cannot unlock.",
)
@click.option("--no-passphrase", is_flag=True, help="Leave a new key unprotected.")
@click.option("--switch", is_flag=True, help="Replace the person or document that your settings name.")
@configured
@signing
def init_command(settings: Settings, **details: Any) -> None:
    """Start your own signed document, in a folder that any static host can serve.

    Once you have one, `init` changes its name, home page or key. If FILE is some other FOAF file, it is
    left alone, and the new document goes beside it. GnuPG is used if it is installed, and is not needed.

    \b
    foafrec init --name "Alice Archer" --email alice@example.org --file site/foaf.ttl
    foafrec init --homepage https://alice.example/
    """
    with Store(settings=settings) as store:
        while True:
            try:
                return report.print_initialised(publish.init(store, **details))
            except MissingDetail as error:
                if not on_terminal():
                    raise
                details[error.argument] = click.prompt(error.argument.capitalize(), err=True)
            except NoKeyYet:
                if not confirmed("Your GnuPG keyring has no key for that mailbox. Make one?", default=True):
                    raise
                details["create_key"] = True
            except WouldSwitch as error:
                if not confirmed(f"{error.finding} Switch to this document?"):
                    raise
                details["switch"] = True


@click.command()
@click.argument("url")
@click.argument("folder")
@document_option
@configured
@signing
def move_command(settings: Settings, url: str, folder: str, agent: publish.Agent) -> None:
    """Lead readers from your old site to URL, your document's new place.

    It writes to FOLDER a signed document that only links to URL. Upload that in place of the old one.
    If the old site can redirect, do that instead.

    \b
    foafrec move https://new.example/foaf.ttl old-site
    """
    with Store(settings=settings) as store:
        report.print_moved(publish.move(store, url, folder, agent=agent), url)


@click.command()
@click.argument("people", nargs=-1, metavar="[PERSON]...")
@subject_option(required=False)
@click.option("--new-subject", is_flag=True, help="Start the subject, which nobody uses yet.")
@click.option("--referral", is_flag=True, help="Trust their recommendations, without calling them an expert.")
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
@click.option(
    "--from", "table", metavar="TABLE", help="Recommend everyone in a table. Options fill empty cells."
)
@click.option("--scale", type=float, nargs=2, metavar="WORST BEST", help="Of the table's numeric ratings.")
@column_option("rated=Speaker")
@click.option("--encoding", default="utf-8-sig", metavar="NAME", help="Of the table. Default: UTF-8.")
@click.option("--private", is_flag=True, help="Keep it in your store, and publish nothing.")
@document_option
@configured
@signing
def recommend_command(
    settings: Settings,
    people: tuple[str, ...],
    subject: str | None,
    word: str | None,
    belief: float | str | None,
    disbelief: float | None,
    positive: float | None,
    negative: float | None,
    work: str | None,
    about: str | None,
    table: str | None,
    scale: tuple[float, float] | None,
    columns: dict[str, str],
    encoding: str,
    private: bool,
    agent: publish.Agent,
    **details: Any,
) -> None:
    """Recommend people in a subject, or rate a work or a thing, replacing any earlier opinion.

    PERSON is best given as the URL of their document, which is fetched and verified, so that you vouch
    for their key. A mailbox, a fingerprint or a name that the store knows will also do.
    Several people, or a table of them, are recorded together or not at all.

    \b
    foafrec recommend https://bob.example/foaf.ttl --subject dbr:Tea --word strong
    foafrec recommend carol@example.org --subject tea --belief 0.6 --disbelief 0.1
    foafrec recommend https://carol.example/foaf.ttl https://dave.example/foaf.ttl --referral
    foafrec recommend --work https://bob.example/oolong --by Bob -s tea --belief 1
    """
    if slip := next((each for each in people[1:] if each.lower() in EXPERTISE.peaks), None):
        raise InvalidValue(f'"{slip}" is taken for a person here. Give a word as --word {slip}.')
    opinion = _opinion(word, belief, disbelief, positive, negative)
    if opinion is None and not (table or details["referral"]):
        raise InvalidValue(_ONE_WAY)
    if details["referral"]:
        subject, opinion = subject or ANY_SUBJECT, opinion or USUAL_REFERRAL
    if work and not details["by"]:
        raise InvalidValue("--work needs --by PERSON. To rate a thing whoever made it, use --about.")
    if (table or people[1:]) and (work or about or any(details[x] for x in ("by", "name", "fingerprint"))):
        raise InvalidValue("--name, --fingerprint, --work, --by and --about are for one opinion at a time.")
    if table:
        if people:
            raise InvalidValue("Give PERSON or --from TABLE, not both.")
        requests = read_requests(
            table,
            settings,
            subject=subject,
            opinion=opinion,
            comment=details["comment"],
            referral=details["referral"],
            scale=scale,
            columns=columns,
            encoding=encoding,
        )
    elif scale or columns:
        raise InvalidValue("--scale and --column describe a table, so they need --from TABLE.")
    elif subject is None or opinion is None:
        raise click.UsageError(NO_SUBJECT)
    else:
        request = publish.OpinionRequest(subject, opinion, about=_thing(work, about), **details)
        requests = [request._replace(person=person) for person in people] or [request]

    @cache
    def may_start(finding: str) -> bool:
        return details["new_subject"] or confirmed(f"{finding} Start it?")

    with Store(settings=settings) as store:
        done = publish.recommend_many(
            store,
            requests,
            private=private,
            agent=agent,
            start_subject=lambda unknown: may_start(unknown.finding),
        )
    report.print_recorded(done)


@click.command()
@click.argument("person", required=False)
@subject_option(required=False)
@click.option("--all", "everything", is_flag=True, help="Withdraw every published opinion, as when leaving.")
@click.option("--referral", is_flag=True, help="Withdraw your referral. Default subject: every one.")
@click.option("--work", metavar="URL", help="Withdraw your rating of this work.")
@click.option("--by", hidden=True, expose_value=False)  # so that a `recommend` line can be reused
@click.option("--about", metavar="IRI", help="Withdraw your rating of this thing.")
@click.option("--private", is_flag=True, help="Withdraw only a private opinion. Default: that too.")
@document_option
@configured
@signing
def withdraw_command(
    settings: Settings,
    subject: str | None,
    everything: bool,
    work: str | None,
    about: str | None,
    **details: Any,
) -> None:
    """Take back your opinion of a person or a thing in a subject.

    To leave, upload the signed, empty document that --all writes. Readers keep a deleted one for a time.
    """
    if everything:
        if subject or work or about or any(details[name] for name in ("person", "private", "referral")):
            raise InvalidValue(
                "--all withdraws every published opinion, so it takes no PERSON or other choice."
            )
        if on_terminal():
            click.confirm("Withdraw every published opinion?", abort=True, err=True)
        with Store(settings=settings) as store:
            report.print_all_withdrawn(publish.withdraw_all(store, agent=details["agent"]))
        return
    subject = subject or (ANY_SUBJECT if details["referral"] else None)
    if not subject:
        raise click.UsageError("Name a subject with --subject, or withdraw every opinion with --all.")
    with Store(settings=settings) as store:
        done = publish.withdraw(store, subject, about=_thing(work, about), **details)
    report.print_withdrawn(done)


@click.command()
@click.argument("file", required=False)
@configured
@signing
def sign_command(settings: Settings, file: str | None, agent: publish.Agent) -> None:
    """Sign your document again, after editing it or renewing your key.

    FILE is by default the document that `init` made. Whatever readers would drop from it is reported.
    """
    with Store(settings=replace(settings, document=file or settings.document)) as store:
        report.print_signed(publish.sign(store, agent=agent))


def _thing(work: str | None, about: str | None) -> str | None:
    if work and about:
        raise InvalidValue("Give --work or --about, not both.")
    return work or about


def _opinion(
    word: str | None,
    belief: float | str | None,
    disbelief: float | None,
    positive: float | None,
    negative: float | None,
) -> Opinion | publish.Evidence | None:
    """The opinion that the options give, or None if they give none."""
    if isinstance(belief, str):
        if word:
            raise InvalidValue("Give one word, with --word.")
        word, belief = belief, None
    by_shares, by_counts = (belief, disbelief) != (None, None), (positive, negative) != (None, None)
    if sum([word is not None, by_shares, by_counts]) > 1:
        raise InvalidValue(_ONE_WAY)
    if word is not None:
        return EXPERTISE.opinion(word)
    if by_counts:
        return publish.Evidence(positive or 0, negative or 0)
    if not by_shares:
        return None
    belief, disbelief = belief or 0.0, disbelief or 0.0
    if belief + disbelief > 1 + 1e-9:
        raise InvalidValue(
            f"Belief and disbelief are shares of 1, so {belief:g} and {disbelief:g} are too much."
        )
    return Opinion.clamped(belief, disbelief, 1 - belief - disbelief)
