"""Dynasty and explorer effects shared by all features. Ship effects are in `rules.ships.effects`."""

from collections.abc import Iterator
from typing import Annotated, Literal

from rules.characters.tables import get_conditions_by_id
from rules.characters.weapons import DamageType
from rules.crew import MAX_SHEET_NOTES, Explorer, HarmTrack, Role
from rules.damage.conditions import add_condition, damage_characteristic
from rules.damage.hits import apply_damage
from rules.damage.models import DamageResult, Hit
from rules.damage.ongoing_harm import ResolveOngoingHarm
from rules.damage.rolls import roll_damage
from rules.decisions import Choice, ChoiceOption
from rules.dice import DiceAmount, Roll
from rules.flows import Effect, Flow
from rules.game import Game
from rules.health.patient_effect import ConditionId
from rules.health.recovery import add_local_condition
from rules.health.tracks import change_track
from rules.log_events import ChangeEvent, RollEvent
from rules.references import OptionalExplorerId, Reference
from rules.teams import list_explorers_aboard

CHECK_TAKER, ALL_EXPLORERS = "", "*"
ILL_FORTUNE_THRESHOLD = 7
TOUGHNESS_BONUS_OPTIONS = range(2, 7)


class NumericChange(Effect):
    """Base class for an effect that changes a number by either `lose` or `gain`.

    A roll below 0 counts as 0. `why` is the reason shown in the log.
    """

    lose: DiceAmount = 0
    gain: DiceAmount = 0
    why: str = ""

    def roll_delta(self, game: Game) -> tuple[int, Roll]:
        """Roll the amount and return the signed change with its `Roll`."""
        roll = game.dice.roll_formula(self.lose or self.gain)
        return max(0, roll.total) * (-1 if self.lose else 1), roll


class ChangeProfitFactor(NumericChange):
    """Effect that changes the dynasty's Profit Factor. A loss stops at 0."""

    do: str = "profit_factor"

    def apply(self, game: Game, flow: Flow) -> None:
        """Roll the change, apply it to the dynasty's wealth and log it."""
        delta, roll = self.roll_delta(game)
        before = game.dynasty.profit_factor
        after = max(min(0, before), before + delta)
        game.dynasty.wealth += after - before
        game.log_events(
            ChangeEvent(
                what="Profit Factor", before=before, after=after, roll=roll if roll.faces else None, why=self.why
            )
        )


class AdvanceDays(Effect):
    """Effect that advances the calendar by `days`.

    The engine applies it directly, because it triggers the calendar handlers of other features.
    """

    do: str = "days"

    days: DiceAmount
    why: str = ""
    quiet: bool = False  # omit the log event, for a flow that logs elapsed time itself
    supplied: bool = False  # the ship is in port or otherwise supplied, so no stores are consumed


class LogNote(Effect):
    """Effect that adds `text` to the log."""

    do: str = "note"

    text: str
    secret: bool = False
    explorer_id: OptionalExplorerId = ""  # whom the note is about

    def apply(self, game: Game, flow: Flow) -> None:
        """Log `text`, for GMs only if `secret`."""
        game.log_note(self.text, explorer_id=self.explorer_id, secret=self.secret)


class RollDice(Effect):
    """Effect that rolls `dice` and logs the result under the label `what`, changing no state."""

    do: str = "roll"

    what: str
    dice: DiceAmount
    secret: bool = False

    def apply(self, game: Game, flow: Flow) -> None:
        """Roll `dice` and log the result, for GMs only if `secret`."""
        game.roll_and_log(self.what, self.dice, secret=self.secret)


class ExplorerEffect(Effect):
    """Base class for an effect on explorers.

    `who` is an explorer id, `CHECK_TAKER` for the explorer who took the latest check, or `ALL_EXPLORERS` for
    those on the flagship.
    """

    who: Annotated[str, Reference(("explorer",), sentinels=(ALL_EXPLORERS,))] = CHECK_TAKER

    def iter_targets(self, game: Game, flow: Flow) -> Iterator[Explorer]:
        """Yield the existing explorers that `who` selects."""
        if self.who == ALL_EXPLORERS:
            yield from list_explorers_aboard(game)
        elif (explorer_id := self.who or (flow.last and flow.last.who)) and (
            explorer := game.entities.get(Explorer, explorer_id)
        ):
            yield explorer


class ChangeFatePoints(ExplorerEffect, NumericChange):
    """Effect that changes Fate Points for this game session. A gain can exceed `fate_max`."""

    do: str = "fate"

    def apply(self, game: Game, flow: Flow) -> None:
        """Roll the change separately for each target, with a minimum of 0 Fate Points."""
        for explorer in self.iter_targets(game, flow):
            delta, roll = self.roll_delta(game)
            after = max(0, explorer.fate + delta)
            explorer.fate = game.log_change(
                "Fate Points", explorer.fate, after, roll, explorer_id=explorer.id, reason=self.why
            )


def deduct_fate_point(game: Game, explorer: Explorer) -> bool:
    """Deduct one Fate Point from `explorer` and return whether it takes effect.

    Where `Surroundings.fickle_fate` is set, the point is wasted on a d10 roll of 9. An Ill-fortuned explorer
    wastes it on 7 or more.
    """
    explorer.fate = game.log_change("Fate Points", explorer.fate, explorer.fate - 1, explorer_id=explorer.id)
    if is_wasted := game.surroundings.fickle_fate and game.dice.roll_die(10) == 9:
        game.log_note("In this system the Fate Point is wasted (1d10 = 9)", explorer_id=explorer.id)
    elif explorer.find_condition("malignancy_ill_fortuned"):
        roll = game.dice.roll_formula("1d10")
        is_wasted = roll.total >= ILL_FORTUNE_THRESHOLD
        result = "the Fate Point is wasted" if is_wasted else "the Fate Point works"
        game.log_events(RollEvent(what="Ill-fortuned", roll=roll, result=result, who=explorer.id))
    return not is_wasted


class ChangeHarmTrack(ExplorerEffect, NumericChange):
    """Effect that changes Wounds taken, Fatigue, Corruption or Insanity. A `gain` is harmful."""

    do: str = "harm"

    track: HarmTrack

    def apply(self, game: Game, flow: Flow) -> None:
        """Roll the change for each target, add any increase from the surroundings, and log it."""
        for explorer in self.iter_targets(game, flow):
            delta, roll = self.roll_delta(game)
            change_track(game, explorer, self.track, delta, roll, reason=self.why)


class AddCondition(ExplorerEffect):
    """Effect that gives each target `condition`, for `rounds` or `days` if either is set."""

    do: str = "condition"

    condition: ConditionId
    rounds: DiceAmount = 0
    days: DiceAmount = 0

    def apply(self, game: Game, flow: Flow) -> None:
        """Roll the duration for each target and add the condition."""
        for explorer in self.iter_targets(game, flow):
            rounds, days = game.roll_and_log("Rounds", self.rounds), game.roll_and_log("Days", self.days)
            if rounds > 0 or days > 0 or not get_conditions_by_id()[self.condition].local:
                until_day = game.calendar.day + days if days > 0 else None
                add_condition(game, explorer, self.condition, rounds=max(0, rounds) or None, until_day=until_day)
            else:
                add_local_condition(game, explorer, self.condition)


class DamageCharacteristics(ExplorerEffect):
    """Effect that lowers each of `characteristics` by one roll of `amount` for each target."""

    do: str = "characteristic_damage"

    characteristics: list[Literal["WS", "BS", "S", "T", "Ag", "Int", "Per", "WP", "Fel"]]
    amount: DiceAmount
    permanent: bool = False

    def apply(self, game: Game, flow: Flow) -> None:
        """Roll and apply the damage for each target."""
        for explorer in self.iter_targets(game, flow):
            roll = game.dice.roll_formula(self.amount)
            for characteristic in self.characteristics:
                damage_characteristic(game, explorer, characteristic, roll.total, permanent=self.permanent, roll=roll)


class DamageExplorer(ExplorerEffect):
    """Effect that inflicts `amount` damage, less Toughness Bonus and the hit location's armour."""

    do: str = "damage"

    amount: DiceAmount
    penetration: int = 0
    ignores_armour: bool = False
    ignores_toughness: bool = False
    primitive: bool = False
    tearing: bool = False
    damage_type: DamageType = "I"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        """Damage each target, or yield a choice that asks for an unknown Toughness Bonus."""
        for explorer in self.iter_targets(game, flow):
            if self.ignores_toughness or explorer.has_toughness_bonus:
                if self.inflict_hit(game, explorer).critical_ids:
                    yield ResolveOngoingHarm(who=explorer.id)
            else:
                yield build_toughness_choice(explorer, self.model_copy(update={"who": explorer.id}))

    def inflict_hit(self, game: Game, explorer: Explorer) -> DamageResult:
        """Roll one hit and apply it to `explorer`. If the result has `critical_ids`, run `ResolveOngoingHarm` next."""
        qualities = ["Primitive"] * self.primitive + ["Tearing"] * self.tearing
        hit = Hit(
            damage=roll_damage(game.dice, self.amount, qualities, is_attack=False),
            damage_type=self.damage_type,
            penetration=self.penetration,
            qualities=qualities,
            ignores_armour=self.ignores_armour,
            ignores_toughness=self.ignores_toughness,
            in_fight=False,
        )
        result = apply_damage(game, explorer, hit)
        game.ongoing_harm_explorer_ids.discard(explorer.id)  # the caller's flow asks for the tests
        return result


class _SetToughnessBonus(ExplorerEffect):
    do: str = "state_toughness_bonus"

    bonus: int

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in self.iter_targets(game, flow):
            explorer.stated_toughness_bonus = self.bonus


def build_toughness_choice(explorer: Explorer, damage_effect: Effect) -> Choice:
    """Return a choice that asks for `explorer`'s Toughness Bonus and then runs `damage_effect`.

    Sheets start empty, so the bonus is requested on an explorer's first hit.
    """
    options = [
        ChoiceOption(label=f"Bonus {bonus}", then=[_SetToughnessBonus(who=explorer.id, bonus=bonus), damage_effect])
        for bonus in TOUGHNESS_BONUS_OPTIONS
    ]
    prompt = "You are hit. What is your Toughness Bonus?"
    return Choice(prompt=prompt, by=Role.EXPLORER, only=[explorer.id], options=options)


class LogExplorerNote(ExplorerEffect):
    """Effect that logs `text` for each targeted explorer without saving it on their sheet."""

    do: str = "personal_note"

    text: str

    def apply(self, game: Game, flow: Flow) -> None:
        """Log `text` once for each target."""
        for explorer in self.iter_targets(game, flow):
            game.log_note(self.text, explorer_id=explorer.id)


class AddSheetNote(ExplorerEffect):
    """Effect that logs `text` and appends it to each targeted explorer's sheet notes, if not full."""

    do: str = "sheet_note"

    text: str

    def apply(self, game: Game, flow: Flow) -> None:
        """Log `text` for each target, and save it unless the sheet has `MAX_SHEET_NOTES` notes."""
        for explorer in self.iter_targets(game, flow):
            game.log_note(self.text, explorer_id=explorer.id)
            if len(explorer.notes) < MAX_SHEET_NOTES:
                explorer.notes.append(self.text)
            else:
                game.log_note("The sheet has no room for that note, so it is only in the log", explorer_id=explorer.id)
