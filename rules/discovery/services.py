"""Player and GM actions at a site, with permission checks. The caller must run any returned effects."""

from collections.abc import Collection

from rules import teams
from rules.crew import Explorer, Role
from rules.decisions import SkillCheck
from rules.discovery.models import HOURS_IN_DAY, DiscoverySite
from rules.discovery.outcomes import AddVisitDays, DrawCard
from rules.discovery.phenomena import ApplySiteHazards
from rules.discovery.survey import (
    AnalysisCheck,
    AnalysisRewardChoice,
    DealCards,
    OfferAnalysis,
    OfferScan,
    add_landed_explorers,
    cancel_optional_decisions,
    format_duration,
    get_deal_size,
    has_mandatory_decision,
)
from rules.errors import UserError
from rules.flows import Effects
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.operations import Operation
from rules.text import sanitize_line, validate_length, validate_name

MAX_DESCRIPTION_LENGTH, MAX_VISIT_DAYS = 300, 365


def can_join(game: Game, site: DiscoverySite) -> bool:
    return site.stage == "open" and not (site.committed and site.list_team_members(game))


def can_draw(site: DiscoverySite) -> bool:
    return site.stage == "open" and bool(site.cards_in_play) and not has_mandatory_decision(site)


def list_available_analysts(game: Game, site: DiscoverySite) -> list[Explorer]:
    """Return the team members who may still analyse this deal. Empty after the first draw."""
    if site.stage != "open" or site.draws:
        return []
    return [member for member in site.list_team_members(game) if member.id not in site.analysts]


def require_leader(game: Game, site: DiscoverySite, action_text: str) -> None:
    """Raise UserError, naming `action_text`, unless the current user may lead at `site`.

    The Captain and GMs always may. With no Captain, any team member may, or any explorer if there is no team.
    """
    game.require_role(Role.EXPLORER)
    if game.role >= Role.CAPTAIN:
        return
    if game.captain:
        raise UserError(f"Only the Captain ({game.captain.name}) or a GM can {action_text}.")
    if site.stage == "open" and (members := site.list_team_members(game)) and game.current_explorer not in members:
        raise UserError(f"Only the team or a GM can {action_text}, and you are not on the team.")


def join_team(game: Game, site: DiscoverySite, explorer: Explorer) -> None:
    _require_open(site)
    if explorer.id in site.team:
        raise UserError("You are on the team already.")
    if not can_join(game, site):
        raise UserError("The team has gone in without you. You can join if the cards are dealt afresh.")
    teams.move_to_host(game, explorer, site)
    game.log_note("Joins the team", explorer_id=explorer.id)


def leave_team(game: Game, site: DiscoverySite) -> Effects:
    _require_open(site)
    if not game.current_explorer or game.current_explorer.id not in site.team:
        raise UserError("You are not on the team.")
    if site.committed or has_mandatory_decision(site):
        raise UserError("The team has gone in, so you cannot leave alone. Walk away takes the whole team out.")
    return _send_aboard(game, site, game.current_explorer.id)


def set_team(game: Game, site: DiscoverySite, explorer_ids: Collection[str]) -> Effects:
    """Replace the team with `explorer_ids` at any step (a GM override), and return the effects to run."""
    _require_open(site)
    effects = [
        effect
        for member_id in list(site.team)
        if member_id not in explorer_ids
        for effect in _send_aboard(game, site, member_id)
    ]
    for explorer in game.crew:
        if explorer.id in explorer_ids and explorer.id not in site.team:
            teams.move_to_host(game, explorer, site)
            game.log_note("Joins the team", explorer_id=explorer.id)
    return effects


def start_analysis(game: Game, site: DiscoverySite, explorer_id: str) -> Effects:
    """Return the effects that start `explorer_id`'s one analysis of this deal.

    The leader nominates the first analyst; a GM may nominate any.
    """
    require_no_mandatory_decision(site)
    is_own_explorer = game.current_explorer is not None and game.current_explorer.id == explorer_id
    if explorer_id not in site.team:
        raise UserError("Only the team can analyse the site. Press Join team first.")
    if not site.analysts:
        require_leader(game, site, "choose who analyses the site first")
    elif not is_own_explorer and not game.is_gm:
        raise UserError("After the first analysis, each team member presses Analyse for themselves.")
    if site.draws:
        raise UserError("A card has been drawn, so the time for analysis is over until the cards are dealt afresh.")
    if all(member.id != explorer_id for member in list_available_analysts(game, site)):
        raise UserError("That explorer has already analysed these cards. Each team member can do so once.")
    for decision in site.waiting:
        is_unrolled = isinstance(decision, SkillCheck) and not decision.setback
        can_replace = is_unrolled and game.role >= Role.CAPTAIN and decision.only != [explorer_id]
        if isinstance(decision, AnalysisCheck | AnalysisRewardChoice) and not can_replace:
            raise UserError("An analysis is under way. It must be finished before the next begins.")
    remaining_effects, site.scanned, site.recent = cancel_optional_decisions(site), True, []
    return [*remaining_effects, ApplySiteHazards(), OfferAnalysis(who=explorer_id)]


def nominate_drawer(game: Game, site: DiscoverySite, explorer_id: str) -> Explorer:
    _require_open(site)
    require_leader(game, site, "choose who draws")
    if (nominee := next((member for member in site.list_team_members(game) if member.id == explorer_id), None)) is None:
        raise UserError("They are no longer on the team.")
    site.nominee = explorer_id
    game.log_note("Will draw the next card", explorer_id=explorer_id)
    return nominee


def start_draw(game: Game, site: DiscoverySite, card_index: int | None = None) -> Effects:
    require_no_mandatory_decision(site)
    if not site.cards_in_play:
        raise UserError("No cards are left. Deal afresh, or walk away.")
    if not site.list_team_members(game):
        _create_default_team(game, site)
    drawer = _select_drawer(game, site)
    remaining_effects = cancel_optional_decisions(site)
    site.scanned, site.committed, site.step = True, True, site.step + 1
    return [*remaining_effects, ApplySiteHazards(), DrawCard(who=drawer.id, slot=card_index)]


def is_deal_too_small(game: Game, site: DiscoverySite) -> bool:
    """Return whether explorers have joined the crew since the deal, and no card has been drawn from it."""
    return site.stage == "open" and not site.draws and len(site.cards) < get_deal_size(game, site) and bool(game.crew)


def redeal_cards(game: Game, site: DiscoverySite) -> Effects:
    require_no_mandatory_decision(site)
    require_leader(game, site, "deal new cards")
    if not (site.draws or game.is_gm or is_deal_too_small(game, site)):
        raise UserError("The cards are dealt afresh only after a red one is drawn.")
    site.step += 1
    return [*cancel_optional_decisions(site), DealCards()]


def leave_site(game: Game, site: DiscoverySite) -> Effects:
    """End the visit and return the effects to run. Tests required by a drawn card stay pending."""
    _require_open(site)
    require_leader(game, site, "walk away")
    return _close_visit(game, site)


def _close_visit(game: Game, site: DiscoverySite) -> Effects:
    teams.land_team(game, site, site.team)
    remaining_effects = cancel_optional_decisions(site)
    site.stage, site.step = "left", site.step + 1
    game.log_events(HeadlineEvent(title=f"The explorers walk away from {site.name}"))
    return [*remaining_effects, AddVisitDays()]


def revisit_site(game: Game, site: DiscoverySite) -> Effects:
    """Reopen a site that was left. The cards are unchanged, so leaving cannot obtain a new deal."""
    require_leader(game, site, "revisit the site")
    if site.stage != "left":
        raise UserError("Only a site that the explorers walked away from can be revisited.")
    if site.waiting:
        raise UserError("Finish the tests that are still waiting from the last visit first.")
    site.stage, site.step, site.recent = "open", site.step + 1, []
    site.team, site.nominee, site.committed = [], "", False
    site.hours, site.booked_days, site.met, site.agility_damage = 0, 0, [], {}
    game.log_events(HeadlineEvent(title=f"The explorers return to {site.name}"))
    add_landed_explorers(game, site)
    return [ApplySiteHazards(), OfferScan()]


def publish_rumour(game: Game, site: DiscoverySite) -> None:
    site.stage = "rumour"
    game.log_note(f"A rumour is heard of {site.name}")


def require_rename_permission(game: Game, site: DiscoverySite) -> None:
    if not (
        game.is_gm
        or (site.is_dealt and (game.role is Role.CAPTAIN or game.current_explorer in site.list_team_members(game)))
    ):
        raise UserError("Only the team that went there, the Captain or a GM can name a site.")


def rename_site(game: Game, site: DiscoverySite, name: str, description: str) -> None:
    require_rename_permission(game, site)
    name = validate_name(name)
    description = validate_length(MAX_DESCRIPTION_LENGTH, "description", sanitize_line(description))
    is_secret = site.stage == "secret"
    if name != site.name:
        game.log_note(f"The site is named {name}", secret=is_secret)
    if description != site.description:
        game.log_note("The site has a new description", secret=is_secret)
    site.name, site.description = name, description


def set_visit_hours(game: Game, site: DiscoverySite, hours: int) -> Effects:
    """Set the visit's duration to `hours` without triggering tests (a GM correction).

    At a closed site, the returned effect adds any extra days to the calendar.
    """
    if hours // HOURS_IN_DAY < site.booked_days:
        booked_text = format_duration(site.booked_days * HOURS_IN_DAY)
        raise UserError(
            t"The calendar has already moved on by {booked_text}. {Operation.UNDO_ACTION} can take that back."
        )
    game.log_note(f"Time at the site: {format_duration(hours)}, not {format_duration(site.hours)}")
    site.hours = hours
    return [] if site.stage == "open" else [AddVisitDays()]


def spend_day(game: Game, site: DiscoverySite) -> Effects:
    """Add one day to the visit and return the effect that applies the daily hazards."""
    require_no_mandatory_decision(site)
    if site.hours >= MAX_VISIT_DAYS * HOURS_IN_DAY:
        raise UserError(f"A visit lasts at most {MAX_VISIT_DAYS} days.")
    site.hours += HOURS_IN_DAY
    game.log_note("A day passes at the site")
    return [ApplySiteHazards(day=True)]


def _create_default_team(game: Game, site: DiscoverySite) -> None:
    """Fill an empty team before a draw: for a GM everyone aboard, or else the whole crew; otherwise the explorer."""
    require_leader(game, site, "draw")
    if not game.crew:
        raise UserError("Nobody is on the team yet. Press Join team first.")
    site.team, site.committed = [], False
    for explorer in (teams.list_explorers_aboard(game) or game.crew) if game.is_gm else game.crew:
        if game.is_gm or explorer is game.current_explorer:
            join_team(game, site, explorer)


def _select_drawer(game: Game, site: DiscoverySite) -> Explorer:
    members, current_explorer = site.list_team_members(game), game.current_explorer
    nominee = next((member for member in members if member.id == site.nominee), None)
    if nominee and nominee is current_explorer:
        return nominee
    require_leader(game, site, "choose who draws")
    if nominee and game.role >= Role.CAPTAIN:
        return nominee
    if current_explorer and current_explorer in members:
        return current_explorer
    if not game.is_gm and len(members) > 1:
        raise UserError("You are not on the team, so press Nominate… to say who draws.")
    return next((member for member in members if member is game.captain), members[0])


@teams.release_member.register
def _release_member(site: DiscoverySite, game: Game, explorer_id: str) -> None:
    effects = _remove_team_member(game, site, explorer_id)
    site.agenda = [*effects, *site.agenda]


@teams.release_team.register
def _release_team(site: DiscoverySite, game: Game) -> None:
    effects = _close_visit(game, site)
    site.agenda = [*effects, *site.agenda]


def _send_aboard(game: Game, site: DiscoverySite, explorer_id: str) -> Effects:
    effects = _remove_team_member(game, site, explorer_id)
    if explorer := game.entities.get(Explorer, explorer_id):
        teams.return_aboard(game, explorer)
    return effects


def _remove_team_member(game: Game, site: DiscoverySite, explorer_id: str) -> Effects:
    site.team.remove(explorer_id)
    site.nominee = "" if site.nominee == explorer_id else site.nominee
    game.log_note(f"Leaves the team at {site.name}", explorer_id=explorer_id)
    is_analysing = any(
        isinstance(decision, AnalysisCheck | AnalysisRewardChoice) and decision.only == [explorer_id]
        for decision in site.waiting
    )
    return cancel_optional_decisions(site) if is_analysing else []


def _require_open(site: DiscoverySite) -> None:
    if site.stage != "open":
        raise UserError(t"Nobody is at this site now. {Operation.LIST_SITES} shows those that are open.")


def require_no_mandatory_decision(site: DiscoverySite) -> None:
    _require_open(site)
    if has_mandatory_decision(site):
        raise UserError("Finish the tests that are waiting first. A GM can roll, rule on or skip them.")
