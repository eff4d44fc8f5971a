"""Case-insensitive and fuzzy matching of user input against names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from zlib import crc32

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, LCSseq

from rules.errors import UserError
from rules.text import sanitize_line

_MAX_QUERY_LENGTH, _MIN_FUZZY_SCORE, _MAX_FUZZY_CANDIDATES = 100, 70, 300
_MAX_LABEL_LENGTH = 100  # Discord's limit for an autocomplete choice
_MIN_TYPO_SIMILARITY = 80
_KEY_SUFFIX_PATTERN = re.compile(r" · #[0-9a-f]{4}$")


def rank_matches[K](query: str, names: Mapping[K, str], limit: int = 25) -> list[K]:
    """Return up to `limit` keys of `names` that match `query`, best first.

    Fuzzy matching is used only if no name contains `query`. An empty query matches every name.
    """
    folded_query = sanitize_line(query[:_MAX_QUERY_LENGTH]).casefold()
    if not folded_query:
        return list(islice(names, limit))
    folded_names = {key: name.casefold() for key, name in names.items()}
    substring_matches = [key for key, name in folded_names.items() if folded_query in name]
    if substring_matches:
        return sorted(
            substring_matches,
            key=lambda key: (folded_names[key] != folded_query, not folded_names[key].startswith(folded_query)),
        )[:limit]
    # `partial_ratio` is slow, so prefilter the names by longest common subsequence.
    candidates = process.extract(folded_query, folded_names, scorer=LCSseq.similarity, limit=_MAX_FUZZY_CANDIDATES)
    folded_names = {key: name for name, _, key in candidates}
    fuzzy_matches = process.extract(
        folded_query, folded_names, scorer=fuzz.partial_ratio, score_cutoff=_MIN_FUZZY_SCORE, limit=None
    )
    return [
        key
        for _, _, key in sorted(fuzzy_matches, key=lambda match: -match[1] - fuzz.ratio(folded_query, match[0]))[:limit]
    ]


def group_duplicate_keys[K](names: Mapping[K, str]) -> list[list[K]]:
    """Return each group of two or more keys whose names are equal but for case, in the order of `names`."""
    keys_by_name = defaultdict(list)
    for key, name in names.items():
        keys_by_name[name.casefold()].append(key)
    return [keys for keys in keys_by_name.values() if len(keys) > 1]


def format_unique_label(key: str, label: str) -> str:
    """Return `label` with a suffix derived from `key`, by which `resolve_name` selects among duplicate names."""
    suffix = _format_key_suffix(key)
    return label[: _MAX_LABEL_LENGTH - len(suffix)] + suffix


def disambiguate_labels(labels: Mapping[str, str]) -> dict[str, str]:
    """Return `labels` with `format_unique_label` applied to each duplicate."""
    unique_labels = {
        key: format_unique_label(key, labels[key]) for keys in group_duplicate_keys(labels) for key in keys
    }
    return {**labels, **unique_labels}


def _format_key_suffix(key: object) -> str:
    # A checksum, unlike an ordinal, does not depend on which other keys exist or are visible.
    return f" · #{crc32(str(key).encode()) & 0xFFFF:04x}"


def strip_label_details(query: str) -> str:
    """Return the name in `query`, and its `format_unique_label` suffix if it has one.

    For an edited command, Discord sends the autocomplete label "name · details".
    """
    suffix_match = _KEY_SUFFIX_PATTERN.search(query)
    return query.partition(" · ")[0] + (suffix_match[0] if suffix_match else "")


def list_equal_names[K](query: str, names: Mapping[K, str]) -> list[K]:
    """Return the keys of the names that equal `query` but for case, or that `query` is the unique label of."""
    folded_query = sanitize_line(query[:_MAX_QUERY_LENGTH]).casefold()
    equal_keys = [key for key, name in names.items() if name.casefold() == folded_query]
    if equal_keys or not (suffix_match := _KEY_SUFFIX_PATTERN.search(folded_query)):
        return equal_keys
    folded_name = folded_query.partition(" · ")[0]
    return [
        key
        for key, name in names.items()
        if name.casefold().partition(" · ")[0] == folded_name and _format_key_suffix(key) == suffix_match[0]
    ]


def find_equal_name[K](query: str, names: Mapping[K, str]) -> K | None:
    """Return the only result of `list_equal_names`, or None if there are none or several."""
    equal_keys = list_equal_names(query, names)
    return equal_keys[0] if len(equal_keys) == 1 else None


def find_misspelled_name(query: str, names: Iterable[str]) -> str | None:
    """Return the first of `names` whose letters are one edit from those of `query`, ignoring case, or None."""

    def extract_letters(text: str) -> str:
        return "".join(filter(str.isalpha, text.casefold()))

    return next((name for name in names if OSA.distance(extract_letters(query), extract_letters(name)) == 1), None)


def find_similar_name[K](query: str, names: Mapping[K, str]) -> K | None:
    """Return the key of the name of which `query` is probably a misspelling or an abbreviation, or None."""
    folded_query = sanitize_line(query[:_MAX_QUERY_LENGTH]).casefold()
    closest_match = process.extractOne(
        folded_query, names, scorer=fuzz.ratio, processor=make_comparison_key, score_cutoff=_MIN_TYPO_SIMILARITY
    )
    if closest_match:
        return closest_match[2]
    return next((key for key, name in names.items() if f" {folded_query} " in f" {name.casefold()} "), None)


def find_exact_match[K](query: str, names: Mapping[K, str]) -> K | None:
    """Return the key of the only name that equals `query` or contains it as whole words, else None.

    Typos are never corrected, because distinct names can differ by one character (Aurelia II, Aurelia III).
    """
    folded_query = sanitize_line(query[:_MAX_QUERY_LENGTH]).casefold()
    if equal_keys := list_equal_names(query, names):
        return equal_keys[0] if len(equal_keys) == 1 else None
    word_matches = [key for key, name in names.items() if f" {folded_query} " in f" {name.casefold()} "]
    return word_matches[0] if folded_query and len(word_matches) == 1 else None


def resolve_name(query: str, names: Mapping[str, str], type_label: str) -> str:
    """Return the id in `names` that `query` specifies, either as an id or as a name.

    Raises UserError if several names equal `query`, or, suggesting the closest names, if none matches. `type_label` is
    the noun used in that message.
    """
    if (key := query if query in names else find_exact_match(query, names)) is not None:
        return key
    if equal_keys := list_equal_names(query, names):
        raise UserError(
            f"More than one {type_label} is called “{names[equal_keys[0]]}”, so nothing was done. "
            "Run the command again, and pick the one that you mean from the list that appears as you type."
        )
    suggestions = dict.fromkeys(names[key] for key in rank_matches(query, names, 3)) if query.strip() else {}
    hint = (
        f"Did you mean {' or '.join(suggestions)}?"
        if suggestions
        else "Pick one from the list that appears as you type."
    )
    raise UserError(f"No {type_label} is called “{sanitize_line(query[:_MAX_QUERY_LENGTH])}”. {hint}")


def make_comparison_key(text: str) -> str:
    """Return `text` case-folded and reduced to letters and digits, or unchanged if it has none."""
    return "".join(filter(str.isalnum, text.casefold())) or text
