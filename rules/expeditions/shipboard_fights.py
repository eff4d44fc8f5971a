"""Fights aboard the flagship: daemons in the warp, and mutineers."""

from collections.abc import Iterator
from math import ceil
from typing import Annotated

from rules.combinators import GmRuling
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.entity import SavedModel
from rules.expeditions.fight_groups import build_foe_group
from rules.expeditions.tables import load_foe_table
from rules.fight.models import FoeGroup
from rules.fight.setup import StartFight, can_fight
from rules.flows import Decision, Effect, Effects, Flow
from rules.game import Game
from rules.ships.effects import ChangeCrewPopulation, ChangeMorale
from rules.ships.gauge_effects import FightMutiny, ResolveMutinyTest, ShipEffect, mark_ship_seized
from rules.ships.models import Ship, get_flagship
from rules.tables import make_row_id_validator
from rules.teams import list_explorers_aboard

SHIPBOARD_DISTANCE = 10


class ShipboardFoes(SavedModel):
    """Foes called `name` that use the stat block `foe`."""

    name: str
    foe: Annotated[str, make_row_id_validator(lambda: load_foe_table().rows_by_id)]
    per_explorer: float = 0  # the count is rounded up, and at least 1
    wounds: int = 0  # if not 0, it replaces the stat block's, and the foe is major

    def build_group(self, explorer_count: int) -> FoeGroup:
        group = build_foe_group(load_foe_table()[self.foe], max(1, ceil(self.per_explorer * explorer_count)))
        group.name = self.name
        if self.wounds:
            group.profile.wounds, group.minor = self.wounds, False
        return group


class _FightAboard(Effect):
    """Effect that starts a fight between the explorers aboard and `foes`. An escape counts as `defeat`."""

    do: str = "fight.aboard"

    name: str = ""  # defaults to that of the first foes
    foes: list[ShipboardFoes]
    victory: Effects = []
    defeat: Effects = []
    ended: Effects = []

    def apply(self, game: Game, flow: Flow) -> Effects:
        if not (explorers := list_explorers_aboard(game)):
            return self.ended
        return [
            StartFight(
                name=self.name or self.foes[0].name,
                foes=[foes.build_group(len(explorers)) for foes in self.foes],
                who=[explorer.id for explorer in explorers],
                distance=SHIPBOARD_DISTANCE,
                victory=self.victory,
                defeat=self.defeat,
                escape=self.defeat,
                ended=self.ended,
            )
        ]


def _has_fighter_aboard(game: Game) -> bool:
    return any(map(can_fight, list_explorers_aboard(game)))


class FightRuling(Effect):
    """Effect that asks the GM to select one of `options`, or to start a fight with `foes`.

    A victory runs the first option. A defeat runs the other, or asks the GM if there are several.
    """

    do: str = "fight.ruling"

    prompt: str
    options: list[ChoiceOption]
    foes: list[ShipboardFoes]

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        victory, *defeats = options = list(self.options)
        if _has_fighter_aboard(game):
            fight = _FightAboard(
                foes=self.foes,
                victory=victory.then,
                defeat=defeats[0].then if len(defeats) == 1 else [GmRuling(prompt=self.prompt, options=defeats)],
                ended=[GmRuling(prompt=self.prompt, options=self.options)],
            )
            options.append(ChoiceOption(label="Start fight", detail=f"A victory means: {victory.label}", then=[fight]))
        yield Choice(prompt=self.prompt, by=Role.GM, options=options)


def can_fight_mutineers(game: Game, decision: Decision) -> bool:
    """Return whether `decision` is the test against the flagship's mutineers, and an explorer aboard can fight."""
    return (
        isinstance(decision, SkillCheck)
        and not decision.setback
        and any(isinstance(effect, ResolveMutinyTest) for effect in decision.then)
        and decision.ship in {"", get_flagship(game).id}
        and _has_fighter_aboard(game)
    )


def build_mutiny_fight() -> Effect:
    """Return the effect that replaces the test against the mutineers. A victory costs as much as one by Intimidate."""
    return _FightAboard(
        name="Mutiny",
        foes=[
            ShipboardFoes(name="Mutineer", foe="hired-gun", per_explorer=1),
            ShipboardFoes(name="Ringleader", foe="renegade"),
        ],
        victory=[ChangeCrewPopulation(lose=1, why="the mutiny is over"), ChangeMorale(lose="1d10")],
        defeat=[_SeizeShip()],
        ended=[FightMutiny(again=True)],
    )


class _SeizeShip(ShipEffect):
    do: str = "mutiny.seize"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        mark_ship_seized(game, ship)
