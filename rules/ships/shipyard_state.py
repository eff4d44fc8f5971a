"""Per-campaign shipyard state: homebrew entries and purchase cooldowns."""

from typing import ClassVar

from pydantic import Field

from rules.books import BookSet
from rules.entity import Entity
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_count
from rules.game import Game
from rules.ships import tables
from rules.ships.acquisition import AcquisitionTest
from rules.ships.components import Component
from rules.ships.models import DAYS_IN_WEEK, Ship
from rules.ships.tables import ComponentKind, ComponentType, HullType
from rules.skills import Modifier

PURCHASE_COOLDOWN_WEEKS = "1d5"


class Shipyard(Entity):
    kind: ClassVar[str] = "yard"

    hulls: list[HullType] = []  # homebrew hulls
    parts: list[ComponentType] = []
    unreleased: list[str] = []  # ids of the `hulls` and `parts` that only a GM may see
    warrant_used: bool = False  # the ship granted by the Warrant of Trade has been commissioned
    warrant_roll: int = Field(0, ge=0, le=10)  # the campaign's d10 on the Warrant table; 0 until it is rolled
    refused: dict[str, int] = {}  # maps a purchase id to the day on which its cooldown ends
    speech_in: int = 0  # the game session of the latest speech to the crew
    handouts_in: int = 0  # the game session in which the crew was last rewarded
    handouts: int = 0  # the number of rewards in that session
    import_text: str = ""  # the pasted ship that a GM is previewing
    import_answers: dict[int, str] = {}  # maps the index of an ambiguous entry in it to a row id

    def list_hulls(self, books: BookSet, *, secrets: bool = False) -> list[HullType]:
        """Include unreleased homebrew only if `secrets` is true, as the other lookups of this class do."""
        homebrew = (hull for hull in self.hulls if secrets or hull.id not in self.unreleased)
        return [*tables.list_hulls_for_sale(books), *homebrew]

    def require_hull(self, hull_id: str, books: BookSet, *, secrets: bool = False) -> HullType:
        if hull := next((hull for hull in self.list_hulls(books, secrets=secrets) if hull.id == hull_id), None):
            return hull
        raise UserError("That hull is no longer available. Choose another.")

    def list_component_types(self, books: BookSet, *, secrets: bool = False) -> list[ComponentType]:
        homebrew = (part for part in self.parts if secrets or part.id not in self.unreleased)
        return [*(part for part in tables.list_enabled_components(books) if part.for_sale), *homebrew]

    def list_compatible_components(
        self, hull: HullType, books: BookSet, *kinds: ComponentKind, secrets: bool = False
    ) -> list[ComponentType]:
        """Return the component types of `kinds` that fit `hull`."""
        return [
            part
            for part in self.list_component_types(books, secrets=secrets)
            if part.kind in kinds and part.fits_hull(hull)
        ]

    def create_component(self, part_id: str, books: BookSet, *, secrets: bool = False) -> Component:
        """Return a new component of type `part_id`. Raises UserError if the type is unknown.

        A homebrew component embeds its type, so it stays valid after the type is deleted.
        """
        part = next((part for part in self.list_component_types(books, secrets=secrets) if part.id == part_id), None)
        if part is None:
            raise UserError("That component is no longer available. Choose another.")
        return Component(base=part.id, custom=part if part in self.parts else None)


def release_homebrew(game: Game, *entry_ids: str) -> None:
    """Make the unreleased hulls and components among `entry_ids` visible to players."""
    yard = game.entities.get_singleton(Shipyard)
    for entry in (*yard.hulls, *yard.parts):
        if entry.id in entry_ids and entry.id in yard.unreleased:
            yard.unreleased.remove(entry.id)
            game.log_note(f"New {'hull' if isinstance(entry, HullType) else 'component'} in the shipyard: {entry.name}")


def release_installed_homebrew(game: Game, ship: Ship) -> None:
    """Release the homebrew hull and components of `ship`, unless it is an NPC ship."""
    if not ship.npc:
        release_homebrew(game, ship.hull.id, *(component.base for component in ship.components))


class RecordPurchaseResult(Effect):
    """Effect that clears the purchase cooldown of the id `sought`, or rolls a new one if `refused`."""

    do: str = "yard.haggled"

    sought: str
    refused: bool

    def apply(self, game: Game, flow: Flow) -> None:
        shipyard = game.entities.get_singleton(Shipyard)
        shipyard.refused.pop(self.sought, None)
        if self.refused:
            weeks = game.roll_and_log("Weeks before you can try this purchase again", PURCHASE_COOLDOWN_WEEKS)
            shipyard.refused[self.sought] = game.calendar.day + weeks * DAYS_IN_WEEK


def build_purchase_test(
    game: Game, purchase_id: str, description: str, modifiers: list[Modifier], passed: Effects, *failed: Effect
) -> AcquisitionTest:
    """Return an AcquisitionTest for `purchase_id`, which is a component id or a service id.

    Raises UserError during the cooldown after a failure, unless the user is a GM (e.g. because the ship has changed
    port).
    """
    shipyard, today = game.entities.get_singleton(Shipyard), game.calendar.day
    if (cooldown_days := shipyard.refused.get(purchase_id, 0) - today) > 0 and not game.is_gm:
        raise UserError(
            f"The port refused. Try again in {format_count(cooldown_days, 'day')}, or ask a GM at another port."
        )
    # Set the minimum cooldown now, so that leaving a re-roll unanswered cannot bypass it.
    shipyard.refused = {other_id: day for other_id, day in shipyard.refused.items() if day > today} | {
        purchase_id: today + DAYS_IN_WEEK
    }
    return AcquisitionTest(
        what=description,
        modifiers=modifiers,
        passed=[RecordPurchaseResult(sought=purchase_id, refused=False), *passed],
        failed=[RecordPurchaseResult(sought=purchase_id, refused=True), *failed],
    )
