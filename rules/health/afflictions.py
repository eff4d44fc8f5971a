"""Rolling Traumas, Disorders, Malignancies and mutations, and applying them to an explorer."""

from math import ceil

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.crew import Explorer
from rules.damage.conditions import add_condition, damage_characteristic
from rules.game import Game
from rules.health import tables
from rules.log_events import RollEvent
from rules.tables import RollTable

HOURS_IN_DAY = 24
TRAUMA_MODIFIER_PER_DEGREE = 10
MINOR_SEVERITY = "Minor"


def roll_trauma(game: Game, explorer: Explorer, degrees: int) -> None:
    """Roll a Trauma for a test that failed by `degrees`. A duration in hours is rounded up to days."""
    modifier = TRAUMA_MODIFIER_PER_DEGREE * degrees
    row = game.roll_table(tables.load_affliction_tables().traumas, modifier=modifier, explorer_id=explorer.id)
    roll = game.dice.roll_formula(row.hours or row.days)
    game.log_events(RollEvent(what="Hours it lasts" if row.hours else "Days it lasts", roll=roll, who=explorer.id))
    days = ceil(roll.total / HOURS_IN_DAY) if row.hours else roll.total
    condition_id = row.alternative if row.alternative and game.dice.roll_one_in(2) else row.id
    add_condition(game, explorer, condition_id, until_day=game.calendar.day + days)


def list_possible_disorders(explorer: Explorer, severity: str) -> list[tables.DisorderRow]:
    """Return the Disorders that `explorer` can gain at `severity`. One that they already have becomes worse."""
    return [
        row
        for row in tables.load_affliction_tables().disorders.rows
        if (row.has_minor_form or severity != MINOR_SEVERITY)
        and not ((condition := explorer.find_condition(row.id)) and condition.detail == severity)
    ]


def roll_affliction(game: Game, explorer: Explorer, table: RollTable[tables.AfflictionRow]) -> None:
    """Roll on `table`, re-rolling what `explorer` already has, and apply the result."""
    held_ids = {condition.id for condition in explorer.conditions}
    if held_ids >= table.rows_by_id.keys():
        game.log_note(f"Already has every result of the table: {table.title}", explorer_id=explorer.id)
        return
    while (row := table.get_row((roll := game.dice.roll_formula(f"1d{table.die}")).total)).id in held_ids:
        pass
    game.log_events(RollEvent(what=table.title, roll=roll, result=row.name, who=explorer.id))
    apply_affliction(game, explorer, row)


def find_affliction_row(condition_id: str) -> tables.AfflictionRow | None:
    """Return the Malignancy or mutation whose condition is `condition_id`, or None."""
    affliction_tables = tables.load_affliction_tables()
    return (affliction_tables.malignancies.rows_by_id | affliction_tables.mutations.rows_by_id).get(condition_id)


def apply_affliction(game: Game, explorer: Explorer, row: tables.AfflictionRow) -> None:
    """Add the condition of `row` to `explorer`, and make its permanent changes to the profile."""
    add_condition(game, explorer, row.id)
    profile = explorer.profile
    for characteristic, amount in row.losses.items():
        loss = game.roll_and_log(f"{CHARACTERISTIC_NAMES[characteristic]} lost", amount)
        damage_characteristic(game, explorer, characteristic, loss, permanent=True)
    for characteristic, gain in row.gains.items():
        name = CHARACTERISTIC_NAMES[characteristic]
        scores, key = (
            (profile.characteristics, characteristic)
            if characteristic in profile.characteristics
            else (explorer.skills, name)
        )
        if key in scores:
            scores[key] = game.log_change(name, scores[key], scores[key] + gain, explorer_id=explorer.id)
        else:
            game.log_note(f"{name} +{gain}: the sheet has no score, so add it yourself", explorer_id=explorer.id)
    if row.wounds and profile.wounds:
        profile.wounds = game.log_change("Wounds", profile.wounds, profile.wounds + row.wounds, explorer_id=explorer.id)
    profile.traits += [trait for trait in row.traits if trait not in profile.traits]
