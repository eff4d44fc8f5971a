"""Effects that add a phenomenon to a site and apply its hazards to the team."""

from collections.abc import Collection, Iterator

from rules.characters.movement import Gravity
from rules.combinators import group_decisions
from rules.damage.conditions import get_toughness_bonus
from rules.damage.fatigue_factor import get_fatigue_gain_factor, get_host_fatigue_factor
from rules.dice import DiceAmount
from rules.discovery import tables
from rules.discovery.models import DiscoverySite, SiteEffect, SitePhenomenon
from rules.effects import AddCondition, ChangeHarmTrack, DamageCharacteristics, ExplorerEffect, NumericChange
from rules.flows import Effect, Effects
from rules.game import Game
from rules.health.recovery import get_hours_per_fatigue
from rules.log_events import HeadlineEvent, RollEvent
from rules.worlds.mobility import GRAVITIES_BY_ID, find_host_gravity


class RollPhenomenon(SiteEffect):
    do: str = "discovery.phenomenon"

    sphere: tables.PhenomenonCategory

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        table = tables.load_discovery_tables().phenomena[self.sphere]
        present_ids = {phenomenon.id for phenomenon in site.phenomena}
        if present_ids >= table.rows_by_id.keys():
            game.log_note(f"The site already has every {self.sphere} phenomenon")
            return
        while (row := table.get_row((roll := game.dice.roll_formula(f"1d{table.die}")).total)).id in present_ids:
            pass
        game.log_events(RollEvent(what=table.title, roll=roll, result=row.name))
        _add_phenomenon(game, site, row)
        yield ApplySiteHazards()


class ApplySiteHazards(SiteEffect):
    """Effect that applies each once-per-visit hazard to anyone not yet exposed to it.

    If `day` is true, the daily hazards also apply.
    """

    do: str = "discovery.exposure"

    day: bool = False

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Effects:
        effects: Effects = []
        for phenomenon in site.phenomena:
            row = phenomenon.type
            effects += _build_once_per_visit(site, f"{row.id}.ship", row.ship)
            for member in site.list_team_members(game):
                effects += _build_once_per_visit(site, f"{row.id}.contact", phenomenon.contact_effects, member.id)
                if self.day:
                    effects += _build_once_per_visit(site, f"{row.id}.first_day", row.first_day, member.id)
                    effects += tables.build_effects(row.daily, site.difficulty, member.id)
        return group_decisions(effects)


class ApplyMultipliedLosses(SiteEffect):
    """Effect that rolls each of `losses` once and multiplies it by the Difficulty Bonus."""

    do: str = "discovery.multiplied"

    what: str
    losses: Effects

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        for loss in self.losses:
            assert isinstance(loss, NumericChange)
            roll = game.dice.roll_formula(loss.lose)
            total = roll.total * site.difficulty
            game.log_events(RollEvent(what=self.what, roll=roll, result=f"{site.difficulty} × {roll.total} = {total}"))
            yield loss.model_copy(update={"lose": total})


class InflictAgilityDamage(ExplorerEffect, SiteEffect):
    do: str = "discovery.poison"

    amount: DiceAmount

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        for explorer in self.iter_targets(game, site):
            yield AddCondition(who=explorer.id, condition="numbed")
            yield DamageCharacteristics(who=explorer.id, characteristics=["Ag"], amount=self.amount)


class InflictSiteFatigue(ExplorerEffect, SiteEffect):
    do: str = "discovery.tire"

    why: str
    deadly: bool = False  # a collapse from this Fatigue is fatal

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        levels = _get_fatigue_factor(site)
        for explorer in self.iter_targets(game, site):
            collapses = explorer.has_toughness_bonus and explorer.fatigue + levels > get_toughness_bonus(explorer)
            # `add_fatigue` multiplies the gain itself while the site is open.
            gain = max(1, levels // get_fatigue_gain_factor(game, explorer.id))
            yield ChangeHarmTrack(who=explorer.id, track="fatigue", gain=gain, why=self.why)
            if self.deadly:
                yield AddCondition(who=explorer.id, condition="dying" if collapses else "irradiated")


@get_host_fatigue_factor.register
@get_hours_per_fatigue.register
def _get_fatigue_factor(site: DiscoverySite) -> int:
    return max((phenomenon.type.fatigue_factor for phenomenon in site.phenomena), default=1)


@find_host_gravity.register
def _find_site_gravity(site: DiscoverySite) -> Gravity | None:
    variant_ids = (phenomenon.variant for phenomenon in site.phenomena if phenomenon.id == "gravity")
    return GRAVITIES_BY_ID.get(next(variant_ids, ""))


def set_phenomena(game: Game, site: DiscoverySite, phenomenon_ids: Collection[str]) -> None:
    """Replace `site`'s phenomena with `phenomenon_ids` (a GM override).

    New ones apply from the next move.
    """
    for phenomenon in [existing for existing in site.phenomena if existing.id not in phenomenon_ids]:
        site.phenomena.remove(phenomenon)
        game.log_note(f"No longer at the site: {phenomenon.name}", secret=not site.is_dealt)
    present_ids = {existing.id for existing in site.phenomena}
    for row in tables.load_phenomenon_rows().values():
        if row.id in phenomenon_ids and row.id not in present_ids:
            _add_phenomenon(game, site, row)


def _add_phenomenon(game: Game, site: DiscoverySite, row: tables.SitePhenomenonRow) -> None:
    phenomenon = SitePhenomenon(id=row.id, variant=game.dice.pick_one(row.variants).id if row.variants else "")
    site.phenomena.append(phenomenon)
    summary = tables.fill_text_template(phenomenon.summary, site.difficulty)
    game.log_events(HeadlineEvent(title=phenomenon.name, summary=summary, secret=not site.is_dealt))


def _build_once_per_visit(
    site: DiscoverySite, hazard_key: str, templates: tables.EffectTemplates, explorer_id: str = ""
) -> Effects:
    if not templates or (exposure_key := f"{hazard_key}.{explorer_id}") in site.met:
        return []
    site.met.append(exposure_key)
    return tables.build_effects(templates, site.difficulty, explorer_id)
