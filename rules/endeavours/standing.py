"""The dynasty's Peers, Rivals, favours and havens, and Misfortunes, which a favour can cancel.

Favours and havens are saved in `DynastyStanding`, and the other relationships in the `Npc` that each is with.
"""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from rules.decisions import MAX_CHOICE_OPTIONS, Choice, ChoiceOption
from rules.dice import DiceAmount
from rules.effects import ChangeProfitFactor
from rules.endeavours import tables
from rules.entity import Entity, SavedModel
from rules.flows import Effect, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.npcs.models import STANDING_LABELS, Npc, NpcStanding
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTrait

MAX_RELATIONSHIPS = 100  # limits only manual additions by a GM

type RelationshipType = Literal["peer", "reputation", "rival", "favour", "haven"]
RELATIONSHIP_LABELS: dict[RelationshipType, str] = {
    "peer": "Peer",
    "reputation": "Good Reputation",
    "rival": "Rival",
    "favour": "Favour",
    "haven": "Safe Haven",
}


class FactionRelationship(SavedModel):
    id: str
    bond: RelationshipType
    faction: str
    count: int = 1  # above 1 only for favours
    worth: DiceAmount = 0  # the Profit Factor that a favour can be traded for

    @property
    def title(self) -> str:
        return f"{RELATIONSHIP_LABELS[self.bond]} ({self.faction})"


class DynastyStanding(Entity):
    """The dynasty's favours and havens. In version 1, `ties` also held the relationships that NPCs now hold."""

    kind: ClassVar[str] = "standing"
    version: ClassVar[int] = 2

    ties: list[FactionRelationship] = []

    def find_relationship(self, relationship_id: str) -> FactionRelationship | None:
        return next((relationship for relationship in self.ties if relationship.id == relationship_id), None)

    @classmethod
    def upgrade(cls, version: int, body: dict[str, Any]) -> dict[str, Any]:
        return body  # `extract_entities` completes the migration

    def extract_entities(self) -> list[Entity]:
        npcs_by_name: dict[str, Npc] = {}
        remaining_ties = []
        for tie in self.ties:
            if tie.bond == "favour" or tie.bond == "haven":
                remaining_ties.append(tie)
                continue
            npc = npcs_by_name.setdefault(tie.faction.casefold(), _create_faction(tie.faction, tie.id))
            if all(standing.type != tie.bond for standing in npc.standings):
                npc.standings.append(NpcStanding(id=tie.id, type=tie.bond))
        self.ties = remaining_ties
        return [*npcs_by_name.values()]


def _create_faction(name: str, npc_id: str = "") -> Npc:
    return Npc(id=npc_id, name=name, type="faction", revealed=True)


def list_relationships(game: Game) -> list[FactionRelationship]:
    """Return the relationships with revealed NPCs, oldest first, then the favours and havens. It is read-only."""
    npc_relationships = [
        FactionRelationship(id=standing.id, bond=standing.type, faction=npc.name)
        for npc in reversed(game.entities.find_all(Npc, open=True, public=True))
        for standing in npc.standings
        if standing.type == "peer" or standing.type == "reputation" or standing.type == "rival"
    ]
    return [*npc_relationships, *game.entities.get_singleton(DynastyStanding).ties]


def count_favours(game: Game, faction_name: str) -> int:
    """Return the number of favours that `faction_name` owes the dynasty."""
    ties = game.entities.get_singleton(DynastyStanding).ties
    return sum(tie.count for tie in ties if tie.bond == "favour" and tie.faction.casefold() == faction_name.casefold())


def _add_npc_standing(game: Game, faction_name: str, standing: NpcStanding) -> None:
    """Give `standing` to the revealed NPC `faction_name`, or to a new faction. A hidden NPC stays secret."""
    names = game.entities.get_names(Npc, public=True)
    npc_id = next((npc_id for npc_id, name in names.items() if name.casefold() == faction_name.casefold()), None)
    npc = game.entities.require(Npc, npc_id) if npc_id else game.entities.add(_create_faction(faction_name))
    is_new = all(existing.type != standing.type for existing in npc.standings)
    if is_new:
        npc.standings.append(standing)
    game.log_note(f"The dynasty {'gains' if is_new else 'already has'} {STANDING_LABELS[standing.type]} ({npc.name})")


class GainStanding(Effect):
    do: str = "standing"

    bond: RelationshipType
    faction: str
    worth: DiceAmount = 0

    def apply(self, game: Game, flow: Flow) -> None:
        if self.bond != "favour" and self.bond != "haven":
            _add_npc_standing(game, self.faction, NpcStanding(id=game.entities.generate_id(), type=self.bond))
            return
        relationships = game.entities.get_singleton(DynastyStanding).ties
        match_key = (self.bond, self.faction.casefold(), self.worth)
        relationship = next(
            (
                relationship
                for relationship in relationships
                if (relationship.bond, relationship.faction.casefold(), relationship.worth) == match_key
            ),
            None,
        )
        if relationship is None:
            relationships.append(
                relationship := FactionRelationship(
                    id=game.entities.generate_id(), bond=self.bond, faction=self.faction, worth=self.worth
                )
            )
        elif relationship.bond == "favour":
            relationship.count += 1
        else:
            game.log_note(f"The dynasty already has {relationship.title}")
            return
        game.log_note(f"The dynasty gains {relationship.title}")


class UseStanding(Effect):
    """Effect that spends one favour, or removes any other relationship, with id `tie`.

    If it no longer exists, the dynasty loses `otherwise` Profit Factor instead.
    """

    do: str = "standing.use"

    tie: str
    sell: bool = False  # trade the favour for its `worth` in Profit Factor
    otherwise: DiceAmount = 0

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        standing = game.entities.get_singleton(DynastyStanding)
        if (relationship := standing.find_relationship(self.tie)) is None:
            for npc in game.entities.find_all(Npc, open=True, public=True):
                if npc_standing := next((found for found in npc.standings if found.id == self.tie), None):
                    npc.standings.remove(npc_standing)
                    game.log_note(f"The dynasty loses {STANDING_LABELS[npc_standing.type]} ({npc.name})")
                    return
            yield ChangeProfitFactor(lose=self.otherwise, why="that favour was already spent")
            return
        relationship.count -= 1
        if not relationship.count:
            standing.ties.remove(relationship)
        game.log_note(f"The dynasty {'calls in' if relationship.bond == 'favour' else 'loses'} {relationship.title}")
        if self.sell:
            yield ChangeProfitFactor(gain=relationship.worth, why=relationship.title)


class RollMisfortune(Effect):
    do: str = "misfortune"

    certain: bool = False  # a Misfortune always occurs; the roll decides only its severity

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        table = tables.load_endeavour_tables().misfortunes
        excluded_faces = table["none"].roll[1] * self.certain
        rolls = [
            game.dice.roll_formula(f"1d{table.die - excluded_faces}", excluded_faces)
            for _ in range(2 if get_flagship(game).has_trait(ShipTrait.ILL_STARRED) else 1)
        ]
        row = table.get_row(max(roll.total for roll in rolls))
        game.log_events(
            HeadlineEvent(title=row.name, summary="An ill-starred ship takes the worse roll." * (len(rolls) > 1))
        )
        game.log_events(
            *(RollEvent(what="Misfortune", roll=roll, result=table.get_row(roll.total).name) for roll in rolls)
        )
        if not row.loss:
            return
        loss = ChangeProfitFactor(lose=row.loss, why="Misfortune")
        favour_options = [
            ChoiceOption(
                label=f"Call in {relationship.title}", then=[UseStanding(tie=relationship.id, otherwise=row.loss)]
            )
            for relationship in game.entities.get_singleton(DynastyStanding).ties
            if relationship.bond == "favour"
        ]
        accept_option = ChoiceOption(label="Accept the loss", detail=f"Profit Factor -{row.loss}", then=[loss])
        prompt = "A favour could turn this Misfortune aside."
        yield (
            Choice(prompt=prompt, options=[accept_option, *favour_options][:MAX_CHOICE_OPTIONS])
            if favour_options
            else loss
        )
