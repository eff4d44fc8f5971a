"""Text formatting for the players' projection of a site."""

from collections.abc import Iterator, Sequence

from bot.ui import Text, format_count, format_subtext, join_markdown, join_with_dots
from rules.discovery import tables
from rules.discovery.cards import Card, format_card, get_rank_name, is_black
from rules.discovery.models import SiteStage
from rules.discovery.projections import CardSpreadProjection, SitePhenomenonProjection, SiteProjection, format_percent

STAGE_LABELS: dict[SiteStage, str] = {
    "secret": "🔒 secret",
    "rumour": "a rumour",
    "open": "being explored",
    "left": "left for now",
    "exhausted": "exhausted",
}


def get_colour_emoji(card: Card) -> str:
    return "⚫" if is_black(card) else "🔴"


def format_summary(site: SiteProjection) -> str:
    difficulty = f"Difficulty {site.difficulty}" if site.difficulty else ""
    return join_with_dots(STAGE_LABELS[site.stage], difficulty, site.world)


def format_odds(spread: CardSpreadProjection) -> Iterator[Text]:
    chance = spread.black_chance
    yield t"**Chance of a black card: {format_percent(chance)}**. Black is a reward, and red is a danger."
    worst_card_text = "No red card is showing"
    if spread.worst_red_card:
        worst_card_text = f"Worst card showing: {tables.format_card_title(spread.worst_red_card)}"
    face_down_text = f"{format_count(spread.face_down_count, 'card')} face down" if spread.face_down_count else None
    yield format_subtext(join_markdown(" · ", [worst_card_text, face_down_text]))


def format_face_up_cards(spread: CardSpreadProjection, difficulty: int, *, brief: bool) -> list[Text]:
    face_up_cards = sorted(spread.face_up, key=is_black, reverse=True)
    if brief:
        return [f"Face up: {', '.join(map(format_card, face_up_cards))}"] if face_up_cards else []
    return [_format_face_up_card(card, difficulty) for card in face_up_cards]


def _format_face_up_card(card: Card, difficulty: int) -> Text:
    outcome_name, effect_text = tables.get_outcome_row(card).name, tables.format_card_effect(card, difficulty)
    return t"{get_colour_emoji(card)} **{get_rank_name(card)} · {outcome_name}**: {effect_text}"


def format_discarded_cards(spread: CardSpreadProjection) -> Text | None:
    unseen_count = spread.removed.count(None)
    removed = [*map(format_card, filter(None, spread.removed)), *[f"{unseen_count} unseen"] * bool(unseen_count)]
    groups = {"Removed": removed, "Drawn": [*map(format_card, spread.drawn)]}
    text = " · ".join(f"{label}: {', '.join(names)}" for label, names in groups.items() if names)
    return format_subtext(text) if text else None


def format_phenomena(phenomena: Sequence[SitePhenomenonProjection], *, brief: bool = False) -> list[Text]:
    if brief and phenomena:
        return [f"⚠️ {', '.join(phenomenon.name for phenomenon in phenomena)}"]
    return [t"⚠️ **{phenomenon.name}**: {phenomenon.summary}" for phenomenon in phenomena]


def format_alt_text(spread: CardSpreadProjection) -> str:
    face_up_text = f" Face up: {', '.join(map(format_card, spread.face_up))}." if spread.face_up else ""
    drawn_text = f" Drawn: {format_card(spread.drawn[-1])}." if spread.drawn else ""
    return f"A table with {format_count(spread.face_down_count, 'card')} face down.{face_up_text}{drawn_text}"
