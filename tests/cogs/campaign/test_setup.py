"""The messages that entering a group's records sends to the channel."""

CHARACTER_NAMES = ["Isolde", "Thule", "Kade", "Vex", "Orla"]


async def test_five_character_setup_posts_one_summary(harness):
    gm = harness.gm
    await gm.run_command("campaign status")
    initial_message_count = len(harness.bystander.visible_messages)
    for person, name in zip([*harness.players[:4], harness.bystander], CHARACTER_NAMES, strict=True):
        await gm.run_command("crew join", user=person, name=name)
        await gm.run_command("crew set", explorer=name, skill="Awareness", target=40, wounds_max=12)
        assert "Chainsword" in (await gm.run_command("treasure add", name="Chainsword", to=name)).text
    await gm.submit_modal(await gm.run_command("treasure add"), name="Lasgun")
    await gm.run_command("campaign adjust")
    await gm.submit_modal(await gm.press_button("Name and condition"), name="Ardent")
    await gm.run_command("shipyard adjust")
    await gm.run_command("colony add", name="Landfall", size=3)
    await gm.run_command("colony add", name="Zqsecret", rival="Krin")
    await gm.run_command("colony add", name="Newhaven")
    await gm.run_command("crew set", explorer="Orla", name="Orlanda")
    [summary] = harness.bystander.visible_messages[initial_message_count:]
    for expected_text in ("Explorers Isolde, Thule, Kade, Vex, Orlanda", "Items 6", "Landfall", "Newhaven"):
        assert expected_text in summary.text
    assert "Zqsecret" not in summary.text


async def test_own_join_is_announced(harness):
    await harness.gm.run_command("campaign status")
    [message] = (await harness.players[0].run_command("crew join", name="Isolde")).public_messages
    assert "Isolde comes aboard" in message.text
