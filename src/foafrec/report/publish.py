"""What the commands that change the user's own document or key did."""

import os
from collections.abc import Sequence
from pathlib import Path

from foafrec.logic.words import EXPERTISE
from foafrec.model.people import Mention
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.publish.actions import Recorded, Withdrawn
from foafrec.publish.initialising import Initialised
from foafrec.publish.signing import Published
from foafrec.publish.targets import Target
from foafrec.publish.upkeep import Revoked
from foafrec.report.terminal import counted, print_note, print_notes, print_text, printable
from foafrec.settings import settings_file


def print_initialised(done: Initialised) -> None:
    published = done.published
    print_text(f"{'Made the key' if done.made_key else 'Using your key'} {published.fingerprint}.")
    print_text(f"Wrote {_listed(published.files)}.")
    if done.secret_file and done.made_key:
        print_text(f"The secret key is in {done.secret_file}. Keep a copy: `foafrec keys backup FILE`.")
    for change in done.changes:
        print_text(printable(change))
    document = _short(published.files[0])
    if done.configured:
        print_text(f"Saved `me` and `document` in {settings_file()}.")
    else:
        print_text(
            f"Your own settings are unchanged. Act for the group with --document {document}, "
            f"and ask as it with --as {published.fingerprint}."
        )
    if done.profile:
        inside = ", inside your foaf:Person" if done.link.startswith(("<rdfs:", "<a ", '"')) else ""
        print_text(f"{_short(done.profile)} is unchanged. Add this line to it{inside}:\n\n    {done.link}\n")
    print_notes(published.warnings)
    if done.started:
        how = "URL... --referral` for the members" if done.group else "URL --subject SUBJECT --word strong`"
        print_note(f"Next: `foafrec recommend {how}, then put the folder on the web.")
    else:
        print_note("Upload the folder to publish the change.")


def print_moved(forwarding: Published, url: str) -> None:
    print_text(f"Wrote {_listed(forwarding.files)}, which lead to {url}, and signed your document again.")
    print_note("Upload your own folder to the new site, and then these files in place of the old ones.")


def print_backed_up(fingerprint: str, file: str) -> None:
    print_text(f"Copied the secret key {fingerprint} to {file}, under the same passphrase if it has one.")
    print_note("Keep it away from this computer. `foafrec init --key FILE` restores it.")


def print_revoked(done: Revoked) -> None:
    print_text(
        f"Revoked {done.fingerprint}, and wrote that to {_short(done.key_file)}. Upload it to tell readers."
    )
    if done.in_use:
        print_note("Your document no longer counts. `foafrec init --new-key` signs it with a new key.")


def print_all_withdrawn(published: Published) -> None:
    print_text("Withdrew every published opinion. Private ones stay in your store.")
    print_signed(published)


def print_recorded(recorded: Sequence[Recorded]) -> None:
    for done in recorded:
        _print_opinion(done)
    for note in dict.fromkeys(done.subject.note for done in recorded if done.subject.note):
        print_note(note)
    print_signed(recorded[0].published)


def _print_opinion(done: Recorded) -> None:
    b, d, u, _ = done.opinion
    word = "their recommendations" if done.target.referral else EXPERTISE.word(done.opinion.expectation)
    print_text(f"{'Replaced' if done.replaced else 'Recorded'} your {_described(done)}.")
    print_text(f"  {word}: belief {b:.2f}, disbelief {d:.2f}, uncertainty {u:.2f}")
    if (person := done.target.person or done.target.maker) and person.fingerprints:
        whom = person.mailboxes[0] if person.mailboxes else "them"
        print_text(f"  You vouch that the key {person.fingerprints[0]} speaks for {whom}.")
    print_notes(dict.fromkeys(done.warnings))


def print_withdrawn(done: Withdrawn) -> None:
    print_text(f"Withdrew your {_described(done)}.")
    print_signed(done.published)


def _described(done: Recorded | Withdrawn) -> str:
    private = "private " if done.published is None else ""
    kind = "referral" if done.target.referral else "opinion"
    field = "every subject" if done.subject.uri == ANY_SUBJECT else f'"{done.subject.label}"'
    return f"{private}{kind} of {_called(done.target)} in {field}"


def _called(target: Target) -> str:
    if target.person:
        return _name(target.person)
    if target.endorsed:
        return f"{target.about} (a recommendation of {_name(target.endorsed)})"
    return f"{target.about} by {_name(target.maker)}" if target.maker else target.about


def _name(person: Mention) -> str:
    names = (
        person.name,
        *person.mailboxes,
        person.webid,
        *person.fingerprints,
        *person.links,
        *person.hashes,
    )
    return next(filter(None, names))


def print_signed(published: Published | None) -> None:
    if published:
        held = counted(published.recommendations, "recommendation")
        print_text(
            f"Signed {_short(published.files[0])}, which holds {held}. Upload its folder to publish it."
        )
        print_notes(published.warnings)


def _listed(paths: tuple[Path, ...]) -> str:
    *first, last = map(_short, paths)
    return f"{', '.join(first)} and {last}"


def _short(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
