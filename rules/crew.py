"""Campaign roles and explorer character sheets."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from rules.characters.careers import find_career, get_rank
from rules.characters.character import Character
from rules.characters.tables import AbilityRow, find_ability_row
from rules.entity import Entity, IndexFields, NamedIntEnum, SavedModel
from rules.references import PlaceReference, WeakEntityKey, WeakExplorerId
from rules.sheet_upgrade import upgrade_typed_targets
from rules.skills import includes_skill

DEFAULT_FATE_POINTS = 3
MAX_CREW_SIZE = 20
MAX_CHARACTERS_PER_USER = 10
DEFAULT_CREW_SIZE = 4  # assumed while no explorer is aboard
MAX_TARGET_NUMBER = 150
TRAINING_STEP, MAX_TRAINING_BONUS = 10, 20
_CAREER_ABILITIES = {"astropath": "Soul-bound", "rogue_trader": "Exceptional Leader", "seneschal": "Seeker of Lore"}
MAX_SHEET_ENTRIES = 200  # in each list of the profile
MAX_ENTRY_LENGTH = 200
MAX_PURCHASES = 40  # older ones stay in the journal only
MAX_SHEET_NOTES = 100  # per sheet; limited because every action loads the sheets

type HarmTrack = Literal["wounds", "fatigue", "corruption", "insanity"]
HARM_TRACK_LABELS: dict[HarmTrack, str] = {
    "wounds": "Wounds taken",
    "fatigue": "Fatigue",
    "corruption": "Corruption",
    "insanity": "Insanity",
}


class Role(NamedIntEnum):
    """Permission level. Each role has all the permissions of the lower roles."""

    ANYONE = 0
    EXPLORER = 1
    CAPTAIN = 2
    GM = 3


class InsightCard(SavedModel):
    """A card that passes one test of any of `skills` with `degrees` degrees of success."""

    card: str  # the card id, such as "10♠"
    skills: list[str]
    degrees: int

    def applies_to(self, skill: str) -> bool:
        """Return whether `skill` is one of `skills` or a speciality of one."""
        return any(includes_skill(base_skill, skill) for base_skill in self.skills)


class Purchase(SavedModel):
    """An advance that was bought for `cost` XP."""

    name: str
    cost: int


class ExtendedCare(SavedModel):
    """The result of a test of extended care, which applies to the patient's next day or week of healing."""

    medic: WeakExplorerId = ""  # empty for a medic with no sheet
    outcome: Literal["passed", "attended", "botched"]
    degrees: int = 0  # of success


class HealthRecord(SavedModel):
    """The state that `rules.health` keeps for an explorer."""

    healing_days: int = 0  # days counted towards the next week of healing
    care: ExtendedCare | None = None
    first_aid_day: int | None = None  # the calendar day of the latest first aid
    treated_wounds: int = 0  # the damage that remained after it
    exposure_host_id: str = ""  # the id of the site or expedition that caused the `local` conditions
    mutation_characteristics: list[str] = []  # abbreviations of those already tested against mutation
    # Set during an action and cleared at its end, by `rules.campaign.health_review`
    untested_insanity: int = 0
    untested_corruption: int = 0
    is_leaving_play: bool = False


class BystanderOverride(SavedModel):
    """The GM's list of the explorers who are near a psyker on the calendar day `day`."""

    day: int
    explorer_ids: list[WeakExplorerId] = []


class Explorer(Character, Entity):
    """A player character's sheet.

    This is the only link between a character and a Discord user. Other entities store the explorer's id.
    """

    kind: ClassVar[str] = "explorer"
    version: ClassVar[int] = 2

    user_id: int | None  # None for an NPC officer, and for the sheet of a user whose data was erased
    is_npc: bool = False  # an officer whom the GMs run
    activation_number: int = 0  # of a user's characters aboard, the one with the highest is active
    career: str = ""  # as typed; `rules.characters.careers.find_career` matches it to the rulebook's
    home_world: str = ""
    xp_total: int = 0  # all XP earned, including `xp_spent`; 0 if unknown
    xp_spent: int = 0
    advance_counts: dict[str, int] = {}  # characteristic advances bought, by abbreviation
    purchases: list[Purchase] = []  # the latest, oldest first
    aboard: bool = True
    landed_on: PlaceReference = ""  # the world that the explorer stays on between sites; see `rules.teams`
    # The site or expedition joined last. Each move changes it, so an out-of-order undo of a move is a conflict.
    team_key: WeakEntityKey | None = None
    is_away: bool = False  # the player is absent
    deputy: WeakExplorerId = ""  # whose player answers meanwhile; empty for the dice
    barred: bool = False  # removed by a GM, so only a GM can add the explorer again
    training: dict[str, int] = {}  # free advances won in play, by skill
    fate: int = DEFAULT_FATE_POINTS
    fate_max: int = DEFAULT_FATE_POINTS
    fate_test_keys: list[int] = []  # the latest standalone tests that had a Fate Point spent, so that none gets two
    stated_toughness_bonus: int = 0  # entered by the player while the sheet has no Toughness
    armour: int = 0
    corruption: int = 0
    insanity: int = 0
    health: HealthRecord = Field(default_factory=HealthRecord)
    bystander_override: BystanderOverride | None = None  # see `rules.psychic.area`
    insights: list[InsightCard] = []
    notes: list[str] = []  # permanent effects that have no numeric field on this sheet

    def get_index_fields(self) -> IndexFields:
        """Index the explorer as public, and as open and preloaded while aboard."""
        return IndexFields(self.name, public=True, open=self.aboard, resident=self.aboard)

    @classmethod
    def upgrade(cls, version: int, body: dict[str, Any]) -> dict[str, Any]:
        """Move a version 1 sheet's Wounds and characteristics into its profile, and normalize its skill names."""
        body["profile"] = {"wounds": body.pop("wounds_max", None) or 0}
        return upgrade_typed_targets(body, MAX_SHEET_NOTES)

    def list_abilities(self) -> list[tuple[str, AbilityRow]]:
        """Add the ability that every member of the explorer's career has."""
        career = find_career(self.career) if self.career else None
        row = find_ability_row(_CAREER_ABILITIES[career.id]) if career and career.id in _CAREER_ABILITIES else None
        return [*super().list_abilities(), *([(row.name, row)] if row else [])]

    def get_training(self, skill: str) -> int | None:
        """Add the free advances won in play. The first trains an untrained skill."""
        bonus, advance_count = super().get_training(skill), self.training.get(skill, 0)
        if advance_count <= 0:
            return bonus
        raised_bonus = (-TRAINING_STEP if bonus is None else bonus) + TRAINING_STEP * advance_count
        return max(bonus or 0, min(MAX_TRAINING_BONUS, raised_bonus))

    @property
    def is_left_to_dice(self) -> bool:
        """Whether the player is away and has named no deputy."""
        return self.is_away and not self.deputy

    @property
    def xp_unspent(self) -> int:
        """The XP that is left to spend."""
        return max(0, self.xp_total - self.xp_spent)

    @property
    def rank(self) -> int:
        """The career rank that `xp_spent` reaches."""
        return get_rank(self.xp_spent)

    @property
    def wounds_max(self) -> int:
        """Wounds when unhurt; 0 if unknown."""
        return self.profile.wounds

    @wounds_max.setter
    def wounds_max(self, wounds: int) -> None:
        self.profile.wounds = wounds

    @property
    def toughness_bonus(self) -> int:
        """The tens digit of Toughness, or `stated_toughness_bonus` if the sheet has no Toughness."""
        return self.get_bonus("T") or self.stated_toughness_bonus

    @property
    def has_toughness_bonus(self) -> bool:
        """Whether the sheet records Toughness or a stated Toughness Bonus."""
        return bool(self.stated_toughness_bonus) or self.get_characteristic("T") is not None

    def find_insight_card(self, skill: str) -> InsightCard | None:
        """Return the applicable card with the fewest degrees for `skill`, or None if there is none."""
        return min(
            (card for card in self.insights if card.applies_to(skill)), key=lambda card: card.degrees, default=None
        )
