"""Plans the messages of set-up actions: a private response, and one public summary that is edited in place."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.live_messages import LiveMessageIndex
from bot.core.registry import Declaration, get_active_registry
from bot.core.response_plan import ResponsePlan, build_response_plan
from bot.ui import Button, PrivateScreen, PublicScreen
from rules.entity import Entity, EntityKey
from rules.flows import Scene
from rules.game import Game

SETUP_ACTION_NAMES = frozenset({"/treasure add", "treasure.add", "/colony add"})


@dataclass(frozen=True)
class SetupSummaryDeclaration(Declaration):
    """Declares the builders of the set-up summary, and of the button that posts an entered entity."""

    build_summary: Callable[[Game], PublicScreen]
    build_post_button: Callable[[Game, Entity], Button]

    @property
    def key(self) -> str:
        """A constant, because there is one summary."""
        return "setup"


def is_setup_action(ctx: Context) -> bool:
    """Return whether the action in `ctx` entered something public from a group's own records."""
    has_public_event = any(not event.secret for event in ctx.game.events)
    return has_public_event and (ctx.is_setup or ctx.action_name in SETUP_ACTION_NAMES)


def build_setup_plan(
    ctx: Context, response: Response, live_messages: LiveMessageIndex, control_entity_key: EntityKey | None
) -> ResponsePlan:
    """Like `build_response_plan`, but `response` is made private and the summary replaces the public posts.

    The posts are kept if they ping a user or hold a pending decision. The summary is first posted in place of a public
    `response`.
    """
    [declaration] = get_active_registry().list_declarations(SetupSummaryDeclaration)
    was_public = isinstance(response, PublicScreen)
    if isinstance(response, PublicScreen):
        post_button = declaration.build_post_button(ctx.game, response.live_entity) if response.live_entity else None
        private_response = PrivateScreen(post_button, accent=response.accent, force_new_message=True)
        private_response.blocks[:0] = response.blocks
        response = private_response
    plan = build_response_plan(ctx, response, live_messages, control_entity_key)
    has_decision = any(post.live_entity and post.live_entity.get_index_fields().waiting for post in plan.posts)
    if not (plan.ping_user_ids or has_decision):
        plan.posts = [post for post in plan.posts if post.is_private]
    summary = declaration.build_summary(ctx.game)
    summary.live_entity = Scene(id="setup", title="Set-up")  # never saved: only its key is used, to index the message
    if message_ref := live_messages.find_message(ctx.loaded_campaign.campaign_id, summary.live_entity.key):
        plan.live_edits.append((message_ref, summary))
    elif was_public:
        plan.posts.append(summary)
    return plan
