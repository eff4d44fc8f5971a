"""Colony leaders: an explorer, or a Representative with personalities."""

from collections.abc import Sequence

from rules.colony import changes, tables
from rules.colony.models import Colony, ColonyLeader, LeaderQuirk
from rules.colony.profile import compute_profile
from rules.colony.tables import COLONY_TRAITS, ColonyTrait, PersonalityRow, TraitBonuses
from rules.crew import Explorer
from rules.errors import UserError
from rules.game import Game
from rules.tables import RollTable
from rules.text import validate_name

DEFAULT_LEADER_BONUS, MAX_LEADER_BONUS, MAX_PERSONALITIES = 4, 15, 4
LEADERSHIP_CHARACTERISTICS = ("Int", "Per", "Fel")


def get_leadership_bonus(explorer: Explorer) -> int | None:
    """Return the highest Intelligence, Perception or Fellowship Bonus on the sheet, or None."""
    known_names = (name for name in LEADERSHIP_CHARACTERISTICS if explorer.get_characteristic(name) is not None)
    return max(map(explorer.get_bonus, known_names), default=None)


def appoint_explorer(game: Game, colony: Colony, explorer: Explorer, bonus: int | None = None) -> None:
    changes.require_dynasty_owned(colony)
    if (bonus := get_leadership_bonus(explorer) if bonus is None else bonus) is None:
        raise UserError(
            f"{explorer.name}'s sheet has no Intelligence, Perception or Fellowship. Type their best Bonus."
        )
    game.log_note(f"Takes charge of {colony.name}, with a Bonus of {bonus}", explorer_id=explorer.id)
    _set_leader(game, colony, ColonyLeader(explorer=explorer.id, bonus=bonus))


def appoint_representative(
    game: Game,
    colony: Colony,
    type_id: str,
    name: str = "",
    bonus: int = DEFAULT_LEADER_BONUS,
    personalities: Sequence[str] = (),
    favoured_trait: ColonyTrait | None = None,
) -> None:
    """Appoint a Representative of type `type_id`.

    `personalities` and `favoured_trait` are rolled if omitted.
    """
    if not (game.is_gm and colony.stage == "rival"):
        changes.require_dynasty_owned(colony)
    if colony.appointed_in == colony.cycles and not game.is_gm:
        raise UserError("A Representative has been appointed this cycle already. Wait for the next, or ask a GM.")
    row, table = tables.load_leader_tables().representatives[type_id], tables.load_leader_tables().personalities
    leader = ColonyLeader(type=type_id, name=validate_name(name) if name else "", bonus=bonus)
    game.log_note(f"{colony.name} has a new {row.name}{f', {leader.name}' if name else ''}")
    rows = [table[personality] for personality in personalities] or _roll_personalities(game, table)
    if row.kin:
        rows.append(game.roll_table(tables.load_leader_tables().nepotism, "Nepotism"))
    totals = compute_profile(colony.model_copy(update={"leader": None})).totals
    lowest_trait = min(COLONY_TRAITS, key=lambda trait: totals[trait])
    leader.quirks = [
        LeaderQuirk(id=personality.id, rolled=_roll_personality_bonus(game, personality, lowest_trait, favoured_trait))
        for personality in rows
    ]
    colony.appointed_in = colony.cycles
    _set_leader(game, colony, leader)


def dismiss_leader(game: Game, colony: Colony) -> None:
    changes.require_dynasty_owned(colony)
    game.log_note(f"{colony.name} has no leader now")
    _set_leader(game, colony, None)


def get_calamity_modifier(colony: Colony) -> int:
    """Return the modifier that `colony`'s leader adds to event rolls."""
    return sum(quirk.row.calamity for quirk in colony.leader.quirks) if colony.leader else 0


def _set_leader(game: Game, colony: Colony, leader: ColonyLeader | None) -> None:
    with changes.apply_asset_change(game, colony, "a change of leader", is_record=not colony.leader):
        colony.leader = leader
    changes.finalize_change(game, colony)


def _roll_personalities(game: Game, table: RollTable[PersonalityRow]) -> list[PersonalityRow]:
    """Roll a Representative's personalities on `table`, re-rolling duplicates."""
    first = game.roll_table(table, "Personality")
    rows: list[PersonalityRow] = [] if first.more else [first]
    while len(rows) < first.more:
        if not (row := game.roll_table(table, "Personality")).more and row not in rows:
            rows.append(row)
    return rows


def _roll_personality_bonus(
    game: Game, row: PersonalityRow, lowest_trait: ColonyTrait, favoured_trait: ColonyTrait | None
) -> TraitBonuses:
    if row.chosen:
        return {lowest_trait if row.chosen == "lowest" else favoured_trait or game.dice.pick_one(COLONY_TRAITS): 1}
    return {
        trait: -game.roll_and_log(f"{row.name}, {trait.title()} lost", amount) for trait, amount in row.losses.items()
    }
