"""Colony grants: head starts and ready-made colonies, saved until a founding uses them."""

from typing import ClassVar, Literal

from rules.entity import Entity, IndexFields, SavedModel
from rules.game import Game
from rules.references import PlaceReference
from rules.worlds.repository import resolve_ref


class ColonyTemplate(SavedModel):
    """A ready-made colony. The characteristics are totals, as printed in the rulebook."""

    type: Literal["research", "mining", "ecclesiastical", "agricultural"]
    size: int
    complacency: int
    order: int
    productivity: int
    piety: int


class ColonyGrant(Entity):
    """A reward of either `points` towards a Colonial Endeavour or a complete `colony`.

    Code that uses a grant must remove the entity.
    """

    kind: ClassVar[str] = "colony_grant"

    name: str  # name of the reward that granted it
    # A world reference, possibly hidden from players; empty if valid on any world
    world: PlaceReference = ""
    points: int = 0
    colony: ColonyTemplate | None = None

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.name, public=True, open=True, parent=self.world)


def format_grant(game: Game, grant: ColonyGrant) -> str:
    """Return a description of `grant` for players, omitting the name of an unrevealed world."""
    description = "a ready-made colony" if grant.colony else f"a head start of {grant.points} Achievement Points"
    location = resolve_ref(game, grant.world)
    return (
        f"{description} on {location.place.name if location.place.revealed else 'the world where it was won'}"
        if location
        else description
    )


def list_head_starts(game: Game, world: str) -> list[ColonyGrant]:
    """Return the point grants that apply on `world`, which is empty for a free-text location."""
    return [grant for grant in game.entities.find_all(ColonyGrant) if grant.points and grant.world in ("", world)]


def list_ready_made_grants(game: Game) -> list[ColonyGrant]:
    return [grant for grant in game.entities.find_all(ColonyGrant) if grant.colony]
