"""Card outcome and phenomenon tables. Their text and effects are templates that take the Difficulty."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from rules.discovery.cards import Card, format_card, get_rank, is_black
from rules.flows import Effects
from rules.skills import includes_skill
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table

MAX_DIFFICULTY = 4

type EffectTemplates = tuple[dict[str, Any], ...]
"""Unvalidated effects whose values may contain {db}, {penalty}, {who} and {party}."""
type PhenomenonCategory = Literal["local", "celestial"]


class CardColourOutcome(TableModel):
    """The outcome of one colour (black or red) of a rank."""

    summary: str
    drawer: EffectTemplates = ()  # applied once, with the drawer as {who}
    each: EffectTemplates = ()  # applied to the drawer and to each neighbour
    severity: int = 0  # ranks the red cards; higher is worse


class CardOutcomeRow(CatalogueRow):
    """The outcomes of one card rank, which is the row's `id`."""

    black: CardColourOutcome
    red: CardColourOutcome


class PhenomenonPenalty(TableModel):
    """A penalty of 10 per Difficulty level to tests of `skills`, or to all tests if that is empty."""

    skills: tuple[str, ...] = ()
    aboard: bool = False  # applies to ship tests instead of tests on the ground
    variant: str = ""
    after_days: int = 0

    def applies_to(self, skill: str) -> bool:
        return not self.skills or any(includes_skill(base_skill, skill) for base_skill in self.skills)


class PhenomenonVariant(TableModel):
    id: str
    name: str
    summary: str = ""  # replaces the phenomenon's summary
    contact: EffectTemplates = ()


class SitePhenomenonRow(RollTableRow):
    variants: tuple[PhenomenonVariant, ...] = ()
    penalties: tuple[PhenomenonPenalty, ...] = ()
    fatigue_factor: int = 1
    thins_the_veil: bool = False  # +Difficulty on Psychic Phenomena and Perils of the Warp
    ship: EffectTemplates = ()  # applied to the ship once per visit
    contact: EffectTemplates = ()  # applied to each team member once per visit
    first_day: EffectTemplates = ()  # as `contact`, but only after a day at the site
    daily: EffectTemplates = ()


class SiteNameParts(TableModel):
    first: tuple[str, ...]
    second: tuple[str, ...]


class DiscoveryTables(TableModel):
    outcomes: Catalogue[CardOutcomeRow]
    phenomena: dict[PhenomenonCategory, RollTable[SitePhenomenonRow]]
    names: SiteNameParts


@cache
def load_discovery_tables() -> DiscoveryTables:
    return load_table(__package__, "discovery", DiscoveryTables)


@cache
def load_phenomenon_rows() -> dict[str, SitePhenomenonRow]:
    return {row.id: row for table in load_discovery_tables().phenomena.values() for row in table.rows}


def get_outcome_row(card: Card) -> CardOutcomeRow:
    return load_discovery_tables().outcomes[get_rank(card)]


def format_card_title(card: Card) -> str:
    """Return the outcome name and card name.

    The suit is spelled out, because Discord renders black suit symbols as emoji that are invisible in its dark theme.
    """
    return f"{get_outcome_row(card).name} ({format_card(card)})"


def get_colour_outcome(card: Card) -> CardColourOutcome:
    return get_outcome_row(card).black if is_black(card) else get_outcome_row(card).red


def get_difficulty_penalty(difficulty: int) -> int:
    return -10 * difficulty


def fill_text_template(template: str, difficulty: int) -> str:
    return template.format(
        db=difficulty,
        penalty=get_difficulty_penalty(difficulty),
        bonus=-get_difficulty_penalty(difficulty),
        s="s" * (difficulty > 1),
    )


def format_card_effect(card: Card, difficulty: int) -> str:
    return fill_text_template(get_colour_outcome(card).summary, difficulty)


def build_effects(
    templates: EffectTemplates, difficulty: int, explorer_id: str = "", affected_ids: Iterable[str] = ()
) -> Effects:
    values = {
        "db": difficulty,
        "penalty": get_difficulty_penalty(difficulty),
        "who": explorer_id,
        "party": list(affected_ids),
    }
    return _get_effects_adapter().validate_python(_fill_placeholders(list(templates), values))


@cache
def _get_effects_adapter() -> TypeAdapter[Effects]:
    return TypeAdapter(Effects)


def _fill_placeholders(template: Any, values: Mapping[str, Any]) -> Any:
    match template:
        case dict():
            return {key: _fill_placeholders(value, values) for key, value in template.items()}
        case list():
            return [_fill_placeholders(value, values) for value in template]
        case str():
            # A string that is a single placeholder is replaced by the value itself, keeping its type.
            return (
                values[template[1:-1]]
                if template[:1] == "{" and template[1:-1] in values
                else template.format_map(values)
            )
    return template
