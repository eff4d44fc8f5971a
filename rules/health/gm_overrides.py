"""A GM's direct changes to an explorer's harm and conditions."""

from typing import cast, get_args

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.tables import get_conditions_by_id
from rules.crew import HARM_TRACK_LABELS, Explorer
from rules.damage.conditions import add_condition, apply_lethal_result, damage_characteristic
from rules.dice import Roll
from rules.errors import UserError
from rules.game import Game
from rules.health import afflictions
from rules.health.characteristics import heal_characteristic
from rules.health.exposure import MAX_EXPOSURE_ROUNDS, ExposureKind, expose_character
from rules.health.mortality import remove_from_play
from rules.health.recovery import add_local_condition
from rules.health.tracks import change_track

MAX_HARM_AMOUNT = 200
MAX_CONDITIONS = 50  # that a GM can add; limited because every action loads the sheets


def inflict_harm(game: Game, explorer: Explorer, kind: str, roll: Roll, *, permanent: bool) -> None:
    """Apply the total of `roll` to `kind`: a track, a characteristic's abbreviation, or an `ExposureKind`.

    A negative total heals. Raises UserError if the total or `permanent` does not suit `kind`.
    """
    amount = roll.total
    if abs(amount) > MAX_HARM_AMOUNT:
        raise UserError(f"The amount must be from -{MAX_HARM_AMOUNT} to {MAX_HARM_AMOUNT}.")
    if permanent and (kind not in CHARACTERISTIC_NAMES or amount < 0):
        raise UserError("Only damage to a characteristic can be permanent. To raise a score, edit the sheet.")
    if kind in HARM_TRACK_LABELS:
        change_track(game, explorer, kind, amount, roll)
    elif kind in get_args(ExposureKind.__value__):
        if not 1 <= amount <= MAX_EXPOSURE_ROUNDS:
            raise UserError(f"Give the number of rounds without air, from 1 to {MAX_EXPOSURE_ROUNDS}.")
        expose_character(game, explorer, cast("ExposureKind", kind), amount)
    elif amount < 0:
        heal_characteristic(game, explorer, kind, -amount)
    else:
        damage_characteristic(game, explorer, kind, amount, permanent=permanent, roll=roll)


def grant_condition(game: Game, explorer: Explorer, condition_id: str, *, days: int | None, rounds: int | None) -> None:
    """Give `explorer` the condition, with the changes that come with it. Raises UserError if that is impossible."""
    row, affliction_row = get_conditions_by_id()[condition_id], afflictions.find_affliction_row(condition_id)
    if explorer.find_condition(condition_id):
        raise UserError(f"{explorer.name} already has the condition {row.name}. Remove it first to change it.")
    if len(explorer.conditions) >= MAX_CONDITIONS:
        raise UserError(f"{explorer.name} has {MAX_CONDITIONS} conditions, which is the limit. Remove one first.")
    if (days or rounds) and (row.out_of_play or affliction_row or condition_id == "dying"):
        raise UserError(f"{row.name} does not run out, so leave out the days and rounds options.")
    if row.out_of_play:
        remove_from_play(game, explorer, condition_id)
    elif condition_id == "dying":
        apply_lethal_result(game, explorer)
    elif affliction_row:
        afflictions.apply_affliction(game, explorer, affliction_row)
    elif row.local and not (days or rounds):
        add_local_condition(game, explorer, condition_id)
    else:
        add_condition(game, explorer, condition_id, rounds=rounds, until_day=game.calendar.day + days if days else None)
