"""`/campaign recap`: drafting, editing and posting the recap of a session."""

from itertools import batched

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, gm_screen, public_screen
from bot.db.journal_search import JournalSearch
from bot.export.gazetteer import gazetteer_chapter
from bot.ui import (
    PRIMARY,
    SEPARATOR,
    Accent,
    ModalSpec,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    Text,
    TextField,
    format_subtext,
    join_markdown,
)
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.recaps.digest import SessionDigest
from rules.recaps.drafting import PARAGRAPH_LABELS, draft_recap
from rules.recaps.models import MAX_RECAP_LENGTH, Recap, get_recap_id
from rules.recaps.threads import list_open_threads

MAX_RECAP_ENTRIES, ENTRY_BATCH_SIZE = 3_000, 100
EMPTY_RECAP_TEXT = "Nothing of note happened."


def require_session(game: Game, session: int) -> None:
    """Raise UserError if `session` has not begun."""
    if session > game.calendar.session:
        raise UserError(f"Session {session} has not begun. This is session {game.calendar.session}.")


def _draft_text(ctx: Context, session: int, *, include_threads: bool = True) -> str:
    """Return the draft for `session` from its latest MAX_RECAP_ENTRIES public entries, or "" if it has nothing."""
    game, digest, days = ctx.game, SessionDigest(), list[int]()
    search = JournalSearch(ctx.repository, ctx.loaded_campaign, include_secrets=False)
    numbers = ctx.await_result(search.find_session_range(session, game.calendar.session))
    numbers = ctx.await_result(search.limit_range(numbers, MAX_RECAP_ENTRIES))
    for batch in batched(numbers, ENTRY_BATCH_SIZE, strict=False):
        for entry in reversed(ctx.await_result(search.load_entries(batch[::-1], ENTRY_BATCH_SIZE))):
            game.checkpoint()
            if not entry.undone:
                digest.add_entry(entry.title, entry.events)
                days.append(entry.day)
    # The open threads are today's, so they would be out of place in the recap of an older session.
    threads = list_open_threads(game) if include_threads and session >= game.calendar.session - 1 else []
    day_range = range(days[0], days[-1]) if days else range(0)
    return draft_recap(game, digest, day_range, game.entities.get_names(Explorer), threads)


def _format_recap(game: Game, recap: Recap) -> ScreenPart:
    def format_line(line: str) -> Text:
        label, separator, text = line.partition(":")
        return t"**{label}:**{text}" if separator and label in PARAGRAPH_LABELS else line

    paragraphs = [
        join_markdown("\n", map(format_line, part.split("\n"))) for part in recap.get_text(game).split("\n\n")
    ]
    return t"### {recap.title}", join_markdown("\n\n", paragraphs)


@public_screen(Recap)
def _build_recap_screen(game: Game, recap: Recap) -> PublicScreen:
    return PublicScreen(_format_recap(game, recap))


@gm_screen(Recap)
def _build_gm_screen(game: Game, recap: Recap) -> PrivateScreen:
    hint = (
        "It is posted, so an edit also changes its latest post."
        if recap.posted
        else "The players see it once you post it."
    )
    return PrivateScreen(
        _format_recap(game, recap),
        SEPARATOR,
        format_subtext(hint),
        _post_recap.build_button(recap, "Post to channel", style=PRIMARY),
        _open_edit_modal.build_button(recap, "Edit…"),
        _open_redraft_modal.build_button(recap, "Draft again…") if recap.edited or recap.posted else None,
        accent=Accent.SECRET,
    )


@gazetteer_chapter(Recap, "The story so far", 5)
def _build_recap_entry(game: Game, recap: Recap, _include_secrets: bool) -> ScreenPart:
    return _format_recap(game, recap) if recap.posted else None


def build_recap_response(ctx: Context, session: int | None) -> PrivateScreen:
    """Return the GM's draft, which is saved, or for a player the posted recap or else an unsaved draft.

    The default `session` is the current one, or the previous one while the current one has nothing to report.
    """
    game = ctx.game
    if session is None:
        session = game.calendar.session
        session -= session > 1 and not _draft_text(ctx, session, include_threads=False)
    require_session(game, session)
    recap = game.entities.get(Recap, get_recap_id(session))
    if recap is None or not (recap.posted or game.is_gm):
        recap = Recap(id=get_recap_id(session), session=session)
    if not (recap.posted or recap.edited):
        recap.set_text(_draft_text(ctx, session) or EMPTY_RECAP_TEXT, game.entities.get_names(Explorer))
    if game.is_gm:
        return _build_gm_screen(game, game.entities.add(recap))
    hint = None if recap.posted else format_subtext("Drafted from the log. The GM has not posted a recap of it.")
    return PrivateScreen(_format_recap(game, recap), hint)


@control_handler("recap.show", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def show_recap(ctx: Context, _: Campaign, session: int) -> Response:
    return build_recap_response(ctx, session)


@control_handler("recap.post", Recap, Role.GM)
def _post_recap(ctx: Context, recap: Recap) -> Response:
    if not recap.posted:
        recap.posted = True
        ctx.game.log_note(f"The recap of session {recap.session} is posted")
    return build_live_screen(ctx.game, recap, force_new_message=True)


def _build_edit_modal(recap: Recap, text: str) -> ModalSpec:
    field = TextField("text", "What the players will read", text, max_length=MAX_RECAP_LENGTH, multiline=True)
    return _submit_edit.build_modal(recap, recap.title, field)


@control_handler("recap.ask_edit", Recap, Role.GM, StalenessPolicy.BROWSE)
def _open_edit_modal(ctx: Context, recap: Recap) -> Response:
    return _build_edit_modal(recap, recap.get_text(ctx.game)[:MAX_RECAP_LENGTH])


@control_handler("recap.ask_redraft", Recap, Role.GM, StalenessPolicy.BROWSE)
def _open_redraft_modal(ctx: Context, recap: Recap) -> Response:
    return _build_edit_modal(recap, _draft_text(ctx, recap.session) or EMPTY_RECAP_TEXT)


@control_handler("recap.edit", Recap, Role.GM)
def _submit_edit(ctx: Context, recap: Recap) -> Response:
    if not (text := ctx.fields.get_text("text")):
        raise UserError("The recap is blank. Type at least one word.")
    recap.set_text(text, ctx.game.entities.get_names(Explorer))
    recap.edited = True
    ctx.game.log_note(f"The recap of session {recap.session} is edited", secret=True)
    return _build_gm_screen(ctx.game, recap)
