"""The screens and controls for the dynasty's standing and its unused colony grants."""

from dataclasses import dataclass
from typing import Literal, cast

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import (
    LOCK_EMOJI,
    SEPARATOR,
    Accent,
    PrivateScreen,
    PublicScreen,
    SelectField,
    SelectOption,
    Text,
    TextField,
    format_events,
    format_omitted_count,
    format_subtext,
)
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.endeavours.grants import ColonyGrant, format_grant
from rules.endeavours.standing import (
    MAX_RELATIONSHIPS,
    RELATIONSHIP_LABELS,
    FactionRelationship,
    GainStanding,
    RelationshipType,
    UseStanding,
    list_relationships,
)
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.pagination import Page
from rules.text import validate_name

RELATIONSHIP_PAGE_SIZE, MAX_GRANTS_LISTED = 15, 8


@dataclass(frozen=True)
class RelationshipArgument(CompositeArgument):
    """A relationship and its count when rendered, so that two selections on one message spend only one favour."""

    separator = "/"

    relationship_id: str
    count: int


def list_sorted_relationships(game: Game) -> list[FactionRelationship]:
    return sorted(
        list_relationships(game),
        key=lambda relationship: list(RELATIONSHIP_LABELS).index(relationship.bond),
    )


def _get_relationship_page(game: Game, page_index: int) -> Page[FactionRelationship]:
    return Page.from_items(list_sorted_relationships(game), page_index, RELATIONSHIP_PAGE_SIZE)


def format_relationship(relationship: FactionRelationship) -> Text:
    count_text = f" ×{relationship.count}" if relationship.count > 1 else ""
    worth_text = f", worth {relationship.worth} Profit Factor" if relationship.worth else ""
    notes = count_text + worth_text
    return t"- **{RELATIONSHIP_LABELS[relationship.bond]}** {relationship.faction}{notes}"


def format_grant_line(game: Game, grant: ColonyGrant) -> Text:
    return t"- {grant.name}: {format_grant(game, grant)}"


def build_standing_screen(game: Game, page_index: int) -> PublicScreen:
    page, grants = _get_relationship_page(game, page_index), game.entities.get_page(ColonyGrant, 0, MAX_GRANTS_LISTED)
    return PublicScreen(
        t"## The dynasty's standing",
        [*map(format_relationship, page.items)] or "No Peers, Rivals or favours yet.",
        format_subtext("Tests to find a Safe Haven from afar are at -30.")
        if any(relationship.bond == "haven" for relationship in page.items)
        else None,
        SEPARATOR,
        [t"**Colony rewards** Use them with /colony found", (format_grant_line(game, grant) for grant in grants.items)]
        if grants.items
        else None,
        format_omitted_count(grants.item_count - len(grants.items)),
        _show_standing_page.build_pager(game.campaign, page),
        _show_gm_page.build_button(game.campaign, "GM", page.index, emoji=LOCK_EMOJI),
    )


def _make_option_value(relationship: FactionRelationship) -> str:
    return str(RelationshipArgument(relationship.id, relationship.count))


def _build_standing_gm_screen(ctx: Context, page_index: int) -> PrivateScreen:
    campaign, page = ctx.game.campaign, _get_relationship_page(ctx.game, page_index)
    if ctx.game.events:
        ctx.add_followup(PublicScreen(format_events(ctx.game, ctx.game.events)))
    sale_options = [
        SelectOption(_make_option_value(relationship), relationship.title, f"+{relationship.worth} Profit Factor")
        for relationship in page.items
        if relationship.worth
    ]
    return PrivateScreen(
        t"### The dynasty's standing",
        map(format_relationship, page.items),
        _use_relationship.build_select(
            campaign,
            "Call in a favour, or remove an entry…",
            [SelectOption(_make_option_value(relationship), relationship.title) for relationship in page.items],
            "use",
        ),
        _use_relationship.build_select(campaign, "Trade a favour for Profit Factor…", sale_options, "sell"),
        _open_add_modal.build_button(campaign, "Add…"),
        _show_gm_page.build_pager(campaign, page),
        accent=Accent.SECRET,
    )


@control_handler("standing.list", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_standing_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return build_standing_screen(ctx.game, page_index)


@control_handler("standing.manage", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _show_gm_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return _build_standing_gm_screen(ctx, page_index)


@control_handler("standing.use", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _use_relationship(
    ctx: Context, _: Campaign, action: Literal["use", "sell"], selection: RelationshipArgument
) -> Response:
    relationships = list_relationships(ctx.game)
    if selection not in [RelationshipArgument(relationship.id, relationship.count) for relationship in relationships]:
        raise UserError("That entry has changed since this message was posted. Run /endeavour standing again.")
    run_scene(ctx.game, "Standing", UseStanding(tie=selection.relationship_id, sell=action == "sell"))
    return _build_standing_gm_screen(ctx, 0)


@control_handler("standing.ask_add", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _open_add_modal(ctx: Context, campaign: Campaign) -> Response:
    type_options = [
        SelectOption(relationship_type, name, selected=relationship_type == "peer")
        for relationship_type, name in RELATIONSHIP_LABELS.items()
    ]
    fields = (
        SelectField("bond", "Kind", type_options),
        TextField("faction", "With whom, or where", max_length=MAX_NAME_LENGTH),
    )
    return _submit_relationship.build_modal(campaign, "Add to the dynasty's standing", *fields)


@control_handler("standing.add", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _submit_relationship(ctx: Context, _: Campaign) -> Response:
    if len(list_relationships(ctx.game)) >= MAX_RELATIONSHIPS:
        raise UserError(f"The record holds {MAX_RELATIONSHIPS} entries. Remove one first.")
    gain = GainStanding(
        bond=cast("RelationshipType", ctx.fields.get_text("bond")),
        faction=validate_name(ctx.fields.get_text("faction")),
    )
    run_scene(ctx.game, "Standing", gain)
    return _build_standing_gm_screen(ctx, 0)
