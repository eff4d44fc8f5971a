"""Triggering a hazard, and hazard effects other than direct harm to explorers."""

from collections.abc import Iterator

from rules.dice import DiceAmount
from rules.effects import AdvanceDays
from rules.expeditions import tables
from rules.expeditions.checks import TargetedHazardEffect, assign_targets
from rules.expeditions.dangers import list_dangers
from rules.expeditions.environment import add_active_hazard
from rules.expeditions.fear import RequestEnemyFearTest
from rules.expeditions.foes import add_enemy_groups
from rules.expeditions.models import Encounter, require_encounter
from rules.flows import Effect, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.ships.effects import ChangeMorale
from rules.ships.models import get_flagship


def choose_victims(game: Game, hazard: tables.HazardDefinition, explorer_ids: list[str]) -> list[str]:
    return game.dice.pick_distinct(explorer_ids, hazard.victims) if hazard.victims else list(explorer_ids)


def choose_variant(
    game: Game, encounter: Encounter, hazard: tables.HazardDefinition, variant_id: str = ""
) -> tables.HazardVariant | None:
    """Return the variant of `hazard` to use.

    The order of preference is `variant_id`, the one last used in this setting, the default, then a random one. Returns
    None if `hazard` has no variants.
    """
    variant = hazard.find_variant(variant_id or encounter.get_setting(game).variants.get(hazard.id, hazard.usual))
    random_options = [option for option in hazard.variants if not option.gm_choice_only]
    return variant or (game.dice.pick_one(random_options) if random_options else None)


def activate_hazard(
    game: Game,
    encounter: Encounter,
    hazard: tables.HazardDefinition,
    variant: tables.HazardVariant | None,
    explorer_ids: list[str],
) -> list[Effect]:
    """Record that `hazard` was triggered, activate it if it is persistent, and return its effects."""
    encounter.latest = hazard.id
    if expedition := encounter.find_expedition(game):
        expedition.sprung[hazard.id] = expedition.sprung.get(hazard.id, 0) + 1
        if isinstance(hazard, tables.AddedHazard):
            expedition.added_sprung[hazard.name] = expedition.added_sprung.get(hazard.name, 0) + 1
    if hazard.lingers and variant:
        encounter.get_setting(game).variants[hazard.id] = variant.id
    is_newly_active = hazard.lingers and add_active_hazard(encounter.get_setting(game), hazard)
    return assign_targets(
        [
            RequestEnemyFearTest(),
            *hazard.onset * is_newly_active,
            *(variant.effects if variant else []),
            *hazard.effects,
        ],
        explorer_ids,
    )


class TriggerHazard(TargetedHazardEffect):
    """Effect that triggers a follow-up hazard: `hazard` if given, or else a different danger of the site."""

    do: str = "expedition.spring"

    hazard: str = ""
    variant: str = ""

    def apply(self, game: Game, flow: Flow) -> list[Effect]:
        encounter = require_encounter(flow)
        site = (
            tables.find_site_for_hazard(encounter.latest) or tables.load_site_table()[encounter.get_setting(game).site]
        )
        other_dangers = [danger for danger in list_dangers(game, site) if danger.id != encounter.latest]
        if not (self.hazard or other_dangers):
            return []
        hazard = tables.get_hazards_by_id()[self.hazard] if self.hazard else game.dice.pick_one(other_dangers)
        variant = choose_variant(game, encounter, hazard, self.variant)
        game.log_events(HeadlineEvent(title=hazard.name, summary=hazard.summary))
        if hazard.rules:
            game.log_note(hazard.rules, secret=True)
        add_enemy_groups(game, encounter, [*hazard.foes, *(variant.foes if variant else ())])
        return activate_hazard(game, encounter, hazard, variant, choose_victims(game, hazard, self.who))


class ChooseAssassinTarget(TargetedHazardEffect):
    """Effect that names one random explorer as the assassins' target."""

    do: str = "expedition.mark"

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in game.dice.pick_distinct(self.list_targets(game, flow), 1):
            game.log_note("Is the one they have come for", explorer_id=explorer.id)


class PassRolledTime(Effect):
    """Effect that advances the calendar by the roll of `amount` multiplied by `days`. `what` labels the roll."""

    do: str = "expedition.lapse"

    what: str
    amount: DiceAmount
    days: int

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield AdvanceDays(days=game.roll_and_log(self.what, self.amount) * self.days, why=require_encounter(flow).name)


class ReduceMoraleWhileActive(Effect):
    """Effect that subtracts `morale` from crew Morale, and restores it when the hazard ends."""

    do: str = "expedition.dread"

    morale: int

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        encounter = require_encounter(flow)
        morale_lost = min(self.morale, get_flagship(game).morale)
        encounter.get_setting(game).restores[encounter.latest] = [
            ChangeMorale(gain=morale_lost, why=f"clear of {encounter.name}")
        ]
        yield ChangeMorale(lose=self.morale, exact=True, why=encounter.name)
