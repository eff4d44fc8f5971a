"""The screens of a scene, the flow for effects that belong to no feature's flow."""

from bot.core.screens import build_screen_additions, gm_screen, public_screen
from bot.decisions.views import build_decision_panel, build_gm_button, build_gm_decision_panel
from bot.ui import SEPARATOR, Accent, PrivateScreen, PublicScreen, ScreenPart, format_events
from rules.flows import Scene
from rules.game import Game


@public_screen(Scene)
def _build_scene_screen(game: Game, scene: Scene) -> PublicScreen:
    buttons: ScreenPart = (
        [build_decision_panel(game, scene), build_gm_button(scene)]
        if scene.waiting
        else build_screen_additions(game, scene)
    )
    return PublicScreen(t"### {scene.title}", format_events(game, scene.recent, limit=15), SEPARATOR, buttons)


@gm_screen(Scene)
def _build_scene_gm_screen(game: Game, scene: Scene) -> PrivateScreen:
    return PrivateScreen(t"### {scene.title}", build_gm_decision_panel(game, scene), accent=Accent.SECRET)
