"""The second-hand fortune and calamity tables. Their effects work only in a colony's own flow."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal

from rules.colony import changes, construction, events, leaders, ownership
from rules.colony.models import MAX_AFFLICTIONS, Affliction, Colony, ColonyEffect
from rules.colony.tables import ColonyCharacteristic, ColonyTrait
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.dice import DiceAmount
from rules.endeavours import services
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.tables import RollTable, RollTableRow, TableModel, load_table
from rules.worlds import deposits
from rules.worlds.repository import resolve_ref
from rules.worlds.tables import DepositCategory

DAYS_PER_MONTH = 30

type FortuneTableId = Literal["fortune", "calamity"]


class FortuneRow(RollTableRow):
    effects: Effects
    reroll_if_owned: str = ""  # an upgrade id


class FortuneTables(TableModel):
    fortunes: RollTable[FortuneRow]
    calamities: RollTable[FortuneRow]


@cache
def load_fortune_tables() -> FortuneTables:
    return load_table(__package__, "fortunes", FortuneTables)


def roll_fortune_table(game: Game, colony: Colony, table_id: FortuneTableId) -> Effects:
    """Roll on the table `table_id` and return the effects to run in `colony`'s flow."""
    changes.require_running(colony)
    is_calamity, owned_ids = table_id == "calamity", {upgrade.type for upgrade in colony.upgrades}
    table = load_fortune_tables().calamities if is_calamity else load_fortune_tables().fortunes
    modifier = leaders.get_calamity_modifier(colony) if is_calamity else 0
    while True:
        roll = game.dice.roll_formula(f"1d{table.die}", modifier)
        if (row := table.get_row(roll.total)).reroll_if_owned not in owned_ids:
            break
    game.log_events(
        HeadlineEvent(title=f"{colony.name}: {row.name}", summary=row.summary, source=table.format_citation()),
        RollEvent(what=table.title, roll=roll),
    )
    return row.effects


def build_affliction_ruling(colony: Colony) -> Choice:
    """Return the GM's decision on which of `colony.afflictions` the explorers have ended."""
    options = [
        ChoiceOption(label=f"{affliction.name} has ended", then=[EndAffliction(colony=colony.id, name=affliction.name)])
        for affliction in colony.afflictions
    ]
    prompt = f"Have the explorers dealt with a calamity at {colony.name}?"
    return Choice(prompt=prompt, by=Role.GM, options=[*options, ChoiceOption(label="Not yet")])


class EndAffliction(ColonyEffect):
    do: str = "colony.end_affliction"

    name: str

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        changes.end_affliction(game, colony, self.name)


class FortuneEffect(Effect):
    """Base class for an effect on the colony whose flow runs it. It is a no-op unless that colony is running."""

    def apply(self, game: Game, flow: Flow) -> Iterable[Effect] | None:
        return self.apply_to_colony(game, flow) if isinstance(flow, Colony) and flow.is_running else None

    def apply_to_colony(self, game: Game, colony: Colony) -> Iterable[Effect] | None:
        raise NotImplementedError


class ChangeCharacteristics(FortuneEffect):
    do: str = "colony.change"

    reason: str
    deltas: dict[ColonyCharacteristic, DiceAmount]

    def apply_to_colony(self, game: Game, colony: Colony) -> None:
        events.apply_event(game, colony, self.reason, self.deltas)


class AddAffliction(FortuneEffect):
    """Effect that adds `affliction` for `months`, or indefinitely if 0. It replaces one of the same name."""

    do: str = "colony.afflict"

    affliction: Affliction
    months: DiceAmount = 0

    def apply_to_colony(self, game: Game, colony: Colony) -> None:
        months = game.roll_and_log("Months that it lasts", self.months)
        end_day = game.calendar.day + DAYS_PER_MONTH * months if months > 0 else None
        affliction = self.affliction.model_copy(update={"end_day": end_day}, deep=True)
        with changes.log_total_changes(game, colony, affliction.name):
            others = [other for other in colony.afflictions if other.name != affliction.name]
            colony.afflictions = [*others, affliction][-MAX_AFFLICTIONS:]
        changes.finalize_change(game, colony)


class RollStormDuration(FortuneEffect):
    do: str = "colony.roll_storm"

    days: DiceAmount

    def apply_to_colony(self, game: Game, colony: Colony) -> None:
        game.roll_and_log("Days that the storm lasts", self.days)


class AddColonyDeposit(FortuneEffect):
    """Effect that adds a deposit of a random one of `categories` to the colony's world."""

    do: str = "colony.add_deposit"

    categories: list[DepositCategory]
    abundance: DiceAmount

    def apply_to_colony(self, game: Game, colony: Colony) -> None:
        if not (self.categories and (location := resolve_ref(game, colony.world))):
            game.log_note(f"{colony.name} is not on a saved world, so the deposit is not recorded")
            return
        category = game.dice.pick_one(self.categories) if len(self.categories) > 1 else self.categories[0]
        deposits.add_deposit(game, location, category, abundance=self.abundance, reason=f"found by {colony.name}")


class DepleteColonyDeposit(FortuneEffect):
    """Effect that depletes the harvested deposit, or else a random revealed one on the colony's world."""

    do: str = "colony.deplete"

    amount: DiceAmount

    def apply_to_colony(self, game: Game, colony: Colony) -> None:
        location = resolve_ref(game, colony.world)
        all_deposits = location.place.list_all_deposits() if location else []
        candidates = [deposit for deposit in all_deposits if deposit.revealed and deposit.abundance]
        if not (location and candidates):
            game.log_note(f"{colony.name} has no known deposit, so nothing is lost")
            return
        harvested = (deposit for deposit in candidates if colony.harvest and deposit.id == colony.harvest.deposit)
        deposit = next(harvested, None) or game.dice.pick_one(candidates)
        deposits.decrease_abundance(game, location, deposit, self.amount, reason="the veins dry up")


class GrantUpgrade(FortuneEffect):
    """Effect that adds the upgrade `type` regardless of Size. If `type` is empty, the Captain selects it."""

    do: str = "colony.grant_upgrade"

    type: str = ""
    trait: ColonyTrait | None = None

    def apply_to_colony(self, game: Game, colony: Colony) -> Iterator[Effect]:
        if self.type:
            construction.grant_upgrade(game, colony, self.type, self.trait)
        elif options := [
            ChoiceOption(
                label=f"{row.name} ({trait.title()})" if trait else row.name,
                then=[GrantUpgrade(type=row.id, trait=trait)],
            )
            for row, trait in construction.iter_available_upgrades(colony, ignore_size=True)
        ]:
            yield Choice(prompt=f"Which upgrade does {colony.name} gain?", options=options)


class DestroyUpgrades(FortuneEffect):
    do: str = "colony.destroy_upgrades"

    count: DiceAmount

    def apply_to_colony(self, game: Game, colony: Colony) -> None:
        for _ in range(min(game.roll_and_log("Upgrades destroyed", self.count), len(colony.upgrades))):
            construction.remove_building(game, colony, game.dice.pick_one(colony.upgrades))
        changes.finalize_change(game, colony)


class StartFacilityEndeavour(FortuneEffect):
    do: str = "colony.explore_facility"

    def apply_to_colony(self, game: Game, colony: Colony) -> None:
        endeavour = services.build_endeavour(f"Explore the facility at {colony.name}")
        game.queue_post(services.begin_endeavour(game, endeavour, in_background=True))


class OccupyColony(FortuneEffect):
    """Effect that gives a colony in crisis to `occupier`, once the GM has confirmed it."""

    do: str = "colony.occupy"

    occupier: str
    is_confirmed: bool = False

    def apply_to_colony(self, game: Game, colony: Colony) -> Iterator[Effect]:
        if self.is_confirmed:
            game.log_events(HeadlineEvent(title=f"{colony.name} is taken by {self.occupier}"))
            ownership.close_colony(game, colony, "rival")
            colony.owner, colony.has_shrunk, colony.collapse_cause = self.occupier, False, ""
        elif colony.crises:
            detail = "It pays nothing until the dynasty seizes it back"
            options = [
                ChoiceOption(
                    label="They take it", detail=detail, then=[self.model_copy(update={"is_confirmed": True})]
                ),
                ChoiceOption(label="It holds out"),
            ]
            prompt = f"A characteristic is at 0. Do {self.occupier} take {colony.name}?"
            yield Choice(prompt=prompt, by=Role.GM, options=options)
