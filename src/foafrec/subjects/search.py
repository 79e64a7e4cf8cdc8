"""Looking through labels: searches, near misses and shell completion."""

from foafrec.errors import FoafrecError
from foafrec.model.subjects import IGNORED_MARKS, is_uri, label_key, last_part
from foafrec.settings import Settings
from foafrec.store import Store
from foafrec.store.labels import labels_containing, labels_starting
from foafrec.store.usage import known_subjects, subjects_in
from foafrec.subjects.folders import folder_labels, folder_usage, folders_like
from foafrec.subjects.labels import labels_of

_HINTS = 3
_COMPLETIONS = 200


def search_labels(store: Store, text: str) -> dict[str, str]:
    """Each subject that has `text` in a label or in the last part of its URI, with the closest such name."""
    key = label_key(text)
    names = [(subject, label) for _, subject, label in labels_containing(store, key)]
    names += [(uri, last_part(uri)) for uri in subjects_in(store) if key in label_key(last_part(uri))]
    folders = folder_labels(store, folder_usage(store))
    names += [(uri, label) for uri, label in folders.items() if key in label_key(label)]
    return dict(sorted(names, key=lambda pair: (-len(pair[1]), pair[1])))


def near_misses(store: Store, text: str) -> list[str]:
    """The few labels, or URIs, that are most like `text`. Those of subjects in use come first."""
    from difflib import get_close_matches

    text = text.encode(errors="replace").decode()
    used, as_uri = known_subjects(store), is_uri(text)
    key = label_key(last_part(text) if ":" in text else text)[:100]
    rows = [(label_key(last_part(uri)), uri, last_part(uri)) for uri in sorted(used)]
    rows += labels_containing(store, key, or_length_within=3)
    hints: list[str] = []
    for group in ([row for row in rows if row[1] in used], rows):
        shown = {its: uri if as_uri else label for its, uri, label in group}
        longer = sorted((its for its in shown if len(key) > 2 and key in its), key=len)
        hints += [shown[its] for its in get_close_matches(key, shown, _HINTS, 0.65) + longer[:_HINTS]]
        if hints:
            break
    return list(dict.fromkeys([*dict.fromkeys(hints)][:_HINTS] + folders_like(store, text, _HINTS)))


def complete_subject(settings: Settings, typed: str) -> list[str]:
    """The labels and URIs that start with `typed`. A store that cannot be opened has none."""
    try:
        with Store(settings=settings, create=False) as store:
            used = known_subjects(store)
            folders = [x for x in folder_labels(store, folder_usage(store)).values() if x.startswith(typed)]
            words = sorted(labels_of(store, used).values())
            if key := label_key(typed):
                words += [name.text for name in labels_starting(store, key, _COMPLETIONS)] + sorted(used)
    except FoafrecError:
        return []
    # A shell keeps only what starts with the very letters typed, and pastes it in as it is.
    fitting = [typed + word[len(typed) :] for word in words if word[: len(typed)].lower() == typed.lower()]
    return list(dict.fromkeys(filter(_is_plain, [*map(_one_word, fitting), *folders])))[:_COMPLETIONS]


def _is_plain(word: str) -> bool:
    """Whether a shell would take nothing in `word` as an instruction."""
    return all(c.isalnum() or c in "-_.:/#+%" or (c > "\x7f" and c.isprintable()) for c in word)


def _one_word(label: str) -> str:
    """`label` without the marks that a shell would need quoted, and that finding a label ignores."""
    return label if is_uri(label) else "-".join(label.translate(IGNORED_MARKS).split())
