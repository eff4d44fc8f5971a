"""Suggesting and resolving the `explorer` and `skill` options."""

from collections.abc import Mapping

from bot.core.context import Context
from bot.shared.autocomplete import suggest_crew
from rules.campaign.creation import list_user_explorers
from rules.characters.tables import load_talent_table
from rules.crew import Explorer
from rules.errors import UserError
from rules.name_resolver import resolve_entity
from rules.search import find_misspelled_name
from rules.skills import list_skill_names, normalize_skill_name
from rules.text import validate_name

EXPLORER_AUTOCOMPLETE = {"explorer": suggest_crew}


def resolve_controlled_explorer(ctx: Context, query: str | None) -> Explorer:
    """Like `resolve_explorer_or_own`, but raises UserError if a user who is not a GM names another's explorer."""
    explorer = resolve_explorer_or_own(ctx, query)
    ctx.game.require_ownership(explorer)
    return explorer


def suggest_own_explorers(ctx: Context) -> Mapping[str, str]:
    return {explorer.id: explorer.name for explorer in list_user_explorers(ctx.game, ctx.game.user_id)}


def suggest_advances(ctx: Context) -> Mapping[str, str]:
    talents = (row.name for row in load_talent_table().rows)
    return {name: name for name in (*list_skill_names(), *talents, "Psy Rating")}


def resolve_explorer_or_own(ctx: Context, query: str | None) -> Explorer:
    """Return the explorer that `query` names, or the user's own if it is empty. Raises UserError if there is none."""
    explorer = resolve_entity(ctx.game, Explorer, query, open=True) if query else ctx.game.current_explorer
    if explorer is None:
        raise UserError("You have no explorer. Name one in the explorer option, or come aboard with /crew join.")
    return explorer


def resolve_skill(explorer: Explorer, query: str, *, is_new: bool) -> str:
    """Return the skill that `query` names. Unless `is_new`, raises UserError if it is a misspelling of a known one."""
    skill, known_skills = (
        normalize_skill_name(validate_name(query), explorer.skills),
        (*explorer.skills, *list_skill_names()),
    )
    if not is_new and skill not in known_skills and (similar_skill := find_misspelled_name(skill, known_skills)):
        raise UserError(
            f"Did you mean {similar_skill}? Nothing was changed. "
            f"To add a separate skill called “{skill}”, run the command again with new:True."
        )
    return skill


def suggest_skills(ctx: Context) -> Mapping[str, str]:
    own_skills = ctx.game.current_explorer.skills if ctx.game.current_explorer else {}
    return {skill: skill for skill in (*own_skills, *list_skill_names())}


def suggest_insight_skills(ctx: Context) -> Mapping[str, str]:
    holders = ctx.game.crew if ctx.game.is_gm else filter(None, [ctx.game.current_explorer])
    return {skill: skill for holder in holders for card in holder.insights for skill in card.skills}
