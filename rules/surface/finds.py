"""Prospecting for hidden deposits, and opening ruins as a discovery site or an expedition."""

import math
from collections.abc import Iterator

from rules.discovery.effects import OpenSite
from rules.discovery.models import DiscoverySite
from rules.errors import UserError
from rules.expeditions import services as expedition_services
from rules.expeditions.checks import RequestHazardTest
from rules.expeditions.models import Expedition, ExpeditionSetting
from rules.flows import Effect, Flow
from rules.game import Game
from rules.surface.effects import ApplyToTeam, EndureConditions, SpendDays
from rules.surface.models import OpenedRuins, Trek, require_trek
from rules.surface.projections import MapMarker, SurfaceMap, list_treks, project_terrain
from rules.surface.travel import list_members
from rules.worlds.deposits import get_known_name
from rules.worlds.repository import PlaceLocation, resolve_ref, save_world_entity

PROSPECTING_SKILLS = {"Search": 0, "Trade (Prospector)": 20}
MIN_DEGREES_FOR_DISTANT_FIND = 2
ABUNDANCE_PER_DIFFICULTY = 30
RUIN_KINDS = ("ruins", "archeotech")
_RUINS_SITE_ID = "lost-city"


def list_prospecting_effects() -> list[Effect]:
    """Return the effects of a day's prospecting. They are the same whether or not there is anything to find."""
    test = RequestHazardTest(
        anyone=True, prompt="Prospect for deposits", skills=PROSPECTING_SKILLS, passed=[_RevealDeposits(thorough=True)]
    )
    return [SpendDays(days=1, why="prospecting"), ApplyToTeam(effects=[test]), EndureConditions()]


class LookAround(Effect):
    """Effect that offers an Awareness test to notice one hidden deposit in the team's region."""

    do: str = "trek.find"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        test = RequestHazardTest(anyone=True, prompt="Look around", skills={"Awareness": 0}, passed=[_RevealDeposits()])
        yield ApplyToTeam(effects=[test])


class _RevealDeposits(Effect):
    """Reveals one deposit in the region. A `thorough` search reveals one more per degree, or else a distant one."""

    do: str = "trek.reveal"

    thorough: bool = False

    def apply(self, game: Game, flow: Flow) -> None:
        trek = require_trek(flow)
        if not (world := resolve_ref(game, trek.setting.world)):
            return
        surface = project_terrain(world, gm=True, extra_slots=(trek.slot,))
        known_regions = project_terrain(world, gm=False, extra_slots=(trek.slot,)).regions
        unreachable_ids = {
            deposit.id for territory in surface.place.territories if territory.hidden for deposit in territory.compounds
        }
        hidden_markers = sorted(
            (marker for marker in surface.markers if marker.hidden and marker.id not in unreachable_ids),
            key=lambda marker: math.dist(surface.regions[marker.slot].position, surface.regions[trek.slot].position),
        )
        degrees = flow.degrees * self.thorough
        found_markers = [marker for marker in hidden_markers if marker.slot == trek.slot][: 1 + degrees]
        if not found_markers and degrees >= MIN_DEGREES_FOR_DISTANT_FIND:
            found_markers = hidden_markers[:1]
        for marker in found_markers:
            if deposit := world.place.find_deposit(marker.id):
                deposit.revealed = True
                region_name = known_regions[marker.slot].name
                game.log_note(f"Found in {region_name}: {get_known_name(deposit)}, Abundance {deposit.abundance}")
        if found_markers:
            save_world_entity(game, world.entity)
        else:
            game.log_note("There is nothing new to find in this region")


def list_local_ruins(surface: SurfaceMap, trek: Trek) -> list[MapMarker]:
    """Return the Xenos Ruins and Archeotech Caches of `surface` that are in the team's region."""
    return [marker for marker in surface.list_markers(trek.slot) if marker.kind in RUIN_KINDS]


def open_ruins(game: Game, trek: Trek, world: PlaceLocation, deposit_id: str, *, as_expedition: bool) -> None:
    """Post the ruins `deposit_id` as a discovery site or an expedition, with the team on it.

    Ruins that were opened that way before are posted again. Raises UserError unless they are known and in this region.
    """
    surface = project_terrain(world, gm=False, extra_slots=(trek.slot,))
    deposit = world.place.find_deposit(deposit_id)
    if not deposit or all(marker.id != deposit_id for marker in list_local_ruins(surface, trek)):
        raise UserError("The team knows of no such ruins in this region.")
    host_type: type[Expedition | DiscoverySite] = Expedition if as_expedition else DiscoverySite
    for opened in (
        opened for other in list_treks(game, world) for opened in other.opened if opened.deposit == deposit_id
    ):
        if (existing_host := game.entities.get(host_type, opened.host[1])) and existing_host.get_index_fields().public:
            game.queue_post(existing_host)
            return
    name = f"{get_known_name(deposit)} of {surface.regions[trek.slot].name}"
    host: Expedition | DiscoverySite
    if as_expedition:
        host = _post_ruins_expedition(game, trek)
    else:
        difficulty = 1 + deposit.abundance // ABUNDANCE_PER_DIFFICULTY
        host = OpenSite(name=name, difficulty=difficulty, world=world.ref).create_and_post(game)
    trek.opened.append(OpenedRuins(deposit=deposit_id, host=host.key, slot=trek.slot))
    game.log_note(f"The team enters the {name}")


def _post_ruins_expedition(game: Game, trek: Trek) -> Expedition:
    setting = ExpeditionSetting(
        site=_RUINS_SITE_ID,
        world=trek.setting.world,
        territory=trek.setting.territory,
        protection=trek.setting.protection,
    )
    expedition = expedition_services.create_expedition(game, setting)
    expedition.team, expedition.team_chosen = [member.id for member in list_members(game, trek)], True
    expedition_services.post_expedition(game, expedition)
    return expedition
