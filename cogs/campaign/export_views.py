"""`/campaign export`: the whole campaign as a file, or a gazetteer."""

from collections.abc import Awaitable, Callable

from bot.core.context import Context
from bot.core.registry import get_active_registry
from bot.export.archive.limits import MAX_UPLOAD_BYTES
from bot.export.file_jobs import JobType, get_file_jobs
from bot.export.formats import DEFAULT_FORMAT, DOCUMENT_FORMATS
from bot.export.rendering import DEFAULT_PAPER_SIZE, RenderOptions, make_file_stem
from bot.export.writers import build_archive, build_gazetteer_files
from bot.ui import Accent, FileAttachment, PrivateScreen, ScreenPart, format_subtext
from rules.errors import UserError


def build_render_options(ctx: Context, file_stem: str, paper_size: str | None) -> RenderOptions:
    """Return the options for files that fit the upload limit of the current interaction."""
    return RenderOptions(
        file_stem, min(ctx.interaction.filesize_limit, MAX_UPLOAD_BYTES), paper_size or DEFAULT_PAPER_SIZE
    )


def run_export_job[T](ctx: Context, start_job: Callable[[], Awaitable[T]]) -> T:
    """Wait for a file job slot and return the result of `start_job`. The guild's other actions run meanwhile."""
    job_type = JobType.GM_EXPORT if ctx.game.is_gm else JobType.PLAYER_EXPORT

    async def run_in_slot() -> T:
        async with get_file_jobs(ctx.repository).acquire_slot(job_type, ctx.channel_scope.guild_id, ctx.game.user_id):
            return await start_job()

    return ctx.await_unlocked(run_in_slot())


def attach_files(ctx: Context, files: list[FileAttachment], format_name: str | None) -> ScreenPart:
    """Return the first of `files` with the instructions for `format_name`, and queue a follow-up for each other."""
    # One file per message, because Discord also limits the size of a whole request.
    for number, file in enumerate(files[1:], 2):
        ctx.add_followup(PrivateScreen(f"Part {number} of {len(files)}", file, accent=Accent.SECRET))
    return [
        f"It comes as several files. This is part 1 of {len(files)}." if len(files) > 1 else None,
        files[0],
        DOCUMENT_FORMATS[format_name].instructions if format_name else None,
    ]


def format_audience_note(*, has_secrets: bool) -> str:
    return "It holds the GM's secrets." if has_secrets else "It holds only what the players have seen."


def build_export_screen(
    ctx: Context, what: str | None, format_name: str | None, paper_size: str | None, *, include_log: bool
) -> PrivateScreen:
    """Return a screen with the first file of the export, and queue a follow-up for each further file.

    The default `what` is the whole campaign or, with a `format_name`, the fullest gazetteer that the user may have.
    A `paper_size` implies the PDF format.
    """
    campaign_id = ctx.loaded_campaign.campaign_id
    if not campaign_id:
        raise UserError("No campaign is played here.")
    if paper_size:
        if what == "campaign" or format_name not in {None, "pdf"}:
            raise UserError("Only a PDF has a paper size. Leave out paper, or choose a gazetteer in the PDF format.")
        format_name = "pdf"
    what = what or ("campaign" if format_name is None else "gm" if ctx.game.is_gm else "players")
    if what != "players" and not ctx.game.is_gm:
        raise UserError("Only a GM can export that, because it holds secrets. Choose the gazetteer for players.")
    if what == "campaign" and format_name:
        raise UserError("The whole campaign has one format, for import. Leave out format, or choose a gazetteer.")
    name, date = ctx.game.campaign.name, ctx.game.calendar.format_date()
    file_stem, registry = make_file_stem(name, "campaign"), get_active_registry()
    options = build_render_options(ctx, f"{file_stem}-{what}", paper_size)

    async def build_files() -> list[FileAttachment]:
        if what == "campaign":
            max_bytes = options.max_file_bytes
            return [await build_archive(ctx.repository, campaign_id, file_stem, max_bytes, include_log=include_log)]
        return await build_gazetteer_files(
            ctx.repository, registry, campaign_id, format_name or DEFAULT_FORMAT, options, include_secrets=what == "gm"
        )

    return PrivateScreen(
        t"**{name}**, as of {date}",
        attach_files(ctx, run_export_job(ctx, build_files), format_name),
        format_subtext(format_audience_note(has_secrets=what != "players")),
        accent=Accent.SECRET,
    )
