"""Optional rolls that a site's phenomena affect, in addition to the card game's own tests."""

from rules.combinators import group_decisions
from rules.crew import Role
from rules.decisions import SkillCheck
from rules.discovery import tables
from rules.discovery.models import DiscoverySite
from rules.discovery.services import require_no_mandatory_decision
from rules.errors import UserError
from rules.flows import Effects
from rules.game import Game
from rules.operations import Operation
from rules.skills import normalize_skill_name
from rules.text import validate_name
from rules.worlds.psychic_modifiers import WarpTouchedBonus, get_warp_touched_bonus

WARP_TABLES = ("Psychic Phenomena", "Perils of the Warp")


def build_site_check(game: Game, site: DiscoverySite, skill_text: str, difficulty: int = 0) -> SkillCheck:
    """Return a check of the skill `skill_text` with `site`'s phenomenon modifiers.

    A player's check is restricted to their own explorer; a GM's is open to the whole team.
    """
    _require_presence(game, site)
    skill = normalize_skill_name(
        validate_name(skill_text), [skill for explorer in game.crew for skill in explorer.skills]
    )
    team = [member.id for member in site.list_team_members(game)] if site.stage == "open" else []
    taker_ids = [game.current_explorer.id] if game.current_explorer and not game.is_gm else team
    # Ship penalties also apply: by requesting the test here, players decide that it is affected.
    modifiers = [*site.list_phenomenon_modifiers(skill), *site.list_phenomenon_modifiers(skill, aboard=True)]
    return SkillCheck(
        prompt=f"Test {skill}", only=taker_ids, skills=[skill], difficulty=difficulty, modifiers=modifiers
    )


def is_warp_touched(site: DiscoverySite) -> bool:
    return any(phenomenon.type.thins_the_veil for phenomenon in site.phenomena)


@get_warp_touched_bonus.register
def _get_site_warp_bonus(site: DiscoverySite) -> WarpTouchedBonus:
    if not is_warp_touched(site):
        return WarpTouchedBonus()
    return WarpTouchedBonus(site.difficulty, -tables.get_difficulty_penalty(site.difficulty))


def require_warp_touched(game: Game, site: DiscoverySite) -> None:
    """Raise UserError unless the current user can roll on `WARP_TABLES` at `site`."""
    _require_presence(game, site)
    if not is_warp_touched(site):
        raise UserError(t"This site is no longer Warp touched. {Operation.ROLL_DICE} makes a plain d100.")


def expose_team(game: Game, site: DiscoverySite, phenomenon_id: str) -> Effects:
    """Return the effects of exposing the team to `phenomenon_id` now, without time passing (GM only)."""
    game.require_role(Role.GM)
    require_no_mandatory_decision(site)
    phenomenon = next((candidate for candidate in site.phenomena if candidate.id == phenomenon_id), None)
    if not (phenomenon and (members := site.list_team_members(game))):
        raise UserError("The site must have that phenomenon, and the team must have at least one member.")
    game.log_note(f"The team is exposed: {phenomenon.name}")
    return group_decisions(
        effect
        for member in members
        for effect in tables.build_effects(phenomenon.exposure_effects, site.difficulty, member.id)
    )


def _require_presence(game: Game, site: DiscoverySite) -> None:
    """Raise UserError if `site` is undealt, or is open and the current player is not on its team.

    Phenomena persist after the card game, so anyone may roll at a closed site.
    """
    if not site.is_dealt:
        raise UserError("Nobody has been to this site yet.")
    if site.stage == "open" and not game.is_gm and game.current_explorer not in site.list_team_members(game):
        raise UserError("Only the site's team can do that, and you are not on the team.")
