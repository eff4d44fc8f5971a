"""The Campaign End phase: collects the factions' choices, then updates all their balances at once."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.dice import Roll
from rules.entity import IndexFields, SavedModel
from rules.errors import UserError
from rules.flows import Decision, Effect, Flow
from rules.game import Game
from rules.operations import Operation
from rules.references import SectorWorldId, WeakSectorWorldId
from rules.sector.models import (
    Faction,
    NamedSectorWorld,
    SectorWorld,
    attach_world_names,
    list_factions,
    list_sector_worlds,
)
from rules.sector.ownership import adjust_balances
from rules.sector.tables import ARMOURY_PER_PIP


class StatementEntry(SavedModel):
    """One line of a statement. `world` is the world's name at the time of the End phase."""

    world: str
    trait: str = ""  # blank for the world's own income
    armoury: int = 0
    honour: int = 0
    supply: int = 0
    roll: Roll | None = None
    rush_loss: int = 0
    secret: bool = False


class FactionStatement(SavedModel):
    faction: str  # the faction's name
    badge: int
    entries: list[StatementEntry] = []
    lapsed: int = 0
    armoury: int = 0  # this and `honour` are the closing balances
    honour: int = 0

    def sum_field(self, field: str) -> int:
        return sum(getattr(entry, field) for entry in self.entries)

    def redact_for_players(self) -> FactionStatement:
        """Return a copy in which the entries of hidden worlds are merged into one unnamed entry."""
        secret_statement = self.model_copy(update={"entries": [entry for entry in self.entries if entry.secret]})
        sums = {field: secret_statement.sum_field(field) for field in ("armoury", "honour", "supply")}
        merged_entries = [StatementEntry.model_validate({"world": "", **sums})] if any(sums.values()) else []
        return self.model_copy(
            update={"entries": [entry for entry in self.entries if not entry.secret] + merged_entries}
        )


class EndPhase(Flow):
    kind: ClassVar[str] = "end_phase"

    number: int
    rushes: list[WeakSectorWorldId] = []  # ids of the worlds with a Production Rush
    supplied: dict[WeakSectorWorldId, str] = {}  # supplying world id by recipient faction id
    statements: list[FactionStatement] = []
    over: bool = False

    def get_index_fields(self) -> IndexFields:
        return IndexFields(f"End phase {self.number}", public=True, open=not self.over, waiting=bool(self.waiting))


def start_end_phase(game: Game) -> tuple[EndPhase, list[Effect]]:
    if not (faction_ids := {faction.id for faction in list_factions(game)}):
        raise UserError(
            t"An End phase needs a faction. "
            t"Make one with {Operation.EDIT_FACTION}, and give it a {Operation.EDIT_SECTOR_WORLD}."
        )
    latest = game.entities.get_page(EndPhase, 0, 1).items
    number = latest[0].number + 1 if latest else 1
    game.log_note(f"End phase {number} begins")
    controlled_worlds = [
        named_world.world
        for named_world in list_sector_worlds(game, gm=True)
        if named_world.world.controller in faction_ids
    ]
    choice_steps = [
        OfferWorldChoice(world=world.id)
        for world in controlled_worlds
        if world.trait_row and (world.trait_row.rush_loss or world.trait_row.supply)
    ]
    return game.entities.add(EndPhase(number=number)), [*choice_steps, PayFactionIncome()]


class _EndPhaseEffect(Effect):
    def apply(self, game: Game, flow: Flow) -> Iterable[Effect] | None:
        assert isinstance(flow, EndPhase)
        return self.apply_to_phase(game, flow)

    def apply_to_phase(self, game: Game, phase: EndPhase) -> Iterable[Effect] | None:
        raise NotImplementedError


class OfferWorldChoice(_EndPhaseEffect):
    """Effect that asks the controller of `world` for its Production Rush or Supply Route choice."""

    do: str = "sector.ask"

    world: SectorWorldId

    def apply_to_phase(self, game: Game, phase: EndPhase) -> Iterator[Choice]:
        world = game.entities.get(SectorWorld, self.world)
        matches = attach_world_names(game, [world] if world else [], gm=True)
        faction = world and game.entities.get(Faction, world.controller)
        if not (world and matches and faction and (trait_row := world.trait_row)):
            return
        named_world, income = matches[0], world.income
        if trait_row.rush_loss and not income:
            return  # there is nothing to double
        if trait_row.rush_loss:
            prompt = f"{faction.name}: call a Production Rush on {named_world.name}?"
            reduced_income = max(0, income - trait_row.rush_loss)
            options = [
                ChoiceOption(label="No rush", detail=f"{income} Armoury, as usual"),
                ChoiceOption(
                    label="Production Rush",
                    detail=f"{2 * income} Armoury now, and {reduced_income} from then on",
                    then=[RecordProductionRush(world=world.id)],
                ),
            ]
        else:
            prompt = f"{faction.name}: who gets {trait_row.supply} points for repairs from {named_world.name}?"
            recipients = sorted(
                (other for other in list_factions(game) if other.id not in phase.supplied),
                key=lambda recipient: recipient is not faction,
            )
            if not (trait_row.supply and recipients):
                return
            options = [
                ChoiceOption(label=recipient.name, then=[RecordSupplyRecipient(world=world.id, to=recipient.id)])
                for recipient in recipients
            ]
            options.append(ChoiceOption(label="Nobody"))
        explorer_ids = [
            explorer.id for explorer in game.crew if explorer.id == faction.player and not named_world.hidden
        ]
        yield Choice(
            prompt=prompt,
            options=options,
            by=Role.EXPLORER if explorer_ids else Role.GM,
            only=explorer_ids,
            secret=named_world.hidden,
        )


class _WorldChoiceOutcome(_EndPhaseEffect):
    world: SectorWorldId

    def update_decision(self, game: Game, flow: Flow, decision: Decision) -> Decision | None:
        """Rebuild the choice, since the world's controller, its player or the list of factions may have changed."""
        assert isinstance(flow, EndPhase)
        choice = next(OfferWorldChoice(world=self.world).apply_to_phase(game, flow), None)
        rebuilt_fields = ("prompt", "options", "by", "only", "secret")
        return choice and decision.model_copy(update={name: getattr(choice, name) for name in rebuilt_fields})


class RecordProductionRush(_WorldChoiceOutcome):
    do: str = "sector.rush"

    def apply_to_phase(self, game: Game, phase: EndPhase) -> None:
        phase.rushes.append(self.world)


class RecordSupplyRecipient(_WorldChoiceOutcome):
    do: str = "sector.supply"

    to: SectorWorldId

    def apply_to_phase(self, game: Game, phase: EndPhase) -> None:
        phase.supplied[self.to] = self.world


class PayFactionIncome(_EndPhaseEffect):
    do: str = "sector.book"

    def apply_to_phase(self, game: Game, phase: EndPhase) -> None:
        all_worlds = list_sector_worlds(game, gm=True)
        for faction in list_factions(game):
            statement = FactionStatement(faction=faction.name, badge=faction.badge, lapsed=faction.supply)
            for named_world in all_worlds:
                if named_world.world.controller == faction.id:
                    statement.entries += _iter_income_entries(
                        game, named_world, rushed=named_world.world.id in phase.rushes
                    )
                if phase.supplied.get(faction.id) == named_world.world.id and (
                    trait_row := named_world.world.trait_row
                ):
                    statement.entries.append(
                        StatementEntry(
                            world=named_world.name,
                            trait=trait_row.id,
                            supply=trait_row.supply,
                            secret=named_world.hidden,
                        )
                    )
            adjust_balances(game, faction, statement.sum_field("armoury"), statement.sum_field("honour"))
            faction.supply = statement.sum_field("supply")
            statement.armoury, statement.honour = faction.armoury, faction.honour
            phase.statements.append(statement)
        phase.over = True


def _iter_income_entries(game: Game, named_world: NamedSectorWorld, *, rushed: bool) -> Iterator[StatementEntry]:
    world, trait_row = named_world.world, named_world.world.trait_row
    if world.income or world.honour:
        yield StatementEntry(
            world=named_world.name, armoury=world.income, honour=world.honour, secret=named_world.hidden
        )
    if not trait_row:
        return
    entry = StatementEntry(
        world=named_world.name, trait=trait_row.id, armoury=trait_row.armoury + world.bounty, honour=trait_row.honour
    )
    entry.secret = named_world.hidden
    if trait_row.each_phase:
        entry.roll = game.dice.roll_formula(trait_row.each_phase)
        entry.armoury += entry.roll.total * ARMOURY_PER_PIP
    if rushed and trait_row.rush_loss:
        entry.armoury, entry.rush_loss = entry.armoury + world.income, trait_row.rush_loss
        world.rushed += trait_row.rush_loss
    if entry.armoury or entry.honour or entry.rush_loss:
        yield entry
