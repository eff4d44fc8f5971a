"""Plans the messages of an action: its response, new posts, live screen edits and the channel notice."""

from dataclasses import dataclass, field

from bot.core.context import Context, Response
from bot.core.live_messages import LiveMessageIndex, MessageRef
from bot.core.screen_dependencies import encode_changes
from bot.core.screens import build_emblem_image, build_live_screen, has_public_screen, rebuild_live_screen
from bot.ui import (
    Accent,
    PublicScreen,
    Screen,
    ScreenPart,
    Section,
    format_events,
    format_mention,
    format_subtext,
    join_markdown,
)
from rules.campaign.assignment import list_assignees, list_pinged_explorers, list_responsible_user_ids
from rules.entity import Entity, EntityKey
from rules.flows import Decision, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, LogEvent

MAX_POSTS_PER_ACTION, MAX_EDITS_PER_ACTION, MAX_NOTICE_EVENTS = 5, 5, 14
MAX_DEPENDENT_SCREENS = 40  # rebuilt in one action, newest first
WITHDRAWN_NOTICE = "This post is withdrawn, because what it showed was removed, hidden or undone."


@dataclass(slots=True)
class ResponsePlan:
    """The messages to send and edit after an action is committed, and the users to ping."""

    response: Response
    edits_source_message: bool  # the response replaces the message that holds the control
    live_edits: list[tuple[MessageRef, PublicScreen]] = field(default_factory=list)
    posts: list[Screen] = field(default_factory=list)
    ping_user_ids: list[int] = field(default_factory=list)
    ping_notice: Screen | None = None  # the one of `posts` that holds pings and no events
    advanced_flow_key: EntityKey | None = None  # a flow with a new notice, whose previous ping is obsolete


def build_response_plan(
    ctx: Context, response: Response, live_messages: LiveMessageIndex, control_entity_key: EntityKey | None
) -> ResponsePlan:
    """Return the plan of all messages for the action in `ctx`, whose handler returned `response`.

    Every screen is built here, before the commit, so nothing is saved if building one raises. `control_entity_key` is
    the entity of the control that was used, if any.
    """
    game, message = ctx.game, ctx.source_message
    edits_source_message = (
        isinstance(response, Screen)
        and bool(message)
        and not response.force_new_message
        and response.is_private == ctx.is_from_private_message
    )
    response_plan = ResponsePlan(response, edits_source_message, posts=list(ctx.followups))
    displayed_keys = {
        screen.live_entity.key
        for screen in (response, *ctx.followups)
        if isinstance(screen, Screen) and screen.live_entity
    }
    entities_to_post: list[Entity] = [
        entity for entity in game.queued_posts if entity.key not in displayed_keys and has_public_screen(entity)
    ]
    displayed_keys |= {entity.key for entity in entities_to_post}
    new_decisions = _get_new_decisions(ctx)
    changes = list(game.entities.iter_changes())  # copied, because building a screen may load more entities
    for key, entity, _ in changes:
        message_ref = live_messages.find_message(ctx.loaded_campaign.campaign_id, key)
        if key in displayed_keys:
            continue
        if entity is None or not has_public_screen(entity):
            if message_ref:
                screen = ctx.live_screen_replacements.get(key) or _build_current_screen(game, key)
                response_plan.live_edits.append((message_ref, screen))
        elif message_ref:
            is_edited_by_response = edits_source_message and message and message.id == message_ref.message_id
            if len(response_plan.live_edits) < MAX_EDITS_PER_ACTION and not is_edited_by_response:
                response_plan.live_edits.append((message_ref, build_live_screen(game, entity)))
        elif new_decisions.get(key) or (key == control_entity_key and key in game.prior_decision_counts):
            entities_to_post.append(entity)
    if live_messages.has_messages(ctx.loaded_campaign.campaign_id):
        changed_tokens = encode_changes(game, [(key, entity) for key, entity, _ in changes])
        _add_dependent_edits(ctx, response_plan, live_messages, changed_tokens, displayed_keys)
    # A flow's screen lists the action's events, so the notice omits them.
    is_flow_reposted = any(entity.key == control_entity_key and isinstance(entity, Flow) for entity in entities_to_post)
    events_displayed = is_flow_reposted or (isinstance(response, PublicScreen) and not edits_source_message)
    all_new_decisions = [decision for decisions in new_decisions.values() for decision in decisions]
    if notice := _build_notice(ctx, response_plan, all_new_decisions, events_displayed=events_displayed):
        response_plan.posts.append(notice)
        response_plan.advanced_flow_key = _find_advanced_flow_key(response, new_decisions)
    posted_entities = _select_posted_entities(entities_to_post)
    response_plan.posts += [build_live_screen(game, entity) for entity in posted_entities]
    if omitted_count := len(entities_to_post) - len(posted_entities):
        response_plan.posts.append(
            PublicScreen(format_subtext(f"And {omitted_count} more: see /campaign status and /campaign log."))
        )
    return response_plan


def _find_advanced_flow_key(response: Response, new_decisions: dict[EntityKey, list[Decision]]) -> EntityKey | None:
    """Return the key of the flow that `response` displays, unless a decision from an earlier action is pending."""
    flow = response.live_entity if isinstance(response, PublicScreen) else None
    return flow.key if isinstance(flow, Flow) and len(flow.waiting) == len(new_decisions.get(flow.key, ())) else None


def _build_current_screen(game: Game, key: EntityKey) -> PublicScreen:
    """Return the live screen of `key`, or a notice if it is missing or secret. The notice does not tell which."""
    return rebuild_live_screen(game, key) or PublicScreen(format_subtext(WITHDRAWN_NOTICE), accent=Accent.SECRET)


def _add_dependent_edits(
    ctx: Context,
    response_plan: ResponsePlan,
    live_messages: LiveMessageIndex,
    changed_tokens: set[str],
    displayed_keys: set[EntityKey],
) -> None:
    """Add an edit for each other live screen that read one of `changed_tokens`, if its content now differs."""
    campaign_id = ctx.loaded_campaign.campaign_id
    planned_message_ids = {message_ref.message_id for message_ref, _ in response_plan.live_edits}
    if response_plan.edits_source_message and ctx.source_message:
        planned_message_ids.add(ctx.source_message.id)
    message_refs = {
        key: message_ref
        for key in live_messages.list_dependent_keys(campaign_id, changed_tokens)[:MAX_DEPENDENT_SCREENS]
        if key not in displayed_keys
        and (message_ref := live_messages.find_message(campaign_id, key))
        and message_ref.message_id not in planned_message_ids
    }
    ctx.game.entities.prefetch_keys(message_refs)
    for key, message_ref in message_refs.items():
        screen = _build_current_screen(ctx.game, key)
        if not live_messages.is_screen_displayed(message_ref, screen):
            response_plan.live_edits.append((message_ref, screen))


def _select_posted_entities(entities: list[Entity]) -> list[Entity]:
    """Return the `entities` to post. Of more than two waiting flows of one kind, only the first is posted."""
    kinds = [entity.kind if isinstance(entity, Flow) and entity.waiting else None for entity in entities]
    return [
        entity
        for index, (entity, kind) in enumerate(zip(entities, kinds, strict=True))
        if kind is None or kinds.count(kind) <= 2 or kinds.index(kind) == index
    ][:MAX_POSTS_PER_ACTION]


def _get_new_decisions(ctx: Context) -> dict[EntityKey, list[Decision]]:
    prior_counts = ctx.game.prior_decision_counts
    return {
        flow.key: [
            decision for decision in flow.waiting if decision.number > prior_counts.get(flow.key, flow.decisions_asked)
        ]
        for flow in ctx.game.entities.list_loaded()
        if isinstance(flow, Flow) and has_public_screen(flow)
    }


def _build_notice(
    ctx: Context, response_plan: ResponsePlan, new_decisions: list[Decision], *, events_displayed: bool
) -> PublicScreen | None:
    """Return a short new message with the headlines and pings, or None if there are neither.

    Discord sends no notification for an edit. Also sets `ping_user_ids` and `ping_notice` of `response_plan`.
    """
    game = ctx.game
    explorers_to_ping = list(ctx.pinged_explorers)
    for decision in new_decisions:
        explorers_to_ping += list_pinged_explorers(game, decision)
    needs_gm = not game.is_gm and (
        any(explorer.is_npc for explorer in explorers_to_ping)
        or any(not list_assignees(game, decision) for decision in new_decisions)
    )
    absent_explorers = [explorer for explorer in explorers_to_ping if explorer.is_away]
    user_ids = [
        *_redirect_pings(game, game.ping_user_ids),
        *(explorer.user_id for explorer in explorers_to_ping if not explorer.is_away),
        *(list_responsible_user_ids(game, absent_explorers) if absent_explorers else ()),
        *(game.campaign.gms if needs_gm else ()),
    ]
    response_plan.ping_user_ids = [
        user_id for user_id in dict.fromkeys(user_ids) if user_id and user_id != game.user_id
    ]
    public_events = [event for event in game.events if not event.secret]
    headline_index = next(
        (index for index, event in enumerate(public_events) if isinstance(event, HeadlineEvent)), None
    )
    lines: list[ScreenPart] = []
    if headline_index is not None and not events_displayed:
        lines += _build_headline_parts(game, public_events[headline_index:])
    has_events = bool(lines)
    if response_plan.ping_user_ids:
        lines.append(t"{join_markdown(' ', map(format_mention, response_plan.ping_user_ids))}, your turn.")
    message = ctx.source_message
    is_waiting = new_decisions or (
        isinstance(response_plan.response, PublicScreen)
        and response_plan.response.live_entity
        and response_plan.response.live_entity.get_index_fields().waiting
    )
    if lines and is_waiting and message and response_plan.edits_source_message and not ctx.is_from_private_message:
        # Notices scroll the message with the buttons out of view.
        lines.append(format_subtext(t"[Back to the buttons]({message.jump_url})"))
    accent = response_plan.response.accent if isinstance(response_plan.response, PublicScreen) else Accent.GOLD
    notice = PublicScreen(lines, accent=accent) if lines else None
    response_plan.ping_notice = None if has_events else notice
    return notice


def _redirect_pings(game: Game, user_ids: list[int]) -> list[int | None]:
    """Return `user_ids` with each absent player replaced by their deputy, or by None. A GM is never replaced."""
    if not user_ids:
        return []
    present_ids = {*game.campaign.gms, *(explorer.user_id for explorer in game.crew if not explorer.is_away)}
    deputies = {
        explorer.user_id: game.find_deputy(explorer) for explorer in game.crew if explorer.user_id not in present_ids
    }
    deputy_ids = {user_id: deputy.user_id if deputy else None for user_id, deputy in deputies.items()}
    return [deputy_ids.get(user_id, user_id) for user_id in user_ids]


def _build_headline_parts(game: Game, events: list[LogEvent]) -> list[ScreenPart]:
    lines = format_events(game, events, limit=MAX_NOTICE_EVENTS)
    emblem_name = next((event.emblem for event in events if isinstance(event, HeadlineEvent) and event.emblem), "")
    return [Section(join_markdown("\n", lines), image)] if (image := build_emblem_image(emblem_name)) else [*lines]
