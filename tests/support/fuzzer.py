"""A fuzzer that sends random interactions, preferring recent controls so that it reaches the later steps of flows."""

from random import Random

from discord import AppCommandOptionType

from tests.support.features import load_commands_by_name

# These commands need an attachment, switch to another campaign or change its members.
EXCLUDED_COMMANDS = [
    "explore import",
    "crew forget-me",
    *(f"campaign {name}" for name in ("import", "delete", "new", "use", "gm")),
]


class InteractionFuzzer:
    """Runs on a BotHarness. A subclass overrides the last three methods to run on a FakeGuild."""

    def __init__(self, guild, seed, excluded_commands=EXCLUDED_COMMANDS):
        self.guild, self.random = guild, Random(seed)
        self.commands = {
            name: command
            for name, command in sorted(load_commands_by_name().items())
            if name not in excluded_commands
            and not any(
                option.required and option.type is AppCommandOptionType.attachment for option in command.parameters
            )
        }

    async def run_steps(self, step_count):
        for _ in range(step_count):
            person = self.guild.gm if self.random.random() < 0.8 else self.random.choice(self.guild.players)
            interactive_messages = [message for message in person.visible_messages[-4:] if message.controls]
            if interactive_messages and self.random.random() < 0.7:
                reply = await self.use_control(
                    person, interactive_messages[-1], self.random.choice(interactive_messages[-1].controls)
                )
            else:
                reply = await self.run_command(person, self.random.choice(list(self.commands)))
            if fields := self.get_modal_fields(reply):
                await self.submit_modal(
                    person, reply, {field["custom_id"]: self.generate_field_value(field) for field in fields}
                )

    async def use_control(self, person, message, control):
        return await person.use_control(
            message, control, self.generate_field_value(control) if "options" in control else None
        )

    async def run_command(self, person, name):
        options = {}
        for index, option in enumerate(self.commands[name].parameters):
            if self.should_fill_option(option, index):
                options[option.display_name] = await self.generate_option_value(person, name, option)
        return await person.run_command(name, **options)

    def should_fill_option(self, option, index):
        if option.type is AppCommandOptionType.attachment:
            return False
        return option.required or self.random.random() < (0.2 if index else 0.7)

    async def generate_option_value(self, person, command_name, option):
        if option.choices:
            return self.random.choice(option.choices).value
        if option.autocomplete and (
            suggestions := await self.get_suggestion_values(person, command_name, option.display_name)
        ):
            return self.random.choice(suggestions)
        match option.type:
            case AppCommandOptionType.integer:
                min_value = max(option.min_value or 1, 1)
                return self.random.randint(min_value, min(option.max_value or 12, min_value + 11))
            case AppCommandOptionType.number:
                return 2.5
            case AppCommandOptionType.boolean:
                return self.random.random() < 0.3
            case AppCommandOptionType.user:
                return self.random.choice(self.guild.players)
        return self.random.choice(["Meridian", "Aurelia", "Ærø 星", "2d10"])[: option.max_value]

    def generate_field_value(self, field):
        if options := field.get("options"):
            return [option["value"] for option in self.random.sample(options, max(1, field.get("min_values", 1)))]
        return field.get("value") or ("45" if field.get("required", True) else "")

    def get_modal_fields(self, reply):
        return reply.modal_fields

    async def submit_modal(self, person, reply, values):
        await person.submit_modal(reply, **values)

    async def get_suggestion_values(self, person, command_name, option_name):
        return list((await person.get_suggestions(command_name, option_name)).values())
