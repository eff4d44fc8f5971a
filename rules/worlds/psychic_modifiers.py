"""The modifiers that an explorer's location applies to psychic powers (pages 12 and 73, and the card game)."""

from dataclasses import dataclass
from functools import singledispatch

from rules.game import Game
from rules.skills import Modifier
from rules.teams import TeamHost, list_explorer_hosts
from rules.worlds.surroundings import find_current_system

WARP_TOUCHED_LABEL = "Warp Touched"


@dataclass(frozen=True, slots=True)
class WarpTouchedBonus:
    psy_rating: int = 0
    table_roll: int = 0  # to Psychic Phenomena and Perils of the Warp


@dataclass(frozen=True, slots=True)
class PsychicModifiers:
    """Each `Modifier.reason` is safe to show to players: it does not name a System Feature."""

    psy_rating: tuple[Modifier, ...] = ()
    unfettered_psy_rating: tuple[Modifier, ...] = ()  # added when Unfettered or Pushing
    astropathic_psy_rating: tuple[Modifier, ...] = ()  # added when sending an astropathic message
    focus_power: tuple[Modifier, ...] = ()
    phenomena_roll: tuple[Modifier, ...] = ()
    perils_roll: tuple[Modifier, ...] = ()
    can_push: bool = True
    takes_lower_phenomena_roll: bool = False  # the lower of two rolls
    message_time_factor: int = 1  # of astropathic messages


@singledispatch
def get_warp_touched_bonus(host: TeamHost) -> WarpTouchedBonus:
    """Return the bonus at `host`. A host type that can be Warp Touched registers an implementation."""
    return WarpTouchedBonus()


def get_psychic_modifiers(game: Game, explorer_id: str) -> PsychicModifiers:
    """Return the modifiers of the flagship's system and of the site or expedition of `explorer_id`.

    A blank `explorer_id` gives only those of the system. If a site and an expedition are both Warp Touched, the
    greater bonus applies.
    """
    bonuses = map(get_warp_touched_bonus, list_explorer_hosts(game, explorer_id))
    bonus = max(bonuses, key=lambda candidate: candidate.psy_rating, default=WarpTouchedBonus())
    system = find_current_system(game)
    effect_ids = system.get_effect_ids() if system else set()

    def build_system_modifiers(effect_id: str, value: int) -> tuple[Modifier, ...]:
        return (Modifier("this system", value),) if effect_id in effect_ids else ()

    table_modifiers = (Modifier(WARP_TOUCHED_LABEL, bonus.table_roll),) if bonus.table_roll else ()
    return PsychicModifiers(
        psy_rating=(Modifier(WARP_TOUCHED_LABEL, bonus.psy_rating),) if bonus.psy_rating else (),
        unfettered_psy_rating=build_system_modifiers("surging-power", 1),
        astropathic_psy_rating=build_system_modifiers("becalmed", -3),
        focus_power=build_system_modifiers("dulled-senses", -10),
        phenomena_roll=table_modifiers + build_system_modifiers("wild-phenomena", 10),
        perils_roll=table_modifiers,
        can_push="no-push" not in effect_ids,
        takes_lower_phenomena_roll="quiet-phenomena" in effect_ids,
        message_time_factor=2 if "becalmed" in effect_ids else 1,
    )
