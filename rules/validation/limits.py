"""The limits of a valid campaign. docs/checking.md lists them.

Where undo or a reward can take a count past the limit that a command enforces, the limit here is far above it.
"""

from collections.abc import Callable, Collection
from functools import cache

from rules.battle.generator import FoeSpec, load_foe_type_table
from rules.battle.models import (
    MAX_BATTLE_SHIPS,
    MAX_MINEFIELDS,
    MAX_ORDNANCE_MARKERS,
    Battle,
    BattleUnit,
    CraftWing,
    OrdnanceMarker,
    TorpedoSalvo,
)
from rules.books import Book
from rules.campaign.roles import MAX_GM_COUNT
from rules.characters.careers import ADVANCE_NAMES, MAX_XP
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.colony.models import MAX_CHARTER_LENGTH, MAX_HISTORY_ENTRIES, Colony, ColonySchedule
from rules.combinators import Chance, GmRuling, RandomBranch
from rules.crew import MAX_CREW_SIZE, MAX_PURCHASES, MAX_SHEET_NOTES, BystanderOverride, Explorer
from rules.custom_tables.targets import get_targets
from rules.decisions import Choice, SkillCheck
from rules.discovery.models import DiscoverySite
from rules.discovery.services import MAX_DESCRIPTION_LENGTH
from rules.endeavours.models import (
    MAX_OBJECTIVE_BONUSES,
    MAX_OBJECTIVES,
    MAX_OPEN_ENDEAVOURS,
    Endeavour,
    EndeavourLedger,
)
from rules.endeavours.standing import DynastyStanding
from rules.entity import MAX_NAME_LENGTH
from rules.expeditions import tables as expedition_tables
from rules.expeditions.event_effects import TriggerHazard
from rules.expeditions.models import MAX_HOOK_LENGTH, Encounter, EnemyGroup, Expedition, ExpeditionSetting
from rules.fight import models as fight_models
from rules.flows import Flow
from rules.models import MAX_WAIT_HOURS, Calendar, Campaign, Dynasty, Surroundings
from rules.npcs.models import MAX_NPC_TEXT_LENGTH, MAX_STAT_BLOCK_LENGTH, STANDING_LABELS, Npc
from rules.psychic.messages import MAX_MESSAGE_LENGTH, MessageContent
from rules.recaps.models import Recap
from rules.sector import end_phase
from rules.sector.models import MAX_FACTIONS, Faction, SectorWorld
from rules.sector.tables import load_trait_tables
from rules.sector.waypoints import MAX_LINKS, WarpLink, Waypoint
from rules.sheets.entities import SheetDraft
from rules.sheets.models import MAX_SHEET_COUNT
from rules.ships import tables
from rules.ships.components import Component
from rules.ships.drafts import ShipDraft
from rules.ships.homebrew import MAX_HOMEBREW_COMPONENTS_PER_KIND, MAX_HOMEBREW_HULLS
from rules.ships.models import Ship
from rules.ships.ordnance import Squadron, TorpedoStock
from rules.ships.shipyard_state import Shipyard
from rules.surface.models import MAX_TRAIL_LENGTH, Trek
from rules.table_overrides import ADDED_ROW_ID, TableDefinition
from rules.treasure import tables as treasure_tables
from rules.treasure.creation import MAX_CACHE_ITEMS
from rules.treasure.generator import ItemDesign
from rules.treasure.inventory import MAX_NOTE_LENGTH, MAX_QUANTITY
from rules.treasure.market import MAX_PORT_COUNT, Market
from rules.treasure.models import TreasureCache, TreasureItem
from rules.validation.constraints import Bounds, Constraint, Length, TableId
from rules.warp.events import BeginRandomEvents, BeginWarpEvent, RunSharedEpisode, load_warp_events
from rules.warp.models import MAX_VOYAGE_DAYS, Voyage, VoyageCourse, VoyageIncident
from rules.warp.passage import EXIT_STAGE, MAX_PASSAGE_DAYS, MAX_WARP_DAY_RATIO, Passage, PassagePlan
from rules.warp.tables import load_warp_tables
from rules.worlds import models as world_models
from rules.worlds import tables as world_tables

MAX_NUMBER = 10**12
MAX_TEXT_LENGTH = 20_000
MAX_COLLECTION_LENGTH = 50_000
MAX_STORED_NAME_LENGTH = 300  # generated names combine several user-entered ones
MAX_DAY = 10**9  # the log stores the day in a 32-bit column

MAX_EFFECT_DEPTH = 20
MAX_EFFECT_EXPANSION = 100_000  # in one entity

MAX_LOG_TITLE_LENGTH = 500
MAX_LOG_EVENT_COUNT = 500_000  # in one entry

MAX_REFERENCE_COUNT = 500_000  # in one campaign; it bounds the validator's memory
DEFAULT_MAX_ENTITY_COUNT = 250_000  # of one kind
MAX_ENTITY_COUNTS = {
    "astropathic_message": 100,
    "explorer": 5_000,
    "faction": 100,
    "sector_world": 2_000,
    "colony": 10_000,
    "item": 50_000,
}

NAME_FIELDS = frozenset({"name", "given_name", "own_name", "ship_name"})
# Play has always removed NUL from names, but not from all free text.
NUL_TOLERANT_FIELDS = frozenset({"notes", "description"})


def _build_table_id(get_ids: Callable[[], Collection[str]], *, optional: bool = False) -> TableId:
    return TableId(cache(get_ids), optional)


DRAFT_STEPS = ("points", "hull", "personality", "essentials", "weapons", "supplements", "crew", "review")

_BADGE = Bounds(0, MAX_FACTIONS - 1)
_WORLD_TRAIT = _build_table_id(lambda: load_trait_tables().traits.rows_by_id, optional=True)
_DISCORD_ID = Bounds(0, 2**63 - 1)
_EVENT = _build_table_id(lambda: load_warp_events().rows_by_id)
_ROUTE = _build_table_id(lambda: load_warp_tables().routes.rows_by_id)
_CHART = _build_table_id(lambda: load_warp_tables().charts.rows_by_id, optional=True)
_HAZARD = _build_table_id(expedition_tables.get_hazards_by_id, optional=True)
_DRAWN_HAZARD = _build_table_id(lambda: {*expedition_tables.get_hazards_by_id(), ADDED_ROW_ID}, optional=True)
_EXPLORER_LIST = Length(10 * MAX_CREW_SIZE)  # it keeps explorers who have since left
_OPTIONS = Length(100, minimum=1)
_GAUGE = Bounds(-100_000, 100_000)
_PARTS = Length(8 * world_models.MAX_PARTS)  # System Features add to a full list
_NOTES = Length(world_models.MAX_NOTES_LENGTH)
_SMALL_COUNT = Bounds(0, 1_000)
_VOYAGE_DAYS = Bounds(-100_000, 100_000)
_COORDINATES = Bounds(-1_000_000, 1_000_000)

FIELD_CONSTRAINTS: dict[type, dict[str, Constraint]] = {
    # Each import adds its user as a GM, whatever the count.
    Campaign: {
        "gms": Length(10 * MAX_GM_COUNT),
        "books": Length(len(Book)),
        "seating": _EXPLORER_LIST,
        "warp_day_ratio": Bounds(1, MAX_WARP_DAY_RATIO),
        "stations": _EXPLORER_LIST,
    },
    Calendar: {"day": Bounds(0, MAX_DAY), "session": Bounds(0, MAX_DAY), "first_year": Bounds(0, 100_000)},
    Dynasty: {"holdings": Length(MAX_ENTITY_COUNTS["colony"])},
    Surroundings: {"zone": _build_table_id(lambda: world_tables.ZONES, optional=True), "modifiers": Length(100)},
    Explorer: {
        "user_id": _DISCORD_ID,
        "name": Length(MAX_NAME_LENGTH),
        "notes": Length(MAX_SHEET_NOTES),
        **dict.fromkeys(("career", "home_world"), Length(MAX_STORED_NAME_LENGTH)),
        **dict.fromkeys(("xp_total", "xp_spent"), Bounds(0, MAX_XP)),
        "advance_counts": _build_table_id(lambda: CHARACTERISTIC_NAMES),
        "purchases": Length(MAX_PURCHASES),
        "skills": Length(500),
        "training": Length(500),
        "fate_test_keys": Length(500),
        "insights": Length(500),
        "conditions": Length(500),
        "characteristic_damage": _build_table_id(lambda: CHARACTERISTIC_NAMES),
        "fate": _SMALL_COUNT,
        "fate_max": _SMALL_COUNT,
    },
    BystanderOverride: {"explorer_ids": _EXPLORER_LIST},
    MessageContent: {"correspondent": Length(MAX_NAME_LENGTH), "text": Length(MAX_MESSAGE_LENGTH)},
    SheetDraft: {"author_id": _DISCORD_ID, "owner_id": _DISCORD_ID, "sheets": Length(MAX_SHEET_COUNT, minimum=1)},
    Flow: {"waiting": Length(1_000), "agenda": Length(10_000), "recent": Length(1_000)},
    Choice: {"options": _OPTIONS},
    RandomBranch: {"options": _OPTIONS},
    GmRuling: {"options": _OPTIONS},
    Chance: {"one_in": Bounds(1, 1_000_000)},
    SkillCheck: {"skills": _OPTIONS, "helpers": _EXPLORER_LIST},
    Ship: {
        "oddity": _build_table_id(lambda: tables.load_oddity_table().rows_by_id, optional=True),
        "history": _build_table_id(lambda: tables.load_history_table().rows_by_id, optional=True),
        "injuries": _build_table_id(lambda: tables.load_injury_table().rows_by_id),
        "components": Length(100),
        "crew_rating": _SMALL_COUNT,
        "hull_integrity": _GAUGE,
        "population": _GAUGE,
        "morale": _GAUGE,
    },
    tables.HullType: {
        "slots": Length(100),
        "history": _build_table_id(lambda: tables.load_history_table().rows_by_id, optional=True),
        "built_in": _build_table_id(lambda: tables.load_component_table().rows_by_id),
    },
    tables.ComponentType: {"sizes": _OPTIONS},
    tables.ShipWeaponProfile: {
        "strength": _SMALL_COUNT,
        "components_hit": _SMALL_COUNT,
        "degrees_per_hit": _SMALL_COUNT,
    },
    tables.LauncherProfile: dict.fromkeys(("strength", "capacity", "misfire_degrees"), _SMALL_COUNT),
    Component: {"torpedoes": Length(100), "squadrons": Length(1_000), "shells": _SMALL_COUNT},
    TorpedoStock: {"count": _SMALL_COUNT},
    Squadron: {"losses": _SMALL_COUNT},
    ShipDraft: {"step": _build_table_id(lambda: DRAFT_STEPS)},
    Shipyard: {
        "hulls": Length(MAX_HOMEBREW_HULLS),
        "parts": Length(MAX_HOMEBREW_COMPONENTS_PER_KIND * len(tables.ComponentKind)),
    },
    Battle: {
        "units": Length(MAX_BATTLE_SHIPS),
        "queue": Length(MAX_BATTLE_SHIPS),
        "minefields": Length(MAX_MINEFIELDS),
        **dict.fromkeys(("salvoes", "wings"), Length(MAX_ORDNANCE_MARKERS)),
    },
    OrdnanceMarker: {"pose": _COORDINATES, "trail": Length(100)},
    TorpedoSalvo: {"origin": _COORDINATES, "remaining_range": _SMALL_COUNT, "flown_distance": _SMALL_COUNT},
    CraftWing: {
        "squadrons": Length(1_000, minimum=1),
        "endurance": _SMALL_COUNT,
        "launch_speed": Bounds(-1_000, 1_000),
    },
    fight_models.Fight: {
        **dict.fromkeys(("combatants", "hidden_groups", "queue", "free_attacks"), Length(fight_models.MAX_COMBATANTS)),
        "round": Bounds(0, 1_000_000),
    },
    fight_models.FoeGroup: {"count": Bounds(1, fight_models.MAX_COMBATANTS)},
    fight_models.CombatantState: {"position": Bounds(-2 * fight_models.MAX_POSITION, 2 * fight_models.MAX_POSITION)},
    fight_models.Attack: dict.fromkeys(("shot_count", "hit_count", "degrees"), _SMALL_COUNT),
    BattleUnit: {"pose": _COORDINATES, "trail": Length(100)},
    FoeSpec: {"type": _build_table_id(lambda: load_foe_type_table().rows_by_id), "count": _SMALL_COUNT},
    TreasureItem: {
        "note": Length(MAX_NOTE_LENGTH),
        "quantity": Bounds(0, MAX_QUANTITY),
        "throws": Length(100),
        "rounds_in_clip": Bounds(0, 1_000_000),
        "spare_clips": _SMALL_COUNT,
    },
    ItemDesign: {
        "origin": _build_table_id(lambda: treasure_tables.load_generator_tables().origins.rows_by_id, optional=True),
        "upgrades": _build_table_id(lambda: treasure_tables.load_upgrade_table().rows_by_id),
        "marks": _build_table_id(treasure_tables.get_marks_by_id),
        "quirks": _build_table_id(lambda: treasure_tables.load_quirk_table().rows_by_id),
        "true_base": _build_table_id(lambda: tables.load_component_table().rows_by_id, optional=True),
    },
    Market: {"port_modifiers": Length(MAX_PORT_COUNT)},
    TreasureCache: {"items": Length(10 * MAX_CACHE_ITEMS)},
    world_models.PlaceContainer: {"places": Length(2 * world_models.MAX_PLACES)},
    world_models.StarSystem: {"notes": _NOTES, "description": _NOTES, "features": _PARTS},
    world_models.NamedWorldPart: {"notes": _NOTES, "description": _NOTES},
    world_models.Place: {
        **dict.fromkeys(("territories", "deposits", "species", "hulks"), _PARTS),
        **dict.fromkeys(("count", "landmasses", "islands", "debris_rings", "dust_rings"), _SMALL_COUNT),
        "satellites": Length(world_models.MAX_PLACES),
    },
    world_models.Territory: {
        "former": _build_table_id(lambda: world_tables.load_environment_tables().terrains.rows_by_id, optional=True),
        "species": _PARTS,
        "compounds": _PARTS,
    },
    world_models.Inhabitants: {
        "former_habitability": _build_table_id(
            lambda: world_tables.load_planet_tables().habitabilities.rows_by_id, optional=True
        ),
    },
    world_models.PirateFleet: {"raiders": _SMALL_COUNT},
    DiscoverySite: {"description": Length(10 * MAX_DESCRIPTION_LENGTH), "cards": Length(52), "team": _EXPLORER_LIST},
    Endeavour: {"objectives": Length(10 * MAX_OBJECTIVES), "boons": Length(10 * MAX_OBJECTIVE_BONUSES)},
    EndeavourLedger: {"open": Length(10 * MAX_OPEN_ENDEAVOURS), "boons": Length(10 * MAX_OBJECTIVE_BONUSES)},
    TableDefinition: {"target": _build_table_id(get_targets, optional=True)},
    Recap: {"session": Bounds(0, MAX_DAY)},
    Npc: {
        **dict.fromkeys(("description", "gm_notes"), Length(MAX_NPC_TEXT_LENGTH)),
        "location_text": Length(100),
        "standings": Length(len(STANDING_LABELS)),
        "stat_block_text": Length(MAX_STAT_BLOCK_LENGTH),
    },
    DynastyStanding: {"ties": Length(5_000)},
    Colony: {
        "charter": Length(MAX_CHARTER_LENGTH),
        "history": Length(MAX_HISTORY_ENTRIES + 1),
        "due": Bounds(0, 2 * MAX_DAY),
    },
    ColonySchedule: {"due": Length(MAX_ENTITY_COUNTS["colony"])},
    ExpeditionSetting: {
        "site": _build_table_id(lambda: expedition_tables.load_site_table().rows_by_id),
        "in_force": _HAZARD,
    },
    Expedition: {
        "motive": _build_table_id(expedition_tables.get_motives_by_id),
        "phenomena": _build_table_id(expedition_tables.get_phenomena_by_id),
        "complication": _build_table_id(lambda: expedition_tables.load_hazard_tables().complications.rows_by_id),
        "sprung": _DRAWN_HAZARD,
        "claimed": _build_table_id(expedition_tables.get_rewards_by_id),
        "given_hook": Length(MAX_HOOK_LENGTH),
        "team": _EXPLORER_LIST,
    },
    Encounter: {"hazard": _DRAWN_HAZARD, "latest": _DRAWN_HAZARD, "team": _EXPLORER_LIST},
    Trek: {"trail": Length(MAX_TRAIL_LENGTH, minimum=1), "days": Bounds(0, MAX_DAY)},
    EnemyGroup: {
        "foe": _build_table_id(
            lambda: [*expedition_tables.load_foe_table().rows_by_id, expedition_tables.NATIVE_FOE_ID]
        )
    },
    TriggerHazard: {"hazard": _HAZARD},
    VoyageCourse: {
        "days": Bounds(1, MAX_PASSAGE_DAYS),
        "leg_days": Bounds(1, MAX_VOYAGE_DAYS),
        "navigator": _build_table_id(lambda: load_warp_tables().navigators.rows_by_id),
        "route": _ROUTE,
        "doubles": _build_table_id(lambda: load_warp_events().rows_by_id, optional=True),
    },
    Voyage: dict.fromkeys(("planned", "length", "sailed"), _VOYAGE_DAYS),
    VoyageIncident: {"event": _EVENT},
    BeginWarpEvent: {"event": _EVENT},
    BeginRandomEvents: {"events": _EVENT},
    RunSharedEpisode: {"episode": _build_table_id(lambda: load_warp_events().episodes)},
    Faction: {"name": Length(MAX_NAME_LENGTH), "badge": _BADGE},
    end_phase.FactionStatement: {"badge": _BADGE},
    end_phase.StatementEntry: {"trait": _WORLD_TRAIT},
    SectorWorld: {
        "type": _build_table_id(lambda: load_trait_tables().types.rows_by_id, optional=True),
        "trait": _WORLD_TRAIT,
    },
    Waypoint: {"cell": _COORDINATES, "links": Length(10 * MAX_LINKS)},
    WarpLink: {"days": _VOYAGE_DAYS, "quality": _ROUTE, "chart": _CHART},
    PassagePlan: {"map_days": Bounds(1, MAX_PASSAGE_DAYS), "chart": _CHART, "nearby": Length(10 * MAX_LINKS)},
    Passage: {
        "stage": Bounds(0, EXIT_STAGE),
        "base_days": Bounds(1, MAX_PASSAGE_DAYS),
        "estimate": Bounds(1, MAX_PASSAGE_DAYS),
        "delay_days": _VOYAGE_DAYS,
        "steering": _build_table_id(lambda: load_warp_tables().steering.rows_by_id, optional=True),
    },
}

ELEMENT_BOUNDS: dict[tuple[type, str], Bounds] = {
    (Campaign, "reminder_hours"): Bounds(0, MAX_WAIT_HOURS),
    (Campaign, "deadline_hours"): Bounds(0, MAX_WAIT_HOURS),
    (Campaign, "gms"): _DISCORD_ID,
    (Explorer, "advance_counts"): Bounds(0, len(ADVANCE_NAMES)),
}
"""Replace the generic bounds for the numbers in a list."""
