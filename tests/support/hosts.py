"""A FakeDiscord with configurable hosting conditions: the application's settings, the login limit and outages."""

import asyncio
import os

from tests.support.fake_discord import SITECUSTOMIZE_DIRECTORY, VOIDFARER_EXECUTABLE, FakeDiscord


class HostedDiscord(FakeDiscord):
    def __init__(self, *, start_bot=True, **options):
        super().__init__(**options)
        self.application_overrides, self.login_limit_overrides = {}, {}
        self.request_methods = []
        self.is_unreachable = False
        self._skip_start = not start_bot

    async def start_bot(self, **env):
        if self._skip_start:
            self._skip_start = False
        else:
            await super().start_bot(**env)

    async def run_cli(self, *arguments, **env):
        """Run `voidfarer` against this server until it exits. Returns its exit status and its output."""
        defaults = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.working_directory),
            "STANDIN": self.address,
            "PYTHONPATH": SITECUSTOMIZE_DIRECTORY,
            "DISCORD_TOKEN": "stand.in.token",
            "VOIDFARER_DATABASE_URL": f"sqlite:///{self.working_directory}/bot.db",
        }
        process = await asyncio.create_subprocess_exec(
            VOIDFARER_EXECUTABLE,
            *arguments,
            cwd=self.working_directory,
            env=defaults | self.env | env,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self.processes.append(process)
        output, _ = await asyncio.wait_for(process.communicate(), 60)
        self.processes.remove(process)
        return process.returncode, output.decode()

    async def _handle_api_request(self, request):
        self.request_methods.append(request.method)
        if self.is_unreachable:
            request.transport.abort()
        return await super()._handle_api_request(request)

    def _route_request(self, method, path, *arguments):
        response = super()._route_request(method, path, *arguments)
        if path[-2:] == ["applications", "@me"]:
            return response | self.application_overrides
        if path == ["gateway", "bot"]:
            response["session_start_limit"] |= self.login_limit_overrides
        return response
