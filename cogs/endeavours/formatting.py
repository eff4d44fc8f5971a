"""Text formatting for an Endeavour's progress and Objectives."""

from collections.abc import Iterator

from bot.ui import SEPARATOR, ScreenPart, Text, format_progress_bar, format_subtext, join_markdown
from rules.endeavours import deposit_refs, services
from rules.endeavours.models import Endeavour, Objective
from rules.game import Game


def format_progress(game: Game, endeavour: Endeavour) -> Text:
    required_points = services.get_required_points(game, endeavour)
    return t"{format_progress_bar(endeavour.points, required_points)} **{endeavour.points:,}**/{required_points:,}"


def format_summary(game: Game, endeavour: Endeavour, *, secrets: bool = False) -> Iterator[ScreenPart]:
    yield format_subtext(f"{endeavour.size.title()} Endeavour · {endeavour.state}")
    yield t"{format_progress(game, endeavour)} Achievement Points"
    if endeavour.open:
        if (extra_points := services.get_required_points(game, endeavour) - endeavour.target) > 0:
            yield format_subtext(f"The flagship's debts add {extra_points:,} to the points needed.")
        if profit := max(0, sum(term.value for term in services.list_profit_terms(game, endeavour))):
            yield t"Pays **+{profit}** Profit Factor"
        yield endeavour.promise and f"On completion: {endeavour.promise}."
        if endeavour.pays:
            yield format_subtext(
                f"Each full {services.SURPLUS_PER_PROFIT_FACTOR} points over the target pays 1 more Profit Factor."
            )
    yield SEPARATOR
    yield [_format_objective(game, endeavour, objective, secrets) for objective in endeavour.objectives]
    for bonus in endeavour.boons:
        yield format_subtext(f"{bonus.why}: {bonus.points:+} points for each {bonus.theme.title()} Objective")
    if deposit := deposit_refs.format_visible_label(game, endeavour.deposit, gm=secrets):
        yield format_subtext(f"Completing it depletes {deposit}")


def _format_objective(game: Game, endeavour: Endeavour, objective: Objective, secrets: bool) -> Text:
    bonus = sum(term.value for term in services.list_objective_bonuses(game, endeavour, objective))
    points_text = (
        f"{objective.earned:,}"
        if objective.is_achieved
        else f"{objective.points:,}" + f" {bonus:+} bonus" * bool(bonus)
    )
    deposit = deposit_refs.format_visible_label(game, objective.deposit, gm=secrets)
    detail = join_markdown(
        " · ", [", ".join(theme.title() for theme in objective.themes), f"{points_text} points", deposit]
    )
    return t"{'✅' if objective.is_achieved else '◻️'} {objective.name}\n-# {detail}"
