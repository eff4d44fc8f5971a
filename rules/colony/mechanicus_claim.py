"""Magos-Commodore Trannarch's claim to a colony's archeotech (page 28). The tests and amounts are house rules."""

from rules.battle.generator import FoeSpec
from rules.battle.setup import StartBattle
from rules.colony import changes, harvest
from rules.colony.cycle import ReviewColony
from rules.colony.models import Colony, ColonyEffect
from rules.colony.tables import COLONY_TRAITS
from rules.combinators import GmRuling
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.effects import LogNote
from rules.errors import UserError
from rules.flows import Effects, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.worlds import deposits

FLEET_NAME = "Exploratory Fleet KX557.V"
NEGOTIATION_DIFFICULTY, SEIZURE_LOSS_DICE = -20, "1d5"


def is_harvesting_archeotech(colony: Colony) -> bool:
    return bool(colony.is_running and colony.harvest and colony.harvest.category == "archeotech")


def start_claim(game: Game, colony: Colony) -> Choice:
    """Return the Captain's choice. Raises UserError if `colony` harvests no archeotech or has a pending decision."""
    if not is_harvesting_archeotech(colony):
        raise UserError(f"{colony.name} harvests no archeotech, so the Mechanicus has nothing to claim.")
    if colony.waiting:
        raise UserError(f"{colony.name} is waiting for an answer. Settle that first.")
    summary = f"Magos-Commodore Trannarch arrives with {FLEET_NAME} and demands the archeotech of {colony.name}."
    game.log_events(HeadlineEvent(title="The Mechanicus claims the finds", summary=summary))
    return _build_claim_choice(game, colony, can_negotiate=True)


def _build_claim_choice(game: Game, colony: Colony, *, can_negotiate: bool) -> Choice:
    seizure = SettleClaim(colony=colony.id, by_force=True)
    options = [
        ChoiceOption(label="Hand it over", detail="The cache is lost", then=[SettleClaim(colony=colony.id)]),
        ChoiceOption(
            label="Refuse",
            detail=f"They take the cache by force: Size -1, and each other characteristic -{SEIZURE_LOSS_DICE}",
            then=[seizure],
        ),
    ]
    if colony.world == game.surroundings.location_ref:
        battle = StartBattle(name=FLEET_NAME, foes=[FoeSpec(type="cruiser"), FoeSpec(type="frigate", count=2)])
        outcomes = [
            ChoiceOption(label="The dynasty", then=[LogNote(text=f"{colony.name} keeps its archeotech")]),
            ChoiceOption(label="The Mechanicus", then=[seizure]),
        ]
        ruling = GmRuling(prompt="When the battle is over: who holds the orbit?", options=outcomes)
        options.append(ChoiceOption(label="Fight", detail="A cruiser and two frigates", then=[battle, ruling]))
    if can_negotiate:
        check = SkillCheck(
            prompt="Find a compromise with Trannarch",
            skills=["Charm", "Commerce", "Forbidden Lore (Adeptus Mechanicus)"],
            difficulty=NEGOTIATION_DIFFICULTY,
            passed=[SettleClaim(colony=colony.id, keeps_half=True)],
            failed=[RepeatClaim(colony=colony.id)],
        )
        detail = f"Pass a test at {NEGOTIATION_DIFFICULTY} to keep half of the cache"
        options.insert(0, ChoiceOption(label="Negotiate", detail=detail, then=[check]))
    prompt = "Trannarch demands the colony's archeotech." if can_negotiate else "Trannarch will not compromise."
    return Choice(prompt=f"{prompt} What is your answer?", options=options)


class RepeatClaim(ColonyEffect):
    do: str = "colony.repeat_claim"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> Effects:
        return [_build_claim_choice(game, colony, can_negotiate=False)]


class SettleClaim(ColonyEffect):
    """Effect that removes the harvested cache, or half of it. If `by_force`, the colony is also damaged."""

    do: str = "colony.settle_claim"

    keeps_half: bool = False
    by_force: bool = False

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> Effects:
        source = harvest.find_harvested_deposit(game, colony)
        if source and is_harvesting_archeotech(colony):
            abundance = source[1].abundance
            deposits.decrease_abundance(
                game, *source, abundance // 2 if self.keeps_half else abundance, reason=FLEET_NAME
            )
            if not self.keeps_half:
                harvest.set_harvest(game, colony, "")
        if self.by_force and colony.is_running:
            changes.decrease_size(game, colony, FLEET_NAME)
            for trait in COLONY_TRAITS:
                changes.apply_trait_loss(game, colony, trait, game.dice.roll_formula(SEIZURE_LOSS_DICE), FLEET_NAME)
        changes.finalize_change(game, colony)
        return [ReviewColony(colony=colony.id)]
