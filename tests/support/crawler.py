"""A crawler that runs every interaction available to one user and records all of the bot's output.

Commands and controls go through the real executor, but the write batch is kept in memory, so every step starts from
the same saved campaign. Bypassing Discord makes thousands of steps fast enough. For the same reason an export is a dump
of its document; tests/visibility/test_exports.py searches the real formats.
"""

import asyncio
import gzip
import json
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from random import Random
from types import SimpleNamespace
from unittest.mock import patch
from zlib import crc32

import discord
from discord import AppCommandOptionType

from bot import imaging
from bot.core import custom_id, dispatcher, executor
from bot.core.command_names import COMMAND_NAMES
from bot.core.recent_modals import RecentModals
from bot.db.records import EVENTS_ADAPTER, WriteBatch
from bot.demo.simulator import MessageSnapshot, _walk_components
from bot.ui import Accent, ImageSpec, ModalSpec, Section, renderer
from bot.ui.modal_merge import CHECKSUM_SEPARATOR
from rules.errors import UserError
from rules.operations import render_message
from tests.support.crawl_doubles import (
    AlwaysPostedIndex,
    OptionNamespace,
    OverlayRepository,
    fill_modal,
    get_sample_value,
)
from tests.support.documents import dump_document
from tests.support.features import load_commands_by_name, load_offline_client, load_registry

COMMANDS_BY_NAME = load_commands_by_name()
IMAGE_TEXT_PREFIX = "Lettered: "  # prefix of the result line that holds an image's text
_CONTROLS_WITHOUT_BREADTH_LIMIT = "campaign.log", "campaign.entry", "campaign.reopen"
_SELECTIONS_WITHOUT_BREADTH_LIMIT = (["plot"],)  # the last option of a long select, which opens a modal


@dataclass(frozen=True)
class CrawlUser:
    user: int
    guild: int
    channel: int

    @classmethod
    def from_person(cls, person):
        return cls(person.id, person.channel.guild.id, person.channel.id)


@dataclass(frozen=True)
class CrawlStep:
    """One interaction: a command, an autocomplete request for one of its options, or the use of a control."""

    name: str  # "/explore show" or "explore.browse"
    options: dict = field(default_factory=dict)
    focused_option: str = ""  # the option being autocompleted
    data: dict | None = None  # the interaction data of a control
    is_ephemeral: bool = True
    # Results of the earlier steps that changed the campaign.
    prior_results: tuple[CrawlResult, ...] = field(default=(), repr=False)
    input_text: str = field(default="", repr=False)  # user input that the response may echo

    @property
    def custom_id(self):
        return custom_id.parse_custom_id(self.data["custom_id"])

    def with_option(self, option, value, **changes):
        return replace(self, options=self.options | {option.name: value}, **changes)

    def __str__(self):
        arguments = self.data or self.options
        return " -> ".join(
            [*(result.step.name for result in self.prior_results), f"{self.name} {self.focused_option} {arguments}"]
        )


@dataclass
class CrawlResult:
    step: CrawlStep
    private: str = ""
    public: str = ""  # includes new entries of the players' log
    image_text: str = ""  # text drawn on private and public images
    image_checksums: list[int] = field(default_factory=list)  # empty if the campaign has changed
    rows: dict = field(default_factory=dict)  # the entity rows that the step changed
    journal_text: str = ""  # the titles and events of the journal entries that the step wrote
    suggestions: dict[str, str] = field(default_factory=dict)
    next_steps: list[CrawlStep] = field(default_factory=list)
    is_rejected: bool = False

    @property
    def text(self):
        return f"{self.private}\n{self.public}"


def iter_control_steps(components, *, is_ephemeral):
    """Yield a step for each enabled button and each select option in `components`."""
    for component in components:
        if (parsed_id := custom_id.parse_custom_id(component.get("custom_id", ""))) and not component.get("disabled"):
            for selection in [{"values": [option["value"]]} for option in component.get("options", [])] or [{}]:
                data = {"custom_id": component["custom_id"]} | selection
                yield CrawlStep(parsed_id.control_name.partition("@")[0], data=data, is_ephemeral=is_ephemeral)


def list_message_steps(messages: list[MessageSnapshot]):
    return [
        step
        for message in reversed(messages)
        for step in iter_control_steps(message.components, is_ephemeral=message.is_private)
    ]


class Crawler(executor.ActionExecutor):
    """Executes steps as `user`. Turn `renders_private_images` off for a GM, whose private images may show secrets."""

    def __init__(self, url, user, *, renders_private_images=True):
        super().__init__(OverlayRepository(url), load_registry())
        self.user, self.renders_private_images, self.live_messages = user, renders_private_images, AlwaysPostedIndex()
        self._image_cache, self._initial_state_modals = {}, self.recent_modals

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.repository.close()

    async def run_steps(self, steps):
        return [await self.run_step(step) for step in steps]

    async def crawl_from(self, steps, *, breadth, depth=2, should_follow=lambda result: True):
        """Run `steps`, then breadth-first the steps that their responses offer, and return all results.

        Each control is used at most `breadth` times on an entity, and after at most `depth` state changes. The steps
        that a result offers are skipped unless `should_follow(result)`.
        """
        queue, results, visited, use_counts = deque(steps), [], set(), Counter()
        while queue:
            step = queue.popleft()
            if step.data:
                custom_id = step.custom_id
                target = step.name, "new" if self._targets_new_entity(step) else custom_id.entity_id, step.is_ephemeral
                visit_key = target, custom_id.argument, *step.data.get("values", ())
                is_unlimited = (
                    step.name in _CONTROLS_WITHOUT_BREADTH_LIMIT
                    or step.data.get("values") in _SELECTIONS_WITHOUT_BREADTH_LIMIT
                )
                if visit_key in visited or (use_counts[target] >= breadth and not is_unlimited):
                    continue
                visited.add(visit_key)
                use_counts[target] += 1
            results.append(result := await self.run_step(step))
            prior_results = (*step.prior_results, result) if result.rows else step.prior_results
            if len(prior_results) <= depth and should_follow(result):
                queue += (
                    replace(next_step, prior_results=prior_results, input_text=step.input_text)
                    for next_step in result.next_steps
                )
        return results

    @staticmethod
    def _targets_new_entity(step):
        created_ids = (key[1] for result in step.prior_results for key, row in result.rows.items() if row.revision == 1)
        return step.custom_id.entity_id in created_ids

    async def run_step(self, step):
        self._result, self.repository.write_batch = CrawlResult(step), WriteBatch()
        # Like the rows, what is opened after a state change must not affect the steps on the initial state.
        self.recent_modals = RecentModals() if step.prior_results else self._initial_state_modals
        self.repository.rows = {key: row for result in step.prior_results for key, row in result.rows.items()}
        interaction, seed = self._build_interaction(step), self._get_seed(step)
        with (
            patch.object(executor, "secrets", SimpleNamespace(randbits=lambda _: seed)),
            patch("bot.export.writers.load_renderer", lambda _: dump_document),
            patch("rules.unit_of_work.Random", lambda _: Random(seed)),
        ):
            if step.data:
                await dispatcher.dispatch_interaction(interaction)
            elif step.focused_option:
                option = COMMANDS_BY_NAME[step.name[1:]]._params[step.focused_option]
                choices = await option.autocomplete(interaction, step.options[step.focused_option])
                self._result.private = str([(choice.name, choice.value) for choice in choices])
                self._result.suggestions = {choice.value: choice.name for choice in choices}
            else:
                interaction.command = command = COMMANDS_BY_NAME[step.name[1:]]
                await command.callback(command.binding, interaction, **step.options)
        return self._result

    def _get_seed(self, step):
        return crc32(str((step.name, len(step.prior_results))).encode())

    def _build_interaction(self, step):
        channel = SimpleNamespace(id=self.user.channel, name="bridge")
        flags = SimpleNamespace(ephemeral=step.is_ephemeral)
        return SimpleNamespace(
            client=SimpleNamespace(executor=self, tree=load_offline_client().tree),
            user=SimpleNamespace(id=self.user.user, display_name="Visitor", bot=False),
            created_at=datetime(2026, 1, 1, tzinfo=UTC),
            guild_id=self.user.guild,
            channel_id=channel.id,
            channel=channel,
            permissions=discord.Permissions.none(),
            app_permissions=discord.Permissions.all(),
            filesize_limit=2**23,
            namespace=OptionNamespace(**step.options),
            data=step.data,
            message=step.data and SimpleNamespace(id=1, channel=channel, flags=flags, jump_url="", components=[]),
        )

    async def execute_action(self, interaction, action):
        result, guild_lock = self._result, asyncio.Lock()
        try:
            async with guild_lock:
                loaded_campaign, plan = await self._run_and_commit(interaction, action, guild_lock)
        except UserError as user_error:
            result.private, result.is_rejected = render_message(user_error.message, COMMAND_NAMES), True
            return
        except Exception as error:
            error.add_note(f"In {result.step}")
            raise
        keys = [
            (row["kind"], row["id"])
            for row in self.repository.write_batch.entity_rows
            if row["campaign_id"] == loaded_campaign.campaign_id
        ]
        result.rows = {key: loaded_campaign.snapshot.rows[key] for key in keys}
        for entry in self.repository.write_batch.journal_rows:
            result.journal_text += f"{entry['title']} {entry['facts']}\n"
            if entry["public"]:  # the log and the undo announcement display these
                events = [event for event in EVENTS_ADAPTER.validate_json(entry["facts"]) if not event.secret]
                result.public += f"{entry['title']} {EVENTS_ADAPTER.dump_json(events).decode()}\n"
        if result.step.data and "components" in result.step.data:  # a rejected modal gets a screen, not an error
            result.is_rejected = plan.response.accent == Accent.BAD and not result.rows
        build_custom_id = partial(custom_id.format_custom_id, loaded_campaign.snapshot)
        for response in plan.response, *(screen for _, screen in plan.live_edits), *plan.posts:
            if isinstance(response, ModalSpec):
                modal = renderer.render_modal(response, build_custom_id).to_dict()
                # The hashes in its custom id can spell a marker by chance.
                readable_id = (
                    f"{response.target.control_name} {response.target.argument.partition(CHECKSUM_SEPARATOR)[0]}"
                )
                result.private += json.dumps(modal | {"custom_id": readable_id}, ensure_ascii=False)
                data = {"custom_id": modal["custom_id"], "components": list(fill_modal(modal))}
                result.next_steps.append(replace(result.step, name=response.target.control_name, data=data))
            else:
                await self._record_screen(response, build_custom_id, result)

    async def _record_screen(self, screen, build_custom_id, result):
        rendered = await renderer.render_screen(screen, build_custom_id)
        components = rendered.view.to_components()
        result.next_steps += iter_control_steps(_walk_components(components), is_ephemeral=screen.is_private)
        texts = [json.dumps(components, ensure_ascii=False)]
        for file in rendered.files:
            content = file.fp.read()
            texts.append((gzip.decompress(content) if file.filename.endswith(".gz") else content).decode())
        has_changed = bool(result.rows or result.step.prior_results)
        for block in screen.blocks:
            if isinstance(image := block.accessory if isinstance(block, Section) else block, ImageSpec):
                texts.append(image.alt_text)
                if self.renders_private_images or not screen.is_private:
                    image_text, checksum = self._render_image(
                        image, screen.is_private, has_changed, screen.live_entity and screen.live_entity.id
                    )
                    texts.append(f"{IMAGE_TEXT_PREFIX}{image_text}\n")
                    result.image_text += image_text
                    result.image_checksums += [] if has_changed else [checksum]
        if screen.is_private:
            result.private += "\n".join(texts)
        else:
            result.public += "\n".join(texts)

    def _render_image(self, image_block, *cache_context):
        """Return the text drawn on the image and its pixel checksum, cached by alt text and `cache_context`."""
        if (key := (image_block.alt_text, *cache_context)) not in self._image_cache:
            with patch.object(imaging, "_render_text_mask", wraps=imaging._render_text_mask) as text_spy:
                image = image_block.draw()
            self._image_cache[key] = " ".join(call.args[0] for call in text_spy.call_args_list), crc32(image.tobytes())
        return self._image_cache[key]

    async def build_command_steps(self, command_names, *, max_values=3):
        """Return steps for each command: with only its required options, then for each option in turn an autocomplete
        request and up to `max_values` values.
        """
        steps = []
        for minimal_step, options in _iter_minimal_steps(command_names):
            steps.append(minimal_step)
            for option in options:
                steps += (
                    [minimal_step.with_option(option, "", focused_option=option.name)] if option.autocomplete else []
                )
                values = await self._get_option_values(minimal_step, option)
                steps += (minimal_step.with_option(option, value) for value in list(values)[:max_values])
        return steps

    async def build_matching_steps(self, command_names, predicate):
        """Return steps that run each command on each suggestion whose name satisfies `predicate`.

        Each is run alone; the first and last are also run with every other option in turn.
        """
        steps = []
        for minimal_step, options in _iter_minimal_steps(command_names):
            values = {option.name: await self._get_option_values(minimal_step, option) for option in options}
            for option in options:
                matching_steps = [
                    minimal_step.with_option(option, value)
                    for value, name in values[option.name].items()
                    if predicate(name)
                ]
                extra_options = [
                    (other, last_value)
                    for other in options
                    if other is not option
                    for last_value in [*values[other.name]][-1:]
                ]
                steps += matching_steps + [
                    step.with_option(*other)
                    for step in matching_steps[:1] + matching_steps[1:][-1:]
                    for other in extra_options
                ]
        return steps

    async def build_guess_steps(self, command_names, predicate, ids=()):
        """Return steps that request each suggestion satisfying `predicate` by id, by name and by a misspelt name.

        The case of names is swapped, to distinguish echoed input from a leak. `ids` are tried in every option that has
        autocomplete.
        """
        steps = []
        for minimal_step, options in _iter_minimal_steps(command_names):
            for option in (option for option in options if option.autocomplete):
                matches = {
                    key: name
                    for key, name in (await self._get_option_values(minimal_step, option)).items()
                    if predicate(name)
                }
                steps += (
                    minimal_step.with_option(option, key, input_text=key) for key in dict.fromkeys([*matches, *ids])
                )
                for name in dict.fromkeys(name.partition(" · ")[0].swapcase() for name in matches.values()):
                    for text in name, name[:-2] + name[-1]:
                        steps += (
                            minimal_step.with_option(option, text, input_text=text, focused_option=focused_name)
                            for focused_name in ("", option.name)
                        )
        return steps

    async def _get_option_values(self, minimal_step, option):
        """Return candidate values for `option`, each mapped to its display name."""
        if option.autocomplete:
            return (await self.run_step(minimal_step.with_option(option, "", focused_option=option.name))).suggestions
        if option.choices:
            return {choice.value: choice.name for choice in option.choices}
        if option.type is AppCommandOptionType.boolean:
            return {not option.default: ""}
        return (
            {get_sample_value(option): ""}
            if option.type in (AppCommandOptionType.string, AppCommandOptionType.integer)
            else {}
        )


def _iter_minimal_steps(command_names):
    for name in command_names:
        options = COMMANDS_BY_NAME[name].parameters
        if not any(option.required and option.type is AppCommandOptionType.attachment for option in options):
            yield (
                CrawlStep(f"/{name}", {option.name: get_sample_value(option) for option in options if option.required}),
                options,
            )
