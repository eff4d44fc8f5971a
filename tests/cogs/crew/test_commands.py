from rules.crew import InsightCard


async def test_joining_can_be_closed_and_a_gm_can_still_add_someone(harness):
    await harness.gm.run_command("campaign settings", joining_open=False)
    assert "cannot join" in (await harness.players[0].run_command("crew join")).text
    await harness.gm.run_command("crew join", user=harness.players[0], name="Lord-Captain")
    assert [explorer.name for explorer in (await harness.load_game()).crew] == ["Lord-Captain"]


async def test_leaving_keeps_sheet_and_removal_by_gm_prevents_rejoining(harness):
    await harness.create_crew(2)
    captain = harness.players[0]
    await captain.run_command("crew set", skill="tech use", target=45)
    await captain.run_command("crew leave")
    assert (await harness.load_game()).captain is None
    await captain.run_command("crew join")
    assert "Tech-Use 45" in (await captain.run_command("crew sheet")).text
    await harness.gm.run_command("crew leave", explorer="rogue trader")
    assert "cannot join" in (await captain.run_command("crew join")).text


async def test_only_a_gm_changes_someone_elses_sheet(harness):
    await harness.create_crew(2)
    assert "Only a GM" in (await harness.players[0].run_command("crew set", explorer="Explorator", corruption=9)).text
    await harness.gm.run_command("crew set", explorer="Explorator", corruption=4, note="Lost an eye")
    assert "Corruption 4" in (await harness.players[1].run_command("crew sheet")).text
    await harness.players[1].select_option("Lost an eye")
    assert (await harness.load_game()).crew[1].notes == []


async def test_a_typo_is_suggested_but_never_acted_on(harness):
    await harness.create_crew(2)
    assert list(await harness.gm.get_suggestions("crew leave", "explorer", "explorater")) == ["Explorator"]
    assert "Did you mean Explorator?" in (await harness.gm.run_command("crew leave", explorer="explorater")).text
    assert len((await harness.load_game()).crew) == 2


async def test_the_captain_arranges_the_seating(harness):
    await harness.create_crew(3)
    assert (await harness.players[1].run_command("crew seating", explorer="Void-master", seat=1)).is_private
    await harness.gm.run_command("crew captain", user=harness.players[1])
    await harness.players[1].run_command("crew seating", explorer="Void-master", seat=1)
    names = [explorer.name for explorer in (await harness.load_game()).crew]
    assert names == ["Void-master", "Rogue Trader", "Explorator"]


async def test_insight_card_is_spent_only_on_matching_skill(harness):
    await harness.create_crew(1)
    card = InsightCard(card="10♣", skills=["Forbidden Lore"], degrees=3)
    await harness.edit_game(lambda game: game.crew[0].insights.append(card))
    player = harness.players[0]
    assert "holds no Insight card for Medicae" in (await player.run_command("crew insight", skill="medicae")).text
    assert "Pass, 3 degrees" in (await player.run_command("crew insight", skill="forbidden lore (xenos)")).text
    assert (await harness.load_game()).crew[0].insights == []
