"""Player-visible projections of expeditions and encounters. Public screens and images use only these."""

from dataclasses import dataclass

from rules.expeditions import tables
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import Encounter, Expedition
from rules.expeditions.services import format_territory_name
from rules.formatting import join_with_commas
from rules.game import Game
from rules.table_overrides import ADDED_ROW_ID
from rules.worlds.repository import resolve_ref


@dataclass(frozen=True, slots=True)
class ExpeditionProjection:
    name: str
    category: str  # the motive's category in Table 2-1
    hook_text: str
    site_description: str  # the site's appearance from a distance
    scenery_id: str  # selects the image's scenery
    location: str
    team: tuple[str, ...]  # explorer names; empty if nobody has joined
    triggered_hazards: tuple[str, ...]
    active_hazards: tuple[str, ...]
    granted_rewards: tuple[str, ...]
    ended: bool


@dataclass(frozen=True, slots=True)
class EncounterProjection:
    name: str
    text: str
    enemies: tuple[tuple[int, str], ...]
    is_reward: bool


def project_expedition(game: Game, expedition: Expedition) -> ExpeditionProjection:
    motive, site = tables.get_motives_by_id()[expedition.motive], tables.load_site_table()[expedition.setting.site]
    environment = ExpeditionEnvironment.from_setting(game, expedition.setting)
    world_name = environment.world.place.name if environment.world and environment.world.place.revealed else ""
    territory_label = (
        format_territory_name(environment.territory)
        if world_name and environment.territory and environment.territory.revealed
        else ""
    )
    return ExpeditionProjection(
        name=expedition.name,
        category=tables.get_motive_category(motive)[0].name,
        hook_text=expedition.given_hook or motive.hook,
        site_description=site.hook,
        scenery_id=site.id,
        location=join_with_commas(territory_label, world_name),
        team=tuple(explorer.name for explorer in game.crew if explorer.id in expedition.team),
        triggered_hazards=(
            *(tables.get_hazards_by_id()[hazard].name for hazard in expedition.sprung if hazard != ADDED_ROW_ID),
            *expedition.added_sprung,
        ),
        active_hazards=tuple(tables.get_hazards_by_id()[hazard].name for hazard in expedition.setting.in_force),
        granted_rewards=tuple(tables.get_rewards_by_id()[reward].name for reward in expedition.claimed),
        ended=expedition.stage == "ended",
    )


def list_known_phenomena(game: Game, world_ref: str) -> list[tuple[str, str]]:
    """Return (name, summary) for each phenomenon that a posted expedition has triggered on `world_ref`.

    The list is empty if the world is unrevealed.
    """
    location = resolve_ref(game, world_ref)
    expeditions = (
        game.entities.find_all(Expedition, parent=location.entity.id, public=True)
        if location and location.place.revealed
        else []
    )
    hazard_ids = dict.fromkeys(
        hazard for expedition in expeditions if expedition.setting.world == world_ref for hazard in expedition.sprung
    )
    return [(row.name, row.summary) for hazard in hazard_ids if (row := tables.get_phenomena_by_id().get(hazard))]


def project_encounter(encounter: Encounter) -> EncounterProjection:
    text = encounter.get_hazard().summary if encounter.hazard else ""
    enemies = tuple((enemy_group.count, enemy_group.name) for enemy_group in encounter.forces if not enemy_group.hidden)
    return EncounterProjection(encounter.name, text, enemies, is_reward=not encounter.hazard)
