"""Suggesting and resolving the options of a test."""

from collections.abc import Mapping

from bot.core.context import Context
from rules.ability_modifiers import list_situation_tags
from rules.colony.upgrade_bonuses import list_upgrade_tags
from rules.crew import Explorer
from rules.errors import UserError
from rules.game import Game
from rules.name_resolver import resolve_entity
from rules.npcs.modifiers import list_npcs_with_modifiers
from rules.search import find_similar_name
from rules.skills import list_skill_names, normalize_skill_name
from rules.text import validate_name

_COMMON_SITUATIONS = ("Fear", "Fear, Warp", "Poison", "Disease", "Pinning", "Mind control", "Gas", "Darkness")
MAX_SITUATIONS = 5


def _list_own_skills(game: Game) -> list[str]:
    explorers = game.crew if game.is_gm else filter(None, [game.current_explorer])
    return [skill for explorer in explorers for skill in explorer.list_recorded_skills()]


def suggest_skills(ctx: Context) -> Mapping[str, str]:
    names = {skill: skill for skill in (*_list_own_skills(ctx.game), *list_skill_names())}
    exact_name = normalize_skill_name(ctx.search_text)
    if exact_name in names and ctx.search_text.casefold() not in exact_name.casefold():
        return {exact_name: f"{exact_name} · {ctx.search_text}"}  # the label must contain the abbreviation to match
    return names


def suggest_situations(ctx: Context) -> Mapping[str, str]:
    explorers = ctx.game.crew if ctx.game.is_gm else filter(None, [ctx.game.current_explorer])
    own_tags = [tag for explorer in explorers for tag in list_situation_tags(explorer)]
    npc_names = [npc.name for npc in list_npcs_with_modifiers(ctx.game)]
    return {tag: tag for tag in (*own_tags, *npc_names, *_COMMON_SITUATIONS, *list_upgrade_tags())}


def resolve_skill(game: Game, query: str, *, allow_unknown: bool = False) -> str:
    """Return the skill that `query` names. Raises UserError for a likely misspelling, unless `allow_unknown`."""
    crew_skills = [skill for explorer in game.crew for skill in explorer.list_recorded_skills()]
    skill = normalize_skill_name(validate_name(query.partition(" · ")[0]), crew_skills)
    known_names = {name: name for name in (*crew_skills, *list_skill_names())}
    if allow_unknown or skill in known_names or skill.partition(" (")[0] in known_names:
        return skill
    similar_name = find_similar_name(skill, known_names)
    hint = f"Did you mean {similar_name}?" if similar_name else "Pick one from the list that appears as you type."
    raise UserError(f"No skill or characteristic is called “{skill}”. {hint}")


def parse_situation_tags(text: str) -> list[str]:
    """Return the test tags in the comma-separated `text`."""
    return [tag for part in text.split(",") if (tag := part.strip().casefold())][:MAX_SITUATIONS]


def resolve_taker(game: Game, query: str | None) -> Explorer | None:
    """Return the explorer that `query` names, else the user's own, if any. Only a GM may name another's."""
    if not query:
        return game.current_explorer
    explorer = resolve_entity(game, Explorer, query, open=True)
    game.require_ownership(explorer)
    return explorer
