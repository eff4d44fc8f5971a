"""Rolls on Psychic Phenomena or Perils at a Warp touched site, for a Focus Power Test that was made at the table."""

from rules.characters.character import Character
from rules.crew import Explorer
from rules.discovery.hazards import require_warp_touched
from rules.discovery.models import DiscoverySite
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.psychic import outcomes
from rules.psychic.area import Area, CharacterReference
from rules.skills import Modifier
from rules.worlds.psychic_modifiers import WARP_TOUCHED_LABEL, get_psychic_modifiers, get_warp_touched_bonus


def build_site_roll(game: Game, site: DiscoverySite, *, is_perils: bool) -> Effect:
    """Return the roll of the current explorer at `site`. Raises UserError if they cannot make it.

    A GM's roll is for an NPC, unless the GM's own explorer is on the team.
    """
    require_warp_touched(game, site)
    psyker = game.current_explorer
    if game.is_gm and not (site.stage == "open" and psyker in site.list_team_members(game)):
        psyker = None
    return _RollSiteOutcome(
        psyker=CharacterReference(explorer=psyker.id if psyker else ""),
        site_bonus=get_warp_touched_bonus(site).table_roll,
        is_perils=is_perils,
    )


class _RollSiteOutcome(Effect):
    do: str = "psychic.site_roll"

    psyker: CharacterReference
    site_bonus: int
    is_perils: bool

    def apply(self, game: Game, flow: Flow) -> Effects:
        area, system = Area(game, flow), get_psychic_modifiers(game, "")
        psyker = area.find_character(self.psyker) or Character(name="")
        bonus, row = Modifier(WARP_TOUCHED_LABEL, self.site_bonus), None
        if not self.is_perils:
            modifiers = [bonus, *system.phenomena_roll]
            row = outcomes.roll_phenomena(game, psyker, modifiers, takes_lower=system.takes_lower_phenomena_roll)
        if row is None or row.id == outcomes.PERILS_ROW_ID:
            row = outcomes.roll_perils(game, psyker, [bonus])
        if isinstance(psyker, Explorer):
            return outcomes.apply_outcome(area, psyker, row)
        game.log_note(f"{row.name}: {row.summary} No explorer rolled this, so no sheet changes")
        return []
