"""The `voidfarer` command. Each subcommand imports its dependencies lazily, to minimize start-up time."""

import argparse
import gc
import os
import sys
from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from rules.books import ALL_BOOKS, Book

if TYPE_CHECKING:
    from bot.export.rendering import RenderOptions

ZONE_CHOICES = ("inner-cauldron", "primary-biosphere", "outer-reaches")
BOOKS_BY_SLUG = {book.replace("_", "-"): book for book in Book}
MAX_GENERATED_COUNT, MAX_DOCUMENT_COUNT = 10_000_000, 1_000
# The keys of `bot.export.formats.DOCUMENT_FORMATS`, which takes too long to import for `generate`.
FORMAT_CHOICES = ("markdown", "pdf", "vault", "foundry", "json")


def _make_int_parser(min_value: int, max_value: int) -> Callable[[str], int]:
    def number(text: str) -> int:  # argparse prints this name: "invalid number value"
        if not min_value <= (value := int(text)) <= max_value:
            raise argparse.ArgumentTypeError(f"must be from {min_value:,} to {max_value:,}")
        return value

    return number


def _slugify_text(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split())


def _add_file_arguments(parser: argparse.ArgumentParser, format_help: str) -> None:
    parser.add_argument("--format", type=str.lower, choices=FORMAT_CHOICES, help=format_help)
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), help="for --format pdf; by default, a4")
    parser.add_argument("--output", type=Path, metavar="DIRECTORY", help="for the files; by default, the current one")


def _build_render_options(arguments: argparse.Namespace) -> RenderOptions:
    from bot.cli.files import UNLIMITED_FILE_BYTES
    from bot.export.rendering import DEFAULT_PAPER_SIZE, RenderOptions

    return RenderOptions("", UNLIMITED_FILE_BYTES, arguments.paper or DEFAULT_PAPER_SIZE)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="voidfarer", description="Rogue Trader exploration in Discord. With no command, runs the bot."
    )
    parser.add_argument("--version", action="version", version=version("voidfarer"))
    subparsers = parser.add_subparsers(dest="command")
    demo_parser = subparsers.add_parser("demo", help="try the bot in a local browser, with no token")
    demo_parser.add_argument("--port", type=_make_int_parser(1, 65535), help="on loopback; by default, any free one")
    demo_parser.add_argument("--no-browser", action="store_true", help="only print the address")
    generate_parser = subparsers.add_parser("generate", help="roll systems, ships and more, without Discord")
    generate_parser.add_argument(
        "what", type=_slugify_text, choices=("system", "planet", "treasure", "ship", "creature")
    )
    generate_parser.add_argument(
        "--book",
        type=_slugify_text,
        choices=(*BOOKS_BY_SLUG, "all"),
        action="append",
        default=[],
        help="a supplement to use; repeat it for several",
    )
    generate_parser.add_argument("--seed", help="any text; the same seed gives the same results")
    generate_parser.add_argument("--count", type=_make_int_parser(1, MAX_GENERATED_COUNT), default=1)
    generate_parser.add_argument(
        "--zone", type=_slugify_text, choices=ZONE_CHOICES, help="for a planet; by default, any"
    )
    _add_file_arguments(generate_parser, "by default json, which prints one object a line; the others write a file")
    export_parser = subparsers.add_parser("export", help="write a campaign's gazetteer, a handout or its import file")
    export_parser.add_argument("campaign", nargs="?", default="", help="its name or id, if the database has several")
    export_parser.add_argument(
        "--what",
        type=str.lower,
        choices=("gm", "players", "campaign"),
        default="gm",
        help="the GM's version (the default), the players' version, or the whole campaign for /campaign import",
    )
    export_parser.add_argument("--entity", default="", help="the name or id of one system, world, ship or other entry")
    _add_file_arguments(export_parser, "by default, markdown")
    backup_parser = subparsers.add_parser("backup", help="copy the SQLite database, even while the bot runs")
    backup_parser.add_argument("path", type=Path, help="a new file, or a folder for a dated one")
    move_parser = subparsers.add_parser(
        "move", help="copy the SQLite database into an empty PostgreSQL one; stop the bot first"
    )
    move_parser.add_argument("url", help="such as postgresql://voidfarer@localhost/voidfarer")
    subparsers.add_parser("doctor", help="check the token, application, database, disk space and backups")
    subparsers.add_parser("health", help="ask the running bot whether it is healthy; needs VOIDFARER_MONITORING_PORT")
    change_parser = subparsers.add_parser(
        "change-application", help="let another Discord application use this database"
    )
    change_parser.add_argument("application_id", type=_make_int_parser(1, 2**64 - 1), help="the new application's id")
    return parser


def _run_generate_command(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if arguments.zone and arguments.what != "planet":
        parser.error("--zone is for planets")
    books = ALL_BOOKS if "all" in arguments.book else frozenset(BOOKS_BY_SLUG[slug] for slug in arguments.book)
    request = arguments.what, arguments.seed, arguments.count, arguments.zone, books
    if arguments.format in (None, "json"):
        if arguments.output:
            parser.error("--output needs a --format other than json, which is printed")
        gc.set_threshold(100_000)  # collections during imports free nothing, and cost a tenth of the start-up time
        from bot.cli.generate import run_generate

        run_generate(*request)
        gc.freeze()  # skips the full collection at exit
        return
    if arguments.count > MAX_DOCUMENT_COUNT:
        parser.error(f"--count can be at most {MAX_DOCUMENT_COUNT:,} with --format {arguments.format}")
    from bot.cli.generate_document import run_generate_document

    options, output_directory = _build_render_options(arguments), arguments.output or Path()
    run_generate_document(*request, format_name=arguments.format, options=options, output_directory=output_directory)


def _run_export_command(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if arguments.what == "campaign" and (arguments.format or arguments.entity):
        parser.error("--format and --entity are for --what gm and --what players")
    from bot.cli.export import ExportRequest, run_export

    format_name, output_directory = arguments.format or "markdown", arguments.output or Path()
    options = _build_render_options(arguments)
    run_export(
        ExportRequest(arguments.campaign, arguments.what, format_name, arguments.entity, output_directory, options)
    )


def main() -> None:
    """Parse the command line and run its subcommand, or the bot if there is none."""
    parser = _build_parser()
    arguments = parser.parse_args()
    if getattr(arguments, "paper", None) and arguments.format != "pdf":
        parser.error("--paper needs --format pdf")
    os.umask(0o077)  # a database holds secrets, so only its owner may read it
    match arguments.command:
        case "demo":
            if not find_spec("simcord"):
                sys.exit("The demo needs the `demo` extra: install the project as `.[demo]`.")
            from bot.demo.server import run_demo

            run_demo(arguments.port, open_browser=not arguments.no_browser)
        case "generate":
            _run_generate_command(parser, arguments)
        case "export":
            _run_export_command(parser, arguments)
        case "backup":
            from bot.cli.database import run_backup

            run_backup(arguments.path)
        case "move":
            from bot.cli.database import run_move

            run_move(arguments.url)
        case "doctor":
            from bot.cli.doctor import run_doctor

            run_doctor()
        case "health":
            from bot.cli.health import run_health_probe

            run_health_probe()
        case "change-application":
            from bot.cli.database import run_change_application

            run_change_application(arguments.application_id)
        case _:
            from bot.cli.serve import run_bot

            run_bot()
