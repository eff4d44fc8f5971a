"""GM tools: colony events, which follow the loss and gain rules, and exact adjustments, which do not."""

from collections.abc import Mapping

from rules.colony import changes, construction, leaders, tables
from rules.colony.models import MAX_COLONY_SIZE, Colony, Infrastructure
from rules.colony.profile import compute_profile
from rules.colony.tables import COLONY_TRAITS, ColonyCharacteristic
from rules.dice import Roll, add_constant
from rules.errors import UserError
from rules.flows import Effects
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.table_overrides import COLONY_TARGET, AddedRow, list_added_rows, list_enabled_rows

ANY_INFRASTRUCTURE = "any"  # matches any working infrastructure


def roll_event(game: Game, colony: Colony) -> Effects:
    """Roll and apply an event from the house-rule table, adding the leader's calamity modifier.

    Each row that the GM added is as likely as one face of the die. Returns the effects to run in `colony`'s flow.
    """
    changes.require_running(colony)
    table, modifier = tables.load_colony_event_table(), leaders.get_calamity_modifier(colony)
    enabled_rows, added_rows = list_enabled_rows(game, COLONY_TARGET, table.rows), list_added_rows(game, COLONY_TARGET)
    faces = [face for face in range(1, table.die + 1) if table.get_row(face + modifier) in enabled_rows]
    if not (faces or added_rows):
        raise UserError("Every colony event that this roll can reach is switched off. Switch one on, or add a row.")
    entries: list[int | AddedRow] = [*faces, *added_rows]
    if isinstance(entry := game.dice.pick_one(entries), AddedRow):
        game.log_events(
            HeadlineEvent(title=f"{colony.name}: {entry.name}", summary=entry.summary, source="The GM's own")
        )
        return entry.build_effects()
    roll = Roll(add_constant(f"1d{table.die}", modifier), (entry,), entry + modifier)
    row = table.get_row(roll.total)
    game.log_events(
        HeadlineEvent(
            title=f"{colony.name}: {row.name}", summary=row.summary, source="A house rule, not the book's table"
        ),
        RollEvent(what="Event", roll=roll),
    )
    apply_event(game, colony, row.name, row.changes, ANY_INFRASTRUCTURE if row.disrupts else "")
    return []


def apply_custom_event(
    game: Game, colony: Colony, title: str, deltas: Mapping[ColonyCharacteristic, int | str], disrupted_type: str = ""
) -> None:
    """Apply an event that the GM defines.

    `deltas` holds signed numbers or dice formulas. `disrupted_type` is an infrastructure type id or
    `ANY_INFRASTRUCTURE`.
    """
    changes.require_running(colony)
    if disrupted_type and not _list_working_infrastructure(colony, disrupted_type):
        type_name = (
            "infrastructure"
            if disrupted_type == ANY_INFRASTRUCTURE
            else tables.load_colony_tables().infrastructure[disrupted_type].name
        )
        raise UserError(f"{colony.name} has no working {type_name} to disrupt.")
    game.log_events(HeadlineEvent(title=f"{colony.name}: {title}"))
    apply_event(game, colony, "the event", deltas, disrupted_type)


def adjust_totals(game: Game, colony: Colony, deltas: Mapping[ColonyCharacteristic, int]) -> None:
    """Change each total by exactly its value in `deltas`, even in a crisis. Added Size creates no need."""
    totals = compute_profile(colony).totals
    with changes.log_total_changes(game, colony, "the GM"):
        changes.set_size(game, colony, colony.size + deltas.get("size", 0))
        changes.set_totals(
            colony, {trait: totals[trait] + deltas[trait] for trait in COLONY_TRAITS if deltas.get(trait)}
        )


def resettle_colony(game: Game, colony: Colony) -> None:
    """Restore a Ghost Town to Size 1.

    Each characteristic is raised to at least its type's starting value, to prevent an immediate crisis.
    """
    with changes.log_total_changes(game, colony, "resettled"):
        changes.set_size(game, colony, 1)
        totals = compute_profile(colony).totals
        changes.set_totals(colony, {trait: start for trait, start in colony.row.start.items() if totals[trait] < start})
    changes.finalize_change(game, colony)


def _list_working_infrastructure(colony: Colony, type_id: str) -> list[Infrastructure]:
    return [
        building
        for building in colony.infrastructure
        if building.condition == "working" and type_id in (ANY_INFRASTRUCTURE, building.type)
    ]


def apply_event(
    game: Game, colony: Colony, reason: str, deltas: Mapping[ColonyCharacteristic, int | str], disrupted_type: str = ""
) -> None:
    """Apply the signed `deltas` under the loss and gain rules, and disrupt one `disrupted_type`."""
    for characteristic, amount in deltas.items():
        roll = game.dice.roll_formula(amount)
        if characteristic == "size":
            _apply_size_roll(game, colony, roll, reason)
        elif roll.total:
            (changes.apply_trait_gain if roll.total > 0 else changes.apply_trait_loss)(
                game, colony, characteristic, roll, reason
            )
        elif roll.faces:
            game.log_events(RollEvent(what=characteristic.title(), roll=roll, result="no change"))
    if disrupted_type and (candidates := _list_working_infrastructure(colony, disrupted_type)):
        construction.set_condition(game, colony, game.dice.pick_one(candidates), "disrupted")
    changes.finalize_change(game, colony)


def _apply_size_roll(game: Game, colony: Colony, roll: Roll, reason: str) -> None:
    if roll.faces:
        game.log_events(RollEvent(what="Size", roll=roll))
    for _ in range(min(abs(roll.total), MAX_COLONY_SIZE - colony.size + 1 if roll.total > 0 else MAX_COLONY_SIZE)):
        (changes.increase_size if roll.total > 0 else changes.decrease_size)(game, colony, reason)
