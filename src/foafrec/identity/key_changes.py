"""What follows a person to a new key, and what never passes to someone else's.

1. Praise follows a change that the old key certified, at the URL that the recommender gives
   (`Directory.successor`) or else at the best-vouched one. An uncertified change has to be confirmed: see
   `foafrec.crawl.succession` and `KeyBindings`.
2. Blocks and distrust follow every change, certified or not, whatever link or key they name. They also go
   back to an old key that its owner keeps alive in a mirror.
3. Anyone can certify another's key and serve their document. So nothing passes to a key that is vouched for
   as someone else, unless it accepted the hand-over, or it first appeared as this person's.
4. For the same reason, a link does not lead to a key that is better vouched for under another mailbox at
   another URL.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from foafrec.identity.directory import Corrections
from foafrec.identity.key_bindings import USER
from foafrec.identity.walk import Walk
from foafrec.model.facts import KeyChange
from foafrec.model.people import HASHED

_MOST_CORRECTIONS = 3


class KeyChanges:
    """Judges the changes that bear on the keys in a walk.

    Whose a key is does not depend on the subject, so a doubtful change is judged by `walk_everything()`: the
    same viewer's walk in all subjects.
    """

    def __init__(self, walk: Walk, walk_everything: Callable[[], Walk]) -> None:
        self._walk, self._directory, self._walk_everything = walk, walk.directory, walk_everything
        self._leading_to: dict[str, list[KeyChange]] = defaultdict(list)
        for change in sorted(walk.directory.facts.key_changes, key=lambda x: (not x.first_seen, x)):
            self._leading_to[change.new].append(change)
        self._refused: set[KeyChange] = set()
        self._retired: set[str] = set()
        self.heirs: dict[str, dict[str, bool]] = defaultdict(dict)
        """The keys that take over each key's blocks and distrust, and whether every step was certified."""
        for key in sorted(self._leading_to.keys() & walk.bindings.by_key.keys() | self._after_blocked()):
            self._trace_back(key)

    def corrections(self) -> Corrections:
        """Those that the walk was made with, and those that it shows."""
        blocked, known = self._directory.blocked, self._directory.corrections
        inherited = {
            new: blocked[old]
            for old in sorted(blocked.keys() & self.heirs.keys())
            for new in self.heirs[old]
            if new not in blocked and new != self._walk.viewer
        }
        return Corrections(
            known.refused | self._refused,
            known.retired | self._retired,
            known.misled.union(self._misled()),
            known.overruled or self._walk.bindings.contradicted(),
            {**known.inherited_blocks, **inherited},
        )

    def _after_blocked(self) -> set[str]:
        """The keys that came after a blocked one. The walk misses those that go by a blocked mailbox."""
        changes, found = self._directory.facts.key_changes, set[str]()
        newest = set(self._directory.blocked)
        while newest := {change.new for change in changes if change.old in newest} - found:
            found |= newest
        return found

    def _trace_back(self, key: str) -> None:
        """Find the keys that the owner of `key` had before."""
        certified, earlier = {key: True}, [key]
        for new in earlier:
            for change in self._leading_to.get(new, ()):
                old = change.old
                if old in certified or self._directory.is_refused(old, new):
                    continue
                if self._is_someone_elses(change, earlier):
                    self._refused.update(x for x in self._leading_to[new] if x.old == old)
                    continue
                succession = self._directory.facts.successions.get(old)
                certified[old] = certified[new] and succession is not None and succession.new == new
                earlier.append(old)
                self.heirs[old][key] = certified[old]
                if certified[old] and self._walk.documents.get(old):
                    self._settle_mirror(old, key)

    def _is_someone_elses(self, change: KeyChange, keys: Sequence[str]) -> bool:
        """Whether the owner of these keys, the newest first, is best vouched for apart from `change.old`."""
        directory, facts, key = self._directory, self._directory.facts, keys[0]
        if facts.successions.get(change.old) == (change.new, True):
            return False
        if change.first_seen and self._share_a_mailbox(change.old, change.new):
            return False
        old_urls = {change.url, *facts.urls_signed[change.old]}
        old_urls.update(directory.resolve(old_urls) if change.first_seen else ())
        apart, confirming = 0.0, 0.0
        by_key = self._walk_everything().bindings.by_key
        users_names = {name for x in by_key.get(change.old, ()) if x.trust >= 1 for name in x.identifiers}
        for binding in by_key.get(key, ()):
            names_key = not set(keys).isdisjoint(binding.fingerprints)
            if not old_urls.isdisjoint(directory.resolve(binding.links)):
                pinned = any(directory.pin(identifier) == key for identifier in binding.identifiers)
                if pinned or names_key:
                    confirming = max(confirming, binding.trust)
            elif not users_names.isdisjoint(binding.identifiers):
                continue  # it is vouched for as the person whom the user knew by the old key
            elif binding.voucher != USER and (names_key or not binding.fingerprints):
                apart = max(apart, binding.trust)
        return apart > confirming

    def _share_a_mailbox(self, old: str, new: str) -> bool:
        holders = self._directory.mailbox_holders
        return any(old in holders(identifier) for identifier in self._directory.claims(new))

    def _settle_mirror(self, old: str, new: str) -> None:
        """The old key is still heard: through a mirror, if it was replaced at its best-vouched URL."""
        facts, by_key = self._directory.facts, self._walk.bindings.by_key
        urls, resolve = set(facts.urls_signed[old]), self._directory.resolve
        to_old, to_new = (
            next((x.trust for x in by_key.get(key, ()) if not urls.isdisjoint(resolve(x.links))), 0.0)
            for key in (old, new)
        )
        if to_new > to_old:
            self.heirs[new][old] = False
            # A certification may be a friend's, so it moves only the praise of those who are trusted no more.
            if facts.successions[old].accepted or all(to_new >= x.trust for x in by_key.get(old, ())):
                self._retired.add(old)

    def _misled(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """The mentions that reach a key by a link alone, under a mailbox and URL that are not its own."""
        for key, bindings in self._walk.bindings.by_key.items():
            linked = [x for x in bindings if x.links and x.identifiers] if len(bindings) > 1 else []
            if len({x.identifiers[0] for x in linked}) < 2 or len({x.links[0] for x in linked}) < 2:
                continue
            own = [x for x in linked if any(self._has_held(key, name) for name in x.identifiers)]
            own_urls = set(self._directory.resolve({link for binding in own for link in binding.links}))
            for x in linked if own else ():
                by_link_alone = x.identifiers[0].startswith(HASHED) and not x.fingerprints
                if by_link_alone and x.trust <= own[0].trust and own_urls.isdisjoint(x.links):
                    yield tuple(x.identifiers), key

    def _has_held(self, key: str, mailbox: str) -> bool:
        """Whether this key, or an earlier one of its owner's, has ever claimed a mailbox."""
        holders = self._directory.mailbox_holders(mailbox)
        return any(holder == key or key in self.heirs.get(holder, ()) for holder in holders)


def corrected_walk(walk: Walk, walk_everything: Callable[[], Walk]) -> tuple[Walk, KeyChanges]:
    """The walk, made again while it shows that some key is not whose it seemed, or inherits a block."""
    changes = KeyChanges(walk, walk_everything)
    for _ in range(_MOST_CORRECTIONS):
        if (corrections := changes.corrections()) == walk.directory.corrections:
            break
        directory = walk.directory.corrected(corrections)
        walk = Walk(directory, walk.selector, walk.viewer, walk.private, walk.heard)
        changes = KeyChanges(walk, walk_everything)
    return walk, changes
