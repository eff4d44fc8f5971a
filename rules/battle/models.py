"""Persisted battle state. Damage is stored on the Ship entities."""

from typing import ClassVar, Literal

from rules.battle.geometry import Pose
from rules.entity import IndexFields, NamedIntEnum, SavedModel
from rules.flows import Flow
from rules.references import WeakExplorerId, WeakPlaceReference, WeakShipId
from rules.ships.attack_effects import WeaponShot
from rules.ships.models import Ship
from rules.ships.ordnance import CraftRole, Squadron, TorpedoStock
from rules.skills import SkillResult

MAX_MINEFIELDS = 12
MAX_BATTLE_SHIPS, MAX_ORDNANCE_MARKERS = 16, 48

type BattleSide = Literal["dynasty", "enemy"]
type ExitReason = Literal["", "disengaged", "surrendered", "mutinied", "lifeless", "hulk", "destroyed"]
type CraftMission = Literal["strike", "intercept", "patrol", "return"]
type BattleOutcome = Literal["", "victory", "defeat", "escape", "ruin", "standoff", "ended"]


class IntelLevel(NamedIntEnum):
    """How much the other side's auguries have revealed of a ship. Each level includes the lower ones."""

    NOTHING = 0
    HULL = 1
    ESSENTIALS = 2
    WEAPONS = 3
    DEFENCES = 4
    EVERYTHING = 5


class GaugeSnapshot(SavedModel):
    """A ship's Hull Integrity, Crew Population and Morale at one point in time."""

    hull_integrity: int
    population: int
    morale: int


class PirateDenLink(SavedModel):
    """The system id of the Pirate Den that a ship belongs to, and its role (`post`) there."""

    system: WeakPlaceReference  # for a guard, it may be a lone planet's id
    post: Literal["raider", "flagship", "station", "guard"]
    # For a guard, which belongs to a world's inhabitants instead of the den: their part id, and its foe type id
    inhabitants: str = ""
    foe_type: str = ""


class BattleUnit(SavedModel):
    """The per-battle state of one ship.

    `entered` holds its gauges when it joined, and `out` the reason it left the fight, if any.
    """

    ship: WeakShipId
    side: BattleSide
    pose: Pose
    initiative: int
    entered: GaugeSnapshot
    last_turn: GaugeSnapshot  # gauges at the end of its last turn, for Triage and Hold Fast!
    marker: int = 0  # its number on the map, assigned when players first see it
    trail: list[Pose] = []  # the start and turn poses of its last move
    out: ExitReason = ""
    intel: IntelLevel = IntelLevel.NOTHING
    silent: bool = False  # running silent, unseen by the other side
    surprised: bool = False
    fearless: bool = False  # in automatic turns it never flees, and it never rolls to surrender
    rebels_in: int = 0  # the round in which the REBELLIOUS trait unpowers a component
    regard: int = 0  # modifier to hailing it from a ship with a Turbulent Past
    jammed: bool = False
    evasion: int = 0  # Ballistic Skill modifier to shots at it and by it
    repelling: int = 0  # Command modifier against boarders and raiders
    bravado: int = 0  # temporary Morale, removed when the battle ends
    repairs: dict[str, int] = {}  # remaining turns, by component number or injury id
    grappled: WeakShipId = ""  # id of the other ship in its boarding action
    boarder: bool = False  # whether it started that boarding action
    wrong_footed: bool = False  # it failed to break away, so the next boarding round has a penalty
    den: PirateDenLink | None = None
    launched_squadron_count: int = 0  # since it last readied its craft
    has_launched_craft: bool = False
    is_infected: bool = False  # by a virus torpedo
    # Snapshot at the end of the battle, so that a finished battle shows no later changes
    final: Ship | None = None


class BattleTurn(SavedModel):
    """The state of the acting ship's current turn."""

    ship: WeakShipId = ""
    number: int = 0  # sequence number within the battle
    auto: bool = False  # the turn is played automatically, with crew rolls
    manoeuvre: str = ""  # id of the attempted manoeuvre
    degrees: int | None = None  # degrees of success at that manoeuvre; None unless it passed
    moved: bool = False
    fired: list[int] = []  # component numbers of the weapons fired
    holding_fire: bool = False  # it gave up shooting to disengage, ram or board
    actions: list[str] = []  # the Extended Actions taken, each as "action_id:target_key"
    duties: dict[WeakExplorerId, str] = {}  # by explorer id: "helm", "guns" or an element of `actions`
    aid: dict[str, int] = {}  # bonuses from the machine spirit, by test tag
    locks: dict[int, int] = {}  # lock-on bonuses to Ballistic Skill, by weapon number
    urged: int = 0  # remaining tests that get the Put Your Backs Into It! bonus
    flank: int = 0  # extra Void Units from Flank Speed
    switched_field: bool = False
    fires: list[int] = []  # numbers of the components that were burning at the start of the turn
    shots: list[WeaponShot] = []  # successful shots that are not yet resolved
    absorbed: dict[str, int] = {}  # hits already applied to each target's shields, by ship id
    limited_shot_counts: dict[str, int] = {}  # shots by weapons with a limit for each target, by ship id
    challenge: SkillResult | None = None  # the first roll of an opposed test


class OrdnanceMarker(SavedModel):
    """Base class of the salvoes and wings on the map. `ship` launched it."""

    number: int
    ship: WeakShipId
    side: BattleSide
    pose: Pose
    trail: list[Pose] = []  # the start pose of its last move
    met_patrols: list[int] = []  # numbers of the wings that intercepted it during that move

    @property
    def label(self) -> str:
        raise NotImplementedError

    @property
    def count(self) -> int:
        """The number of torpedoes or squadrons."""
        raise NotImplementedError


class TorpedoSalvo(OrdnanceMarker):
    """Torpedoes that are `flown_distance` VU from `origin` on the compass `bearing`, so rounding does not add up."""

    torpedoes: TorpedoStock
    origin: Pose
    bearing: int = 0
    flown_distance: int = 0
    remaining_range: int
    accuracy: int = 0
    is_wide: bool = False
    is_turned: bool = False  # guided since its last move
    attacked_ships: list[WeakShipId] = []  # a salvo attacks each ship once

    @property
    def label(self) -> str:
        return f"Salvo T{self.number}"

    @property
    def count(self) -> int:
        return self.torpedoes.count

    def set_course(self, start: Pose, bearing: int) -> None:
        self.bearing, self.flown_distance = bearing % 360, 0
        self.pose = self.origin = start.move_on_bearing(bearing, 0)


class CraftWing(OrdnanceMarker):
    """Squadrons in flight. They are in no landing bay until they return."""

    squadrons: list[Squadron]
    endurance: int  # moves left before it must return
    launch_speed: int = 0  # VU added to its first move
    mission: CraftMission = "return"
    target: WeakShipId = ""  # of a strike
    target_number: int = 0  # the marker that it intercepts

    @property
    def label(self) -> str:
        return f"Wing W{self.number}"

    @property
    def count(self) -> int:
        return len(self.squadrons)

    @property
    def fighters(self) -> list[Squadron]:
        return [squadron for squadron in self.squadrons if squadron.craft_entry.role == "fighter"]

    @property
    def strike_squadrons(self) -> list[Squadron]:
        return [squadron for squadron in self.squadrons if squadron.craft_entry.role != "fighter"]

    @property
    def role(self) -> CraftRole:
        return next((squadron.craft_entry.role for squadron in self.strike_squadrons), "fighter")


class Battle(Flow):
    kind: ClassVar[str] = "battle"

    name: str
    day: int = 0
    sight: int | None = None  # maximum firing range in a nebula; None elsewhere
    units: list[BattleUnit] = []
    sighted: int = 0  # number of map markers assigned
    round: int = 0
    queue: list[WeakShipId] = []  # ids of the ships still to act in this round
    turn: BattleTurn = BattleTurn()
    least_strength: int = 0  # the lowest sum so far of all Hull Integrity and Crew Population
    last_harm: int = 0  # the round in which `least_strength` last decreased
    outcome: BattleOutcome = ""
    salvoes: list[TorpedoSalvo] = []
    wings: list[CraftWing] = []
    last_marker_number: int = 0  # of a salvo or wing
    minefields: list[Pose] = []  # their centres
    blast: Pose | None = None  # where a nova shell burst in this round

    def get_index_fields(self) -> IndexFields:
        is_open = not self.outcome or bool(self.waiting)
        return IndexFields(self.name, public=True, open=is_open, waiting=is_open)
