"""The failure of environmental seals in an atmosphere that is both Deadly and Heavy (page 21)."""

from collections.abc import Iterator

from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.expeditions.checks import TargetedHazardEffect, get_flow_environment
from rules.expeditions.exposure import get_protection
from rules.expeditions.hazard_effects import InflictHazardDamage
from rules.flows import Effect, Flow
from rules.game import Game
from rules.worlds import tables as world_tables

SEAL_LIFETIME_HOURS = "1d10+2"


class WearDownSeals(TargetedHazardEffect):
    """Effect that rolls how long the targets' seals last, in Deadly and Heavy air only.

    If they fail within `hours`, the wearers suffer one round of the air. If `hours` is 0, the wearers choose whether
    to stay that long.
    """

    do: str = "expedition.seals"

    hours: int = 0
    composition: str = ""  # overrides the world's

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        environment, deadly_air = (
            get_flow_environment(game, flow),
            world_tables.load_planet_tables().compositions["deadly"],
        )
        composition = self.composition or (environment.world and environment.world.place.composition)
        if composition != deadly_air.id or environment.get_atmosphere().id != "heavy":
            return
        targets = self.list_targets(game, flow)
        sealed_ids = [target.id for target in targets if get_protection(game, target, environment.setting) == "sealed"]
        if not sealed_ids:
            return
        lifetime = game.roll_and_log("Hours until the seals fail", SEAL_LIFETIME_HOURS)
        harm = InflictHazardDamage(who=sealed_ids, amount=deadly_air.damage, raw=True)
        if not self.hours:
            options = [
                ChoiceOption(label="Take shelter in time"),
                ChoiceOption(label="Stay outside", detail=f"{deadly_air.damage} damage each round", then=[harm]),
            ]
            prompt = f"The air will eat through your seals in {lifetime} hours."
            yield Choice(prompt=prompt, by=Role.EXPLORER, only=sealed_ids, options=options)
        elif lifetime <= self.hours:
            game.log_note(f"The seals fail within the {self.hours} hours outside, and take a round to patch")
            yield harm
