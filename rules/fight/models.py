"""Persisted fight state. An explorer's harm is stored on the sheet, and a foe's in the fight."""

from typing import ClassVar, Literal

from rules.armour import Location
from rules.characters.character import Character
from rules.characters.movement import Mobility
from rules.characters.profile import Profile
from rules.damage.rolls import DamageRoll
from rules.damage.turn_order import TurnOrderFlow
from rules.entity import IndexFields, SavedModel
from rules.references import WeakEntityKey, WeakExplorerId
from rules.skills import Modifier

MAX_COMBATANTS = 50
MAX_DISTANCE, MAX_POSITION = 2_000, 1_000_000
MAX_COVER_POINTS = 100
DEFAULT_DISTANCE, DEFAULT_COVER_POINTS = 20, 8

type FightSide = Literal["explorers", "foes"]
type FightOutcome = Literal["", "victory", "defeat", "escape", "ended"]
type ExitReason = Literal["", "fled", "surrendered", "removed"]
type Stance = Literal["", "all_out", "guarded", "defensive", "running", "charging"]
type ReactionOrder = Literal["ask", "auto", "never"]
type Environment = Literal["darkness", "fog", "mud", "snow", "weather"]

OUTCOME_LABELS: dict[FightOutcome, str] = {
    "victory": "Victory",
    "defeat": "Defeat",
    "escape": "The explorers escaped",
    "ended": "Ended by the GM",
}


class FoeGroup(SavedModel):
    """`count` like NPCs to add to a fight. They share one Initiative roll."""

    name: str
    profile: Profile
    count: int = 1
    minor: bool = True  # dies on any Critical Damage
    hidden: bool = False  # unknown to players until revealed, when the group attacks from ambush
    side: FightSide = "foes"
    distance: int | None = None  # metres from the nearest opponent; None uses the fight's


class WeaponState(SavedModel):
    """The per-fight state of one weapon."""

    shots_fired: int = 0  # since the last reload; for a thrown weapon, the number thrown
    reload_progress: int = 0  # in Half Actions
    ready_round: int = 0  # the first round in which it can fire again
    jammed: bool = False
    maximal: bool = False  # a plasma weapon's Maximal mode
    destroyed: bool = False
    damage_lost: int = 0  # to Entropic armour
    is_sated: bool = False  # a Bloodlust weapon has killed since it was drawn


class CombatantState(SavedModel):
    """The per-fight state of an explorer, or of the NPC in `character`."""

    number: int  # unique in the fight, and its marker on the image
    side: FightSide
    explorer: WeakExplorerId = ""
    character: Character | None = None
    group: int = 0  # the number of the first of its like NPCs; its own for an explorer
    minor: bool = False
    initiative: int = 0
    mobility: Mobility = Mobility()  # as it was on joining the fight
    initiative_die: int = 0
    position: int = 0  # in metres; foes start at higher values than explorers
    cover: int = 0  # Armour Points on the body and legs
    high_ground: bool = False
    engaged_with: list[int] = []  # numbers of opponents in melee; symmetric
    holding: int = 0  # the number of the opponent that it controls in a grapple
    exit_reason: ExitReason = ""
    is_down: bool = False  # its defeat has been processed
    surprised: bool = False
    ambushing: bool = False  # its targets are Unaware until the end of its next turn
    has_acted: bool = False
    held_weapons: list[str] = []  # weapon keys; the first is selected
    weapon_states: dict[str, WeaponState] = {}
    target: int = 0  # the selected combatant's number
    aim_bonus: int = 0
    stance: Stance = ""  # until its next turn
    braced: bool = False
    overwatch_weapon: str = ""
    has_delayed_action: bool = False
    feint_target: int = 0  # who cannot avoid its next Standard Attack
    used_this_round: list[str] = []  # Reactions and once-a-round talents
    was_shot_at: bool = False  # since its last turn
    was_hurt: bool = False  # since its last turn
    is_fleeing: bool = False  # an NPC that runs in its automatic turns
    is_leaving: bool = False  # it has fled, and is out once the free attacks on it are resolved
    sprint_round: int = -1
    fear_rating_faced: int = 0
    has_gained_fear: bool = False  # Fear (1), from a kill in Mindkiller armour
    has_leadership_bonus: bool = False  # from Exceptional Leader, to its next attack
    has_moved: bool = False  # since the start of its last turn
    is_vanishing: bool = False  # a Vanisher that escapes in its next turn
    reaction_order: ReactionOrder = "ask"
    offers_fate: bool = True  # a failed attack or Reaction waits for a Fate Point
    plays_automatically: bool = False


class Attack(SavedModel):
    """One attack in progress. The fields from `roll` on are set once it is rolled."""

    attacker: int
    target: int
    weapon: str
    action: str = "attack"
    location: Location | None = None  # of a Called Shot
    aim_bonus: int = 0
    modifiers: list[Modifier] = []  # in addition to the situational ones
    second_weapon: str = ""  # also hits, in a Dual Shot or Dual Strike
    damage_bonus: int = 0  # to the first hit
    is_unavoidable: bool = False
    is_free: bool = False  # not an action: it causes no further free attack
    roll: int = 0
    target_number: int = 0
    degrees: int = 0
    shot_count: int = 1
    hit_count: int = 0
    blast_centre: int | None = None  # a position
    first_damage: DamageRoll | None = None  # rolled in advance if it can be re-rolled


class FightTurn(SavedModel):
    """The state of the current turn."""

    actor: int = 0  # a combatant's number; 0 between turns
    half_actions: int = 0  # remaining
    actions: list[str] = []  # ids of the actions taken
    is_automatic: bool = False
    is_delayed: bool = False  # a Half Action that was saved with Delay
    has_fate_bonus: bool = False  # +10 to the next attack roll
    damage_bonus: int = 0  # to the next attack, from Bloodlust armour
    is_panicking: bool = False  # on fire, and failed the Willpower test to act
    has_dealt_damage: bool = False


class Fight(TurnOrderFlow):
    kind: ClassVar[str] = "fight"
    max_recent_events: ClassVar[int] = 120  # a round of many foes

    name: str
    day: int = 0
    distance: int = DEFAULT_DISTANCE  # at which foes enter
    cover_points: int = DEFAULT_COVER_POINTS  # of the cover that anyone can take; 0 on open ground
    environment: list[Environment] = []
    smoke_until_round: int = 0
    combatants: list[CombatantState] = []
    hidden_groups: list[FoeGroup] = []
    round: int = 0
    queue: list[int] = []  # numbers of the combatants still to act in this round
    turn: FightTurn = FightTurn()
    interrupted_turn: FightTurn | None = None  # resumes after a delayed Half Action
    free_attacks: list[Attack] = []  # earned during the current action, and made after it
    automatic_round: int = 0  # the round in which NPCs' turns are played automatically
    always_automatic: bool = False
    last_input_round: int = 0  # automatic play pauses a round after it, which bounds the work of one action
    last_casualty_round: int = 0
    outcome: FightOutcome = ""
    is_looted: bool = False
    origin: WeakEntityKey | None = None  # the flow that started the fight, whose log also lists the loot

    def has_participant(self, explorer_id: str) -> bool:
        states = () if self.outcome else self.combatants
        return any(state.explorer == explorer_id and not state.exit_reason for state in states)

    def get_index_fields(self) -> IndexFields:
        is_open = not self.outcome or bool(self.waiting)
        return IndexFields(self.name, public=True, open=is_open, waiting=is_open)
