"""Catalogues of skills, talents, traits and conditions."""

from collections.abc import Collection
from functools import cache
from typing import Literal

from rules.characters.characteristics import find_characteristic
from rules.characters.profile import split_entry
from rules.search import make_comparison_key
from rules.tables import Catalogue, CatalogueRow, TableModel, load_table

_CONDITION_TABLE_NAMES = ("injuries", "conditions", "afflictions", "fight_states", "psychic_states")


class SkillRow(CatalogueRow):
    """A skill. Each of a group's `specialities` is a skill of its own, written "Pilot (Flyers)"."""

    characteristic: str
    basic: bool = False  # can be tested untrained, at half the characteristic
    descriptors: tuple[str, ...] = ()
    specialities: tuple[str, ...] = ()
    speciality_characteristics: dict[str, str] = {}  # for specialities that do not use `characteristic`


class SkillSelector(TableModel):
    """Selects each test that matches any of `characteristics`, `skills` and `tags`, or all tests if they are empty."""

    characteristics: tuple[str, ...] = ()  # abbreviations; also selects the skills based on them
    skills: tuple[str, ...] = ()  # a group selects all its specialities
    tags: tuple[str, ...] = ()  # a test's tags or its skill's descriptors
    requires: tuple[str, ...] = ()  # if not empty, the test must also have one of these tags
    unless: tuple[str, ...] = ()  # the test must have none of these tags

    def applies_to(self, skill: str, tags: Collection[str] = ()) -> bool:
        """Return whether a test of `skill` with `tags` is selected."""
        row = find_skill_row(skill)
        if (self.requires and not has_any_tag(tags, self.requires)) or has_any_tag(tags, self.unless):
            return False
        return (
            not (self.characteristics or self.skills or self.tags)
            or get_skill_characteristic(skill) in self.characteristics
            or skill in self.skills
            or bool(row and row.name in self.skills)
            or has_any_tag((*tags, *(row.descriptors if row else ())), self.tags)
        )


class ModifierRule(SkillSelector):
    """A modifier of `value` to each selected test."""

    value: int
    # What the brackets of a talent must name: the test's skill, as in Talented, or one of its tags, as in Resistance
    argument: Literal["", "skill", "tag"] = ""
    trained_only: bool = False


class AbilityRow(CatalogueRow):
    """A talent or trait. Sheets mark it as not applied unless it has `modifiers` or is `applied` by code."""

    modifiers: tuple[ModifierRule, ...] = ()
    basic_skills: tuple[str, ...] = ()  # Advanced skills or groups that count as Basic
    rerolls: SkillSelector | None = None  # tests whose failure is re-rolled once
    immunity: SkillSelector | None = None  # tests that are passed without a roll
    bonus_degree: SkillSelector | None = None  # tests whose pass gains one degree
    fate_passes: SkillSelector | None = None  # tests that a Fate Point passes without a re-roll
    applied: bool = False


class ConditionRow(CatalogueRow):
    """A lasting state of a character, such as Stunned or a Malignancy."""

    modifiers: tuple[ModifierRule, ...] = ()
    incapacitates: bool = False  # the character can take no action or Reaction
    helpless: bool = False
    transient: bool = False  # lasts for one scene, so any rest or calendar day ends it
    local: bool = False  # ends once the explorer has left the site or expedition that caused it
    out_of_play: bool = False  # the explorer leaves the crew
    blocks_recovery: tuple[str, ...] = ()  # "fatigue", or abbreviations of characteristics
    fatigue_after_sleep: int = 0  # the least Fatigue that a night's rest leaves


@cache
def load_skill_table() -> Catalogue[SkillRow]:
    return load_table(__package__, "skills", Catalogue[SkillRow])


@cache
def load_talent_table() -> Catalogue[AbilityRow]:
    return load_table(__package__, "talents", Catalogue[AbilityRow])


@cache
def load_trait_table() -> Catalogue[AbilityRow]:
    return load_table(__package__, "traits", Catalogue[AbilityRow])


@cache
def get_conditions_by_id() -> dict[str, ConditionRow]:
    tables = (load_table(__package__, name, Catalogue[ConditionRow]) for name in _CONDITION_TABLE_NAMES)
    return {row.id: row for table in tables for row in table.rows}


@cache
def _get_skills_by_key() -> dict[str, SkillRow]:
    return {make_comparison_key(row.name): row for row in load_skill_table().rows}


@cache
def _get_abilities_by_key() -> dict[str, AbilityRow]:
    return {make_comparison_key(row.name): row for row in (*load_talent_table().rows, *load_trait_table().rows)}


def find_skill_row(skill: str) -> SkillRow | None:
    """Return the row of `skill`, or of its group if it is a speciality; None if there is none."""
    return _get_skills_by_key().get(split_entry(skill)[0])


def find_ability_row(entry: str) -> AbilityRow | None:
    """Return the row of the talent or trait `entry`, such as "Resistance (Fear)", or None."""
    return _get_abilities_by_key().get(split_entry(entry)[0])


def get_skill_characteristic(skill: str) -> str | None:
    """Return the abbreviation of the characteristic that a test of `skill` is based on, or None if unknown."""
    if row := find_skill_row(skill):
        return row.speciality_characteristics.get(split_entry(skill)[1], row.characteristic)
    return find_characteristic(skill)


def has_any_tag(tags: Collection[str], expected_tags: Collection[str]) -> bool:
    """Return whether `tags` holds one of `expected_tags`, ignoring case, punctuation and a plural "s"."""
    expected_keys = {make_comparison_key(tag).removesuffix("s") for tag in expected_tags}
    return any(make_comparison_key(tag).removesuffix("s") in expected_keys for tag in tags)
