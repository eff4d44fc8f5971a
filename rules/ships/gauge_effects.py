"""Effects on a ship's Hull Integrity, crew, Morale and stores, and the resulting mutinies."""

from collections.abc import Iterable, Iterator

from rules.decisions import Opponent, SkillCheck
from rules.dice import Roll
from rules.effects import LogNote, NumericChange
from rules.flows import Decision, Effect, Flow
from rules.formatting import format_modifiers, join_with_commas
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.models import LOCAL_MODIFIER_REASON
from rules.operations import Operation
from rules.references import ShipId
from rules.ships.models import DAYS_IN_MONTH, GAUGES, Ship, ShipGauge, find_ship_or_flagship
from rules.ships.stats import ShipStat, ShipTestTag, ShipTrait
from rules.skills import Modifier

MUTINY_MORALE_THRESHOLDS = (70, 40, 10, 1)
DEGREES_TO_SEIZE = 3


def prefix_ship_name(ship: Ship, text: str) -> str:
    """Return `text` prefixed with the name of `ship`, unless it is the flagship."""
    return text if ship.flagship else f"{ship.name}: {text}"


def log_ship_note(game: Game, ship: Ship, text: str) -> None:
    game.log_note(prefix_ship_name(ship, text), secret=ship.npc)


def log_ship_roll(game: Game, ship: Ship, label: str, roll: Roll, result: str = "") -> None:
    game.log_events(RollEvent(what=prefix_ship_name(ship, label), roll=roll, result=result, secret=ship.npc))


def change_gauge(
    game: Game, ship: Ship, gauge: ShipGauge, change: int, roll: Roll | None = None, reason: str = ""
) -> int:
    """Add `change` to `gauge` within its bounds, without follow-up effects. Return the actual change."""
    before: int = getattr(ship, gauge)
    previous_thresholds = ship.active_thresholds
    after = max(0, min(before + change, ship.get_gauge_maximum(gauge)))
    setattr(ship, gauge, after)
    game.log_change(prefix_ship_name(ship, GAUGES[gauge][0]), before, after, roll, reason=reason, secret=ship.npc)
    for threshold in ship.active_thresholds:
        if threshold not in previous_thresholds:
            log_ship_note(game, ship, f"{threshold.name}: {threshold.summary}")
    if gauge == "stores_days" and after:
        ship.days_short, ship.starving = 0, False
    return after - before


class ShipEffect(Effect):
    """Base class of effects on one ship. Does nothing if the ship no longer exists.

    Changes to an NPC ship are logged as GM-only events.
    """

    ship: ShipId = ""  # blank for the flagship

    def apply(self, game: Game, flow: Flow) -> Iterable[Effect] | None:
        ship = find_ship_or_flagship(game, self.ship)
        return self.apply_to_ship(game, flow, ship) if ship else None

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterable[Effect] | None:
        raise NotImplementedError


class ChangeHullIntegrity(ShipEffect, NumericChange):
    """Effect that changes Hull Integrity. Each point lost costs `casualties` Crew Population and Morale."""

    do: str = "hull"

    casualties: int = 1

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        points_lost = -change_gauge(game, ship, "hull_integrity", *self.roll_delta(game), self.why)
        if points_lost > 0 and ship.is_crippled:
            game.log_note(f"{ship.name} is crippled")
        if points_lost > 0 and self.casualties:
            yield ChangeCrewPopulation(ship=self.ship, lose=points_lost * self.casualties)
            yield ChangeMorale(ship=self.ship, lose=points_lost * self.casualties)


def _try_cancel_crew_loss(game: Game, ship: Ship) -> bool:
    """Use a component's CANCELS_CREW_LOSS trait, if one is unused in this game session. Return whether one was."""
    session = game.calendar.session
    for component in ship.components:
        if (
            component.is_working
            and ShipTrait.CANCELS_CREW_LOSS in component.traits
            and component.shrugged_in != session
        ):
            component.shrugged_in, component.mode_number = session, 0
            log_ship_note(game, ship, f"{component.name} cancels a Crew Population loss")
            return True
    return False


class _CrewGaugeChange(ShipEffect, NumericChange):
    exact: bool = False  # if true, component and history modifiers do not apply to the loss
    local: bool = True  # if true, the Morale penalty of the ship's surroundings applies
    tags: list[ShipTestTag] = []  # the cause of the loss, for conditional modifiers

    def apply_gauge_change(self, game: Game, ship: Ship, gauge: ShipGauge, loss_stat: ShipStat) -> None:
        change, roll = self.roll_delta(game)
        if change < 0 and gauge == "population" and not self.exact and _try_cancel_crew_loss(game, ship):
            return
        terms = ship.get_stat_breakdown(loss_stat, *self.tags) if change < 0 and not self.exact else []
        has_local_penalty = (
            gauge == "morale" and self.local and not (self.exact or ship.npc) and game.surroundings.morale_loss
        )
        if change < 0 and has_local_penalty:
            terms.append(Modifier(LOCAL_MODIFIER_REASON, game.surroundings.morale_loss))
        if terms:
            change = min(-1, change - sum(term.value for term in terms))
        reason = join_with_commas(self.why, format_modifiers(terms))
        change_gauge(game, ship, gauge, change, roll, reason)


class ChangeCrewPopulation(_CrewGaugeChange):
    do: str = "crew_population"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        self.apply_gauge_change(game, ship, "population", ShipStat.CREW_LOSS)


class ChangeMorale(_CrewGaugeChange):
    """Effect that changes Morale and yields CheckMutiny for each threshold crossed.

    During a battle those tests are deferred and merged into one.
    """

    do: str = "morale"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        before = ship.morale
        self.apply_gauge_change(game, ship, "morale", ShipStat.MORALE_LOSS)
        for threshold in MUTINY_MORALE_THRESHOLDS:
            if ship.morale < threshold <= before:
                yield CheckMutiny(ship=self.ship, why=f"Morale is below {threshold}")


class ChangeStores(ShipEffect, NumericChange):
    """Effect that changes the stores by `lose` or `gain` months. Losing all of them starts starvation."""

    do: str = "stores"

    all: bool = False  # lose everything

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        months, roll = self.roll_delta(game)
        change_gauge(
            game, ship, "stores_days", -ship.stores_days if self.all else months * DAYS_IN_MONTH, roll, self.why
        )
        if (self.all or months < 0) and not ship.stores_days:
            ship.starving = True
            log_ship_note(game, ship, "The stores are gone: the crew starves each day until the ship is resupplied")


class ChangeRepairParts(ShipEffect, NumericChange):
    """Effect that changes the repair part count.

    Each part restores 1 Hull Integrity in port or during extended repairs.
    """

    do: str = "repair_parts"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        change, roll = self.roll_delta(game)
        after = max(0, ship.repair_parts + change)
        ship.repair_parts = game.log_change(
            prefix_ship_name(ship, "Repair parts"), ship.repair_parts, after, roll, reason=self.why
        )


class CheckMutiny(ShipEffect):
    """Effect that requests the captain's Command test to prevent a mutiny. Skipped for NPC ships."""

    do: str = "mutiny"

    why: str = ""

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        if ship.npc or ship.fate or not ship.population:
            return
        if ship.battle:
            ship.mutiny_owed = True
            return
        if not ship.morale:
            mark_ship_seized(game, ship)
            return
        yield SkillCheck(
            prompt=prefix_ship_name(ship, f"{self.why or 'The crew is restless'}: head off a mutiny"),
            skills=["Command"],
            only=[game.captain.id] if game.captain else [],
            aboard=True,
            ship=self.ship,
            failed=[FightMutiny(ship=self.ship)],
        )


class FightMutiny(ShipEffect):
    """Effect that requests one opposed test against the mutineers, whose target is the crew rating."""

    do: str = "mutiny.uprising"

    again: bool = False

    def update_decision(self, game: Game, flow: Flow, decision: Decision) -> Decision:
        """Assign the test that prevents the mutiny to the current Captain, or to any explorer if there is none."""
        return decision.model_copy(update={"only": [game.captain.id] if game.captain else []})

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        if not self.again:
            summary = (
                "Win by Command to lose 1d5 Crew and 1d5 Morale, by Charm 1d10 Morale, or by Intimidate 1 Crew and "
                "1d10 Morale. If the mutineers win by 3 degrees, they take the ship."
            )
            game.log_events(
                HeadlineEvent(
                    title=prefix_ship_name(ship, "Mutiny"), summary=summary, source="Rogue Trader, chapter VIII"
                )
            )
        yield SkillCheck(
            prompt=prefix_ship_name(ship, "Put down the mutiny"),
            skills=["Command", "Charm", "Intimidate"],
            aboard=True,
            ship=self.ship,
            opponent=Opponent(name="The mutineers", target=ship.crew_rating),
            then=[ResolveMutinyTest(ship=self.ship)],
        )


class ResolveMutinyTest(ShipEffect):
    do: str = "mutiny.settled"

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield LogNote(text="The mutiny is over")

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        assert flow.last
        if flow.last.passed:
            crew, morale = _MUTINY_LOSSES_BY_SKILL[flow.last.skill]
            log_ship_note(game, ship, "The mutiny is over")
            yield ChangeCrewPopulation(ship=self.ship, lose=crew)
            yield ChangeMorale(ship=self.ship, lose=morale)
        elif flow.last.degrees >= DEGREES_TO_SEIZE:
            mark_ship_seized(game, ship)
        else:
            yield FightMutiny(ship=self.ship, again=True)


def mark_ship_seized(game: Game, ship: Ship) -> None:
    ship.fate = "seized"
    summary = t"The GM decides what happens to the explorers. {Operation.ADJUST_SHIP} gives the ship back."
    game.log_events(HeadlineEvent(title=f"The mutineers seize {ship.name}", summary=game.render_message(summary)))


_MUTINY_LOSSES_BY_SKILL: dict[str, tuple[int | str, str]] = {
    "Command": ("1d5", "1d5"),
    "Charm": (0, "1d10"),
    "Intimidate": (1, "1d10"),
}


def leave_battle(ship: Ship) -> list[Effect]:
    """Clear the battle state of `ship`, and return its deferred mutiny test, if any."""
    is_mutiny_deferred, ship.battle, ship.mutiny_owed = ship.mutiny_owed, "", False
    for component in ship.components:
        component.shut_down = component.overcharge = component.reload_rounds = 0
    ship.turn_penalties = []
    return [CheckMutiny(ship=ship.id, why="The battle has shaken the crew")] if is_mutiny_deferred else []
