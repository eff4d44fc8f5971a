"""Writes the draft of a recap from a `SessionDigest`, as plain text with one labelled paragraph for each topic."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rules.formatting import format_count
from rules.game import Game
from rules.recaps.digest import Combat, SessionDigest, Trip
from rules.recaps.models import MAX_RECAP_LENGTH

PARAGRAPH_LABELS = (
    "The crew", "Travel", "Discoveries", "Fighting", "Loot", "The dynasty", "Profit Factor", "The ship", "Injuries",
    "Experience", "Notes", "Open threads",
)  # fmt: skip
MAX_LISTED_ITEMS, MAX_SENTENCES, MAX_PROFIT_REASONS = 8, 12, 5

_LIST_LABELS = ("Notes", "Open threads")
_DISCOVERY_SENTENCES = {
    "surveyed": "The explorers surveyed {}.",
    "trek": "They trekked across {}.",
    "deposit": "They found deposits of {}.",
    "settlement": "They came upon {}.",
    "identified": "They identified {}.",
    "expedition": "They set out on the expedition {}.",
    "npc": "They met or heard of {}.",
    "rumour": "They heard rumours of {}.",
}
_LOOT_SENTENCES = {"loot": "They found {}.", "purchase": "They acquired {}.", "reward": "They earned the reward {}."}
_DYNASTY_SENTENCES = {
    "commissioned": "{} joined the fleet.",
    "endeavour_begun": "Work began on {}.",
    "objective": "The explorers achieved {}.",
    "endeavour_complete": "The explorers completed {}.",
    "endeavour_abandoned": "The explorers gave up {}.",
    "standing_gained": "The dynasty gained {}.",
    "standing_lost": "The dynasty spent or lost {}.",
}
_QUOTED_TOPICS = ("expedition", "reward", "endeavour_begun", "objective", "endeavour_complete", "endeavour_abandoned")
_OUTCOME_PHRASES = {
    "Victory": "won",
    "Defeat": "lost",
    "The dynasty withdraws": "withdrew from",
    "The explorers escaped": "escaped from",
    "A stand-off": "reached a stand-off in",
    "Ended by the GM": "broke off",
    "": "began",
}
_HARM_PHRASES = {
    "Wounds taken": "took {} Damage",
    "Corruption": "gained {} Corruption",
    "Insanity": "gained {} Insanity",
}


def _join_items(items: Iterable[str]) -> str:
    """Return the distinct `items` as "a, b and c", up to MAX_LISTED_ITEMS and then a count of the rest."""
    texts = list(dict.fromkeys(items))
    if len(texts) > MAX_LISTED_ITEMS:
        texts[MAX_LISTED_ITEMS - 1 :] = [f"{len(texts) - MAX_LISTED_ITEMS + 1} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def _describe_topics(digest: SessionDigest, sentences: Mapping[str, str]) -> Iterator[str]:
    for topic, sentence in sentences.items():
        if items := digest.topics.get(topic):
            if topic == "endeavour_begun":
                items = [item for item in items if item not in digest.topics.get("endeavour_complete", ())]
            if items:
                yield sentence.format(_join_items(f"“{item}”" if topic in _QUOTED_TOPICS else item for item in items))


def _describe_trip(trip: Trip, *, is_first: bool) -> str:
    subject = "The ship" if is_first else "From there it" if trip.is_warp else "It"
    if not trip.is_warp:
        return f"{subject} {'came' if is_first else 'sailed on'} to {trip.destination}."
    outcome = {
        "": "entered the warp",
        "Arrived": "crossed the warp" + f" to {trip.destination}" * bool(trip.destination),
        "Voyage abandoned": "gave up a voyage through the warp",
        "Lost in the warp": "was lost in the warp",
    }[trip.ending]
    return f"{subject} {outcome}" + f", meeting {_join_items(trip.incidents)} on the way" * bool(trip.incidents) + "."


def _describe_travel(game: Game, digest: SessionDigest, days: range) -> Iterator[str]:
    if days:
        first_date, last_date = game.calendar.format_date(days.start), game.calendar.format_date(days.stop)
        yield f"{format_count(len(days), 'day')} passed, from {first_date} to {last_date}."
    yield from (_describe_trip(trip, is_first=index == 0) for index, trip in enumerate(digest.trips))


def _describe_discoveries(digest: SessionDigest) -> Iterator[str]:
    yield from _describe_topics(digest, _DISCOVERY_SENTENCES)
    for site, card_count in digest.cards_by_site.items():
        yield (
            f"They explored {site}, drawing {format_count(card_count, 'card')}."
            if card_count
            else f"They found {site}."
        )


def _describe_combat(combat: Combat) -> str:
    phrase = _OUTCOME_PHRASES.get(combat.outcome, "took part in")
    if not combat.is_void_battle:
        return f"The explorers {phrase} the fight “{combat.name}”."
    is_unnamed = combat.name in ("", "Void battle")
    return f"The ship {phrase} " + ("a void battle." if is_unnamed else f"the battle “{combat.name}”.")


def _describe_net_change(digest: SessionDigest, label: str) -> str:
    """Return a phrase such as "fell from 98 to 91", or "" if `label` ended where it began."""
    changes = [change for change in digest.changes.get(label, ()) if not change.who]
    if not changes or (before := changes[0].before) == (after := changes[-1].after):
        return ""
    return f"{'rose' if after > before else 'fell'} from {before} to {after}"


def _describe_profit_factor(digest: SessionDigest) -> Iterator[str]:
    if changes := digest.changes.get("Profit Factor"):
        deltas = Counter[str]()
        for change in changes:
            deltas[change.why or change.cause] += change.after - change.before
        largest = sorted(deltas.items(), key=lambda item: -abs(item[1]))[:MAX_PROFIT_REASONS]
        reasons = "; ".join(f"{reason} {delta:+}" for reason, delta in largest if reason and delta)
        phrase = _describe_net_change(digest, "Profit Factor") or f"ended where it began, at {changes[-1].after}"
        yield f"It {phrase}" + f" ({reasons})" * bool(reasons) + "."


def _sum_changes(digest: SessionDigest, label: str, *, gains_only: bool) -> Counter[str]:
    """Return the positive totals of the changes to `label`, by explorer id."""
    totals = Counter[str]()
    for change in digest.changes.get(label, ()):
        if change.who and (change.after > change.before or not gains_only):
            totals[change.who] += change.after - change.before
    return +totals


def _describe_injuries(digest: SessionDigest, names: Mapping[str, str]) -> Iterator[str]:
    phrases = defaultdict[str, list[str]](list)
    for label, phrase in _HARM_PHRASES.items():
        for explorer_id, total in _sum_changes(digest, label, gains_only=True).items():
            phrases[explorer_id].append(phrase.format(total))
    for explorer_id, location in digest.explorer_topics["critical"]:
        phrases[explorer_id].append(f"suffered a critical hit to the {location}")
    for explorer_id, _ in digest.explorer_topics["near_death"]:
        phrases[explorer_id].append("came close to death")
    for explorer_id, _ in digest.explorer_topics["death"]:
        phrases[explorer_id].append("died")
    yield from (f"{names[explorer_id]} {_join_items(texts)}." for explorer_id, texts in phrases.items())


def _describe_experience(digest: SessionDigest, names: Mapping[str, str]) -> Iterator[str]:
    names_by_total = defaultdict[int, list[str]](list)
    for explorer_id, total in _sum_changes(digest, "XP", gains_only=False).items():
        names_by_total[total].append(names[explorer_id])
    for total, group in names_by_total.items():
        yield f"{_join_items(group)}{' each' * (len(group) > 1)} earned {total:,} XP."
    ranks = {change.who: change.after for change in digest.changes.get("Rank", ()) if change.after > change.before}
    yield from (f"{names[explorer_id]} reached Rank {rank}." for explorer_id, rank in ranks.items())


def _format_paragraph(label: str, sentences: Sequence[str], max_count: int) -> str:
    if label in _LIST_LABELS:
        lines = [f"• {sentence}" for sentence in sentences[:max_count]]
        return "\n".join([f"{label}:", *lines, *["• And more."] * (len(sentences) > max_count)])
    text = " ".join(sentences[:max_count])
    if text.startswith("They "):  # nothing precedes it for the pronoun to refer to
        text = f"The explorers {text.removeprefix('They ')}"
    return f"{label}: {text}" + " The log has more." * (len(sentences) > max_count)


def draft_recap(
    game: Game, digest: SessionDigest, days: range, explorer_names: Mapping[str, str], open_threads: Sequence[str]
) -> str:
    """Return at most MAX_RECAP_LENGTH characters, or "" if there is nothing to report.

    `days` runs from the session's first campaign day to its last. `explorer_names` is keyed by id.
    """
    names = defaultdict(lambda: "A former explorer", explorer_names)
    joined_names = _join_items(names[explorer_id] for explorer_id, _ in digest.explorer_topics["joined"])
    gauge_phrases = {
        label: _describe_net_change(digest, label) for label in ("Hull Integrity", "Crew Population", "Morale")
    }
    paragraphs: list[Iterable[str]] = [
        [f"{joined_names} came aboard."] * bool(joined_names),
        _describe_travel(game, digest, days),
        _describe_discoveries(digest),
        [*map(_describe_combat, digest.combats), *_describe_topics(digest, {"danger": "The explorers faced {}."})],
        _describe_topics(digest, _LOOT_SENTENCES),
        [
            *_describe_topics(digest, _DYNASTY_SENTENCES),
            *digest.topics["turning_point"],
            *_describe_topics(digest, {"colony_report": "Reports came in from {}."}),
        ],
        _describe_profit_factor(digest),
        [f"{label} {phrase}." for label, phrase in gauge_phrases.items() if phrase],
        _describe_injuries(digest, names),
        _describe_experience(digest, names),
        digest.topics["note"],
        open_threads,
    ]
    sentences_by_label = dict(zip(PARAGRAPH_LABELS, map(list, paragraphs), strict=True))
    for max_count in range(MAX_SENTENCES, 0, -1):
        text = "\n\n".join(
            _format_paragraph(label, sentences, max_count)
            for label, sentences in sentences_by_label.items()
            if sentences
        )
        if len(text) <= MAX_RECAP_LENGTH:
            break
    return text[:MAX_RECAP_LENGTH]
