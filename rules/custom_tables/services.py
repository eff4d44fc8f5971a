"""Saves, renames, shares and removes tables, and records their rolls."""

import re
from collections.abc import Mapping

from rules.custom_tables.compiler import INLINE_REFERENCE, REFERENCE_HINT, RowCompiler, is_dice
from rules.custom_tables.models import MAX_RESULT_COUNT, TableResult
from rules.custom_tables.projections import SecretMask
from rules.custom_tables.ranges import get_formula_bounds
from rules.custom_tables.rolling import MAX_NESTING_DEPTH, TableRoller
from rules.custom_tables.targets import require_target
from rules.entity import MAX_NAME_LENGTH, Entity
from rules.errors import UserError
from rules.game import Game
from rules.log_events import RollEvent
from rules.table_overrides import (
    MAX_ADDED_ROW_COUNT,
    MAX_DESCRIPTION_LENGTH,
    MAX_ROW_COUNT,
    MAX_ROW_LENGTH,
    MAX_TABLE_LENGTH,
    AddedRow,
    CustomTable,
    TableAccess,
    TableDefinition,
)
from rules.text import validate_length


def validate_definition(table: TableDefinition) -> None:
    """Raise UserError if `table` exceeds a limit, cannot be rolled or has an unknown target."""
    validate_length(MAX_TABLE_LENGTH, "table", "".join(row.text for row in table.rows))
    min_total, max_total = get_formula_bounds(table.formula)
    if not any(row.low <= max_total and row.high >= min_total for row in table.rows):
        raise UserError(f"{table.formula} reaches no row of {table.name}. Correct the dice or the ranges.")
    max_row_count = MAX_ADDED_ROW_COUNT if table.target else MAX_ROW_COUNT
    if len(table.rows) > max_row_count:
        raise UserError(f"{table.name} has {len(table.rows):,} rows. The most for this use is {max_row_count:,}.")
    if table.target:
        require_target(table.target)


def require_bounded_nesting(game: Game, compiler: RowCompiler, tables: Mapping[str, TableDefinition]) -> None:
    """Raise UserError if one of `tables`, by id, leads to a loop or past MAX_NESTING_DEPTH."""
    heights: dict[str, int] = {}

    def measure_height(table_id: str, path: dict[str, str]) -> int:
        table = tables.get(table_id) or game.entities.require(CustomTable, table_id).definition
        chain = " → ".join([*path.values(), table.name])
        if table_id in path:
            raise UserError(f"These tables would roll each other in a loop: {chain}. Remove one of those rolls.")
        if table_id not in heights and len(path) <= MAX_NESTING_DEPTH:
            rows = (compiler.compile_row(row.text) for row in table.rows if REFERENCE_HINT.search(row.text))
            child_ids = dict.fromkeys(child_id for row in rows for child_id in row.table_ids)
            child_path = path | {table_id: table.name}
            heights[table_id] = max((1 + measure_height(child_id, child_path) for child_id in child_ids), default=0)
        if len(path) + heights.get(table_id, 0) > MAX_NESTING_DEPTH:
            raise UserError(f"Tables can roll each other {MAX_NESTING_DEPTH} deep, and these go deeper: {chain}.")
        return heights[table_id]

    for table_id in tables:
        measure_height(table_id, {})


def update_added_rows(compiler: RowCompiler, table: CustomTable) -> None:
    """Derive the name and the public summary with which the table's target draws each row."""
    target, table.added_rows = table.definition.target, []
    for row in table.definition.rows if target else ():
        prose = compiler.compile_row(row.text, target).prose
        prose = INLINE_REFERENCE.sub(lambda match: match[1] if is_dice(match[1]) else "…", prose)
        name, *rest = re.split(r"[:;.!?](?: |$)| [-–—] ", prose, maxsplit=1)
        if len(name) > MAX_NAME_LENGTH:
            name, rest = name[: MAX_NAME_LENGTH - 1].rsplit(" ", 1)[0] + "…", [prose]
        table.added_rows.append(
            AddedRow(
                name=name or "An event", summary="".join(rest)[:MAX_DESCRIPTION_LENGTH], text=row.text, target=target
            )
        )


def replace_references(table: TableDefinition, old_name: str, new_name: str) -> None:
    """Make the rows of `table` that roll or fight `old_name` name `new_name` instead."""
    spelling = r"\W{0,3}".join(map(re.escape, re.findall(r"\w+", old_name) or [old_name]))
    closing = re.escape(re.sub(r".*\w", "", old_name)) if re.search(r"\w", old_name) else ""
    pattern = re.compile(
        rf"(\[\[|\broll (?:\w+ |[\w+-]+ times? )?on (?:the )?|\bfight (?:[\w+-]+ )?){spelling}(?:{closing})?"
        r"(?=(?:s| table)?(?:\]\]|[;.,!?)]| and |$))",
        re.IGNORECASE,
    )
    for row in table.rows:
        row.text = validate_length(MAX_ROW_LENGTH, "row", pattern.sub(lambda match: match[1] + new_name, row.text))


def rename_references(game: Game, old_name: str, new_name: str) -> None:
    """Update the campaign's rows that roll the table `old_name`, which is now called `new_name`."""
    table_ids = game.entities.get_names(CustomTable)
    game.entities.prefetch_keys((CustomTable.kind, table_id) for table_id in table_ids)
    compiler = RowCompiler(game)
    for table_id in table_ids:
        table = game.entities.require(CustomTable, table_id)
        replace_references(table.definition, old_name, new_name)
        update_added_rows(compiler, table)


def set_access(game: Game, table: CustomTable, access: TableAccess) -> None:
    if (access == "secret") != (table.access == "secret"):
        game.log_note(f"Table {'hidden' if access == 'secret' else 'shared'}: {table.name}", secret=access == "secret")
    elif access != table.access:
        verb = "now apply" if access == "applied" else "no longer apply"
        game.log_note(f"Players' rolls on {table.name} {verb} its effects")
    table.access = access


def set_target(game: Game, table: CustomTable, target_id: str) -> None:
    """Add the rows of `table` to the built-in table `target_id`, or to none if it is empty."""
    table.definition.target = target_id
    validate_definition(table.definition)
    update_added_rows(RowCompiler(game), table)
    label = require_target(target_id).label if target_id else "no built-in table"
    game.log_note(f"The rows of {table.name} are added to {label}", secret=True)


def remove_table(game: Game, table: CustomTable) -> None:
    game.entities.remove(table)
    game.log_note(f"Table removed: {table.name}", secret=True)


def add_bounded[T: Entity](game: Game, entity: T, max_count: int) -> T:
    """Add `entity`, and remove the oldest of its type beyond `max_count`."""
    for entity_id in list(game.entities.get_names(type(entity)))[max_count - 1 :]:
        game.entities.remove(game.entities.require(type(entity), entity_id))
    return game.entities.add(entity)


def roll_table(game: Game, table: CustomTable, modifier: int, explorer_ids: list[str]) -> tuple[TableResult, bool]:
    """Roll and log `table` for the acting user. Return the unsaved result, and whether they may apply its effects.

    The result is public unless a secret table was rolled.
    """
    roller = TableRoller(game, not game.is_gm, explorer_ids)
    roll, text = roller.roll_table(table, modifier)
    is_public, descriptions = not roller.used_secret_table, roller.descriptions
    if is_public:
        text, *descriptions = map(SecretMask(game).mask_text, [text, *descriptions])
    summary = " ".join((text or "; ".join(descriptions)).split())[:MAX_DESCRIPTION_LENGTH]
    roller_id = game.current_explorer.id if game.current_explorer and not game.is_gm else ""
    game.log_events(RollEvent(what=table.name, roll=roll, result=summary, who=roller_id, secret=not is_public))
    result = TableResult(
        table_name=table.name,
        dice_text=f"{roll.formula} = {roll.total}",
        text=text,
        effect_descriptions=descriptions,
        effects=roller.effects,
        is_public=is_public,
    )
    return result, roller.may_apply


def save_result(game: Game, result: TableResult) -> TableResult:
    return add_bounded(game, result, MAX_RESULT_COUNT)
