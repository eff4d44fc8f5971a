"""The paginated list of colonies, and the unclaimed colony grants."""

from dataclasses import dataclass
from typing import Self

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen
from bot.ui import PrivateScreen, PublicScreen, Screen, ScreenPart, SelectOption, format_omitted_count, format_subtext
from cogs.colony import formatting
from cogs.colony.control_helpers import run_colony_effects
from cogs.colony.views import show_selected_colony
from rules.colony import creation, projections
from rules.colony.models import Colony
from rules.crew import Role
from rules.endeavours.grants import ColonyGrant, format_grant
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.worlds import repository

COLONY_PAGE_SIZE, MAX_GRANTS_LISTED = 10, 5


@dataclass(frozen=True)
class ColonyListArgument(CompositeArgument):
    """A page of the colony list. The encoded index has the prefix `gm` if the list is of secret colonies."""

    page_index: int
    public: bool

    def __str__(self) -> str:
        return f"{'' if self.public else 'gm'}{self.page_index}"

    @classmethod
    def from_string(cls, text: str) -> Self:
        return cls(int(text.removeprefix("gm")), public=not text.startswith("gm"))


@control_handler("colony.list", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_list_page(ctx: Context, _: Campaign, argument: ColonyListArgument) -> Response:
    ctx.game.require_role(Role.ANYONE if argument.public else Role.GM)
    return build_list_screen(ctx.game, argument.page_index, public=argument.public)


@control_handler("colony.claim", Campaign, Role.CAPTAIN, StalenessPolicy.SHARED)
def _claim_grant(ctx: Context, _: Campaign, grant_id: str) -> Response:
    if not (grant := ctx.game.entities.get(ColonyGrant, grant_id)):
        raise UserError("That reward has been claimed already. Run /colony list again.")
    colony = creation.claim_colony_grant(ctx.game, grant)
    ctx.journal_subject = colony.name
    run_colony_effects(ctx.game, colony)
    return build_live_screen(ctx.game, colony, force_new_message=True)


def build_list_screen(game: Game, page_index: int, *, public: bool) -> Screen:
    page = game.entities.get_page(Colony, page_index, COLONY_PAGE_SIZE, open=True, public=public)
    repository.prefetch_refs(game, (colony.world for colony in page.items))
    entries = [(projections.project_colony(game, colony, gm=not public), colony.waiting) for colony in page.items]
    lines = [
        (
            t"**{projection.name}** · {formatting.format_summary(projection)}{', needs an answer' * bool(pending)}",
            format_subtext(formatting.format_subtitle(projection)),
        )
        for projection, pending in entries
    ]
    colony_options = [
        SelectOption(projection.id, projection.name, formatting.format_summary(projection)) for projection, _ in entries
    ]
    body: ScreenPart = [
        lines or "There are none yet. Begin one with /colony found.",
        show_selected_colony.build_select(game.campaign, "Show one…", colony_options),
        _show_list_page.build_pager(game.campaign, page, lambda index: ColonyListArgument(index, public)),
    ]
    if not public:
        return PrivateScreen(t"### Colonies hidden from the players", body)
    dynasty = game.dynasty
    total_income = sum(holding.value for holding in dynasty.holdings.values())
    income_line = (
        f"They pay {total_income} of the dynasty's {dynasty.profit_factor} Profit Factor." if entries else None
    )
    return PublicScreen(t"## Colonies", income_line, body, build_grants_section(game))


def build_grants_section(game: Game) -> ScreenPart:
    page = game.entities.get_page(ColonyGrant, 0, MAX_GRANTS_LISTED)
    lines = [t"- {grant.name}: {format_grant(game, grant)}" for grant in page.items]
    claimable_options = [SelectOption(grant.id, grant.name) for grant in page.items if grant.colony]
    overflow_line = format_omitted_count(page.item_count - len(lines))
    claim_select = _claim_grant.build_select(game.campaign, "Claim a ready-made colony…", claimable_options)
    return [t"**Rewards not yet used**", lines, overflow_line, claim_select] if lines else None
