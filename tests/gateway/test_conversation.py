"""Questions, and words for people. What the interpreter makes of many voices is in `test_replies.py`."""

import pytest

from tests.support.club import compose
from tests.support.publishing import open_war


@pytest.fixture
def war(club):
    open_war(club).mail()
    return club


@pytest.fixture
def hexes(club):
    club.create("twins")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")
    return club


def status(club):
    return club.state["battles"][0]["status"] if club.state["battles"] else "settled"


def pairing(club, who="ann"):
    return club.mail(who, "attle 1")[0]


def test_c40_a_clear_sentence_runs_and_a_bare_yes_approves_the_report_that_it_answers(war):
    war.write("ann", "Lovely evening. Pale Court won, I'm afraid.", answering=pairing(war))
    assert war.events("battle_settled")[0]["winner"] == "Pale Court"


def test_c40_a_bare_yes_approves_only_in_reply_to_the_report(war):
    war.does("ann", "I won")
    report = war.mail("bo")[-1]
    status_mail = war.write("bo", "status", answering=report)
    assert "Did you mean" in war.write("bo", "yes", answering=status_mail) and status(war) == "reported"
    war.write("bo", "Yep", answering=report)
    assert status(war) == "settled"


@pytest.mark.parametrize("answer", ["yes", "Yes please!", "👍", "confirm", "go ahead", "Yes, I won", "1", "I accept"])
def test_c40_yes_runs_a_question_once(war, answer):
    question = war.reply("ann", "I think I won")
    assert "that you won your battle at Ford" in question and status(war) == "open"
    war.write("ann", answer, answering=question)
    assert status(war) == "reported"
    war.write("ann", "yes", answering=question)
    assert len(war.events("reported")) == 1


@pytest.mark.parametrize("answer", ["no", "Nope, sorry", "undo", "never mind", "don't", "I decline"])
def test_c40_no_drops_a_question(war, answer):
    question = war.reply("ann", "I think I won")
    assert "dropped" in war.write("ann", answer, answering=question)
    war.write("ann", "yes", answering=question)
    assert status(war) == "open"


def test_c40_an_unclear_answer_leaves_the_question_standing(war):
    again = war.write("ann", "yes if Bo agrees", answering=war.reply("ann", "I think I won"))
    assert "Did you mean" in again and status(war) == "open"
    war.write("ann", "yes", answering=again)
    assert status(war) == "reported"


def test_c40_a_newer_question_replaces_an_older_one(war):
    first = war.reply("ann", "I think I lost")
    war.write("ann", "I think we drew", answering=pairing(war))
    war.write("ann", "yes", answering=first)
    assert status(war) == "open"


def test_c40_a_question_lapses_with_its_battle_and_with_no_mail(war):
    question = war.reply("ann", "I think I lost")
    war.does("bo", "I lost")
    war.write("ann", "yes", answering=question)
    assert [event["winner"] for event in war.events("battle_settled")] == ["Rust Host"]
    war.write("ann", "I might resign, yes, I quit", answering=question)
    war.wait(days=4)
    assert not any("lapsed" in mail.subject.lower() for mail in war.mail("ann"))


def test_c40_a_question_lapses_with_its_step(hexes):
    question = hexes.reply("ann", "I think I'm done")
    hexes.does("ann", "ready")
    hexes.does("bo", "ready")
    turn = hexes.state["turn"]
    hexes.write("ann", "yes", answering=question)
    hexes.does("bo", "ready")
    assert hexes.state["turn"] == turn == 2


def test_c40_the_question_is_the_confirmation_of_a_drastic_order(war):
    war.write("ann", "yes", answering=war.reply("ann", "Sorry all, I have to drop out"))
    assert war.army("Rust Host")["retired"]


def test_c40_a_name_that_fits_two_people_is_asked_about_and_a_number_picks(war):
    for who, name in (("ann", "Sam Reed"), ("bo", "Sam Hale")):
        war.reply(who, "status", headers={"From": f"{name} <{who}@players.example>"})
    before = war.army("Pale Court")["ap"]
    question = war.reply("ref", "Give Sam 5 AP")
    assert "1. Give 5 AP to Rust Host" in question and "2. Give 5 AP to Pale Court" in question
    war.write("ref", "the second one", answering=question)
    assert war.army("Pale Court")["ap"] == before + 5


def test_c40_a_name_is_learnt_only_from_a_proven_mail_and_an_armys_name_beats_it(war):
    war.write("ann", "status", headers={"From": "Forger <ann@players.example>"})
    war.reply("bo", "status", headers={"From": "Rust Host <bo@players.example>"})
    before = [army["ap"] for army in war.state["armies"]]
    war.reply("ref", "Give Forger 5 AP")
    war.write("ref", "Rust Host gets 2 AP", answering=war.mail("ref")[0])
    assert [army["ap"] - ap for army, ap in zip(war.state["armies"], before, strict=True)] == [2, 0]


def test_c40_yes_takes_a_did_you_mean(club):
    club.create()
    club.enlist("ann", "Rust Host", "Spear")
    refusal = club.reply("ann", "describe Spaer\nThe first to march.\nend")
    assert "Did you mean" in refusal
    club.write("ann", "yes", answering=refusal)
    assert "The first to march." in club.does("ann", "roster Spear")


@pytest.mark.parametrize("text", ["I lost. Sorry, wrong thread", "I lost\nplease ignore", "I lost\nscrap that\nAnn"])
def test_c40_an_order_that_is_taken_back_does_not_run(war, text):
    assert "taken that back" in war.reply("ann", text)
    assert status(war) == "open"


def test_c40_sentences_run_all_together_or_not_at_all(hexes):
    hexes.reply("ann", "Land 99,000 on C2, and I'm done")
    assert not hexes.campaign.sealed and not hexes.campaign.game.ready


def test_c40_the_console_takes_exact_orders_only(war):
    receipt, _ = war.send("ann", "Pale Court won")
    assert not receipt.lines and status(war) == "open"


def test_c40_an_unproven_sentence_is_shown_as_understood_and_held(war):
    challenge = war.write("ann", "Pale Court won")
    assert "that you lost your battle" in challenge and status(war) == "open"
    war.write("ann", "Yes, that was me", answering=challenge)
    assert status(war) == "settled"


def test_c40_an_out_of_office_is_not_away_however_often_it_answers(war):
    text = "Thank you for your message.\nI am away until 14 January.\nFor anything urgent, please call reception."
    for _ in range(3):
        war.reply("ann", text)
    assert war.campaign.armies["Rust Host"].away_until is None


def test_c40_thanks_get_no_mail(war):
    assert war.reply("ann", "Thanks!") is None


@pytest.mark.parametrize("name", ["ARMY", "YOUR ARMY", "Red Tide playing FACTION"])
def test_c40_a_placeholder_is_not_a_name(club, name):
    assert "only shows where a name goes" in club.create().is_refused("ann", f"join ford as {name}")


def test_c41_words_reach_the_referee_and_the_answer_comes_back(war):
    assert "has gone to the referee" in war.reply("ann", "Ref, may we use the big table?")
    passed = war.mail("ref")[-1]
    assert "may we use the big table?" in passed and "ann@" not in passed.text
    war.write("ref", "Of course you may.", answering=passed)
    assert "Of course you may." in war.mail("ann")[-1] and "ref@" not in war.mail("ann")[-1].text


def test_c41_one_of_several_referees_is_not_called_the_referee(war):
    war.does("ref", "add referee sam@club.example")
    assert "has gone to the referees." in war.reply("ann", "Ref, may we use the big table?")
    war.write("ref", "Of course you may.", answering=war.mail("ref")[-1])
    assert "a referee" in war.mail("ann")[-1].text.lower()


def test_c41_a_reply_to_a_rivals_message_goes_back(war):
    war.does("ann", "say to Pale Court: A truce?")
    war.reply("bo", "Never, you rascal")
    assert "Never, you rascal" in war.mail("ann")[-1]


def test_c41_other_words_wait_for_the_daily_mail_without_orders_quotes_or_keys(war):
    key = pairing(war).message["Reply-To"].addresses[0].username.partition("+")[2]
    assert "daily message" in war.reply("ann", f"I won\n\nThe hall roof leaks over table three {key}")
    war.reply("bo", "My dice bag went missing")
    assert not any("roof" in mail for mail in war.mail("ref"))
    war.wait(days=1)
    (daily,) = [mail for mail in war.mail("ref") if "roof leaks" in mail]
    assert "dice bag" in daily and not any(words in daily for words in ("I won", key, "Meeting at Dawn"))


def test_c41_remarks_go_with_the_todo_mail_and_only_once(war):
    war.reply("bo", "My dice bag went missing")
    war.does("ann", "I won")
    war.does("bo", "dispute")
    war.wait(days=3)
    assert len([mail for mail in war.mail("ref") if "dice bag" in mail]) == 1


def test_c41_words_that_could_reveal_sealed_orders_wait_for_a_yes(hexes):
    question = hexes.reply("ann", "Ref, would it be legal to land everything on C2?")
    hexes.wait(days=1)
    assert "give away your orders" in question and not any("be legal" in mail for mail in hexes.mail("ref"))
    hexes.write("ann", "yes", answering=question)
    assert "be legal" in hexes.mail("ref")[-1] and not hexes.campaign.sealed


def test_c41_talk_of_dates_is_offered_to_the_opponent(war):
    question = war.write("ann", "Are you free on Thursday evening?", answering=pairing(war))
    assert "Pale Court" in question and not any("Thursday evening" in mail for mail in war.mail("bo"))
    war.write("ann", "yes", answering=question)
    assert "Thursday evening" in war.mail("bo")[-1]


def test_c41_a_loop_between_two_responders_ends(make_club):
    club = open_war(make_club("[limits]\npassed_messages_per_day = 3"))
    club.reply("ann", "say to referee: hello")
    for _ in range(10):
        for who in "ref", "ann":
            last = [mail for mail in club.mail(who) if "writes:" in mail or "answers:" in mail][-1:]
            club.deliver(compose(who, "Your mail matters to us.", answering=last[0])) if last else None
    assert [
        sum("matters to us" in mail and "answers:" in mail for mail in club.mail(who)) for who in ("ref", "ann")
    ] == [2, 3]


def test_c41_what_only_a_referee_can_do_is_offered_to_them(war):
    war.write("ann", "yes", answering=war.reply("ann", "extend by 7 days"))
    assert "extend by 7 days" in war.mail("ref")[-1]


def test_c41_an_undo_that_comes_too_late_is_offered_to_the_referee(war):
    war.does("ann", "I won")
    war.does("bo", "approve")
    war.write("ann", "yes", answering=war.reply("ann", "undo"))
    assert "take back my last order" in war.mail("ref")[-1]


def test_c41_a_stranger_is_told_how_to_join_and_cannot_reach_the_referee(war):
    assert "What is your army called" in war.write("zed", "Hello, how do I join?")
    assert war.write("zed", "Join us for the sale of the century, all ink half price") is None
    war.is_refused("zed", "say to referee: buy ink")


@pytest.mark.parametrize(
    "below",
    [
        "Annie",
        "Cheers,\nBig Al",
        "\nA. Reed\nSenior Buyer, Ford Motors\n01632 960123",
        "Thanks\nAnn\nWinner, Northern Open 2019\nVictory or death!",
        "Regards\nAnn\nIf you have received this message by mistake, do not act on it, and please delete it.",
    ],
)
@pytest.mark.parametrize("order", ["I lost", "Pale Court won"])
def test_c40_a_greeting_and_a_signature_cast_no_doubt(war, order, below):
    war.reply("ann", f"Hi Sam,\n\n{order}\n{below}")
    assert status(war) == "settled"


def test_c40_an_order_is_not_lost_behind_a_courtesy(club):
    club.create()
    club.enlist("ann", "Rust Host", "Spear")
    club.enlist("bo", "Pale Court", "Veil")
    club.does("ref", "start")
    assert "Did you mean" in club.reply("ann", "move Spear to Ford, sorry I mean Road to Ruin")
    assert club.state["forces"][0]["node"] == "Karsk"


def test_c45_a_settled_result_can_be_disputed_in_plain_words(war):
    war.does("ann", "I won")
    war.does("ref", "approve")
    war.reply("bo", "That result is wrong, I won that game")
    assert any("I won that game" in mail for mail in war.mail("ref"))


def test_c40_a_stand_in_reports_for_the_side_that_they_play_for(war):
    war.enlist("cy", "Moss Wardens")
    war.does("cy", "stand in for Rust Host")
    war.does("ann", "accept")
    war.does("bo", "accept")
    war.reply("cy", "We played last night and I beat Pale Court 45-30")
    (reported,) = war.events("reported")
    assert reported["winner"] == "Rust Host" and sorted(reported["score"]) == [30, 45]


@pytest.mark.parametrize("words", ["I accept", "Yes please"])
def test_c40_whoever_accepts_an_invitation_is_asked_for_their_army(club, words):
    club.create().does("ref", "invite di@players.example")
    assert "What is your army called" in club.reply("di", words)


@pytest.mark.parametrize(
    "story",
    [
        "Turn 2: Bo charged the mill and lost half his guard. I held the bridge, but only just.",
        "My scouts were wiped out early on, and his champion beat my captain in a duel. Then the rain came.",
        "We met at dawn. His Abbess lost half her squad. If the game had gone on, it might have been different.",
        "It started badly. I lost my cannon to a lucky shot and he took the hill. By dusk we had pushed him back.",
    ],
)
def test_c40_a_story_of_the_game_does_not_outweigh_its_result(war, story):
    war.reply("ann", f"report win\n\n{story}")
    assert war.events("reported")[0]["winner"] == "Rust Host"


@pytest.mark.parametrize("names", ["Rust Host, Rustkin", "Sign me up as Rust Host, playing Rustkin"])
def test_c40_an_invitee_who_gives_no_names_is_asked_for_them(club, names):
    club.create().does("ref", "invite ann@players.example")
    asked = club.reply("ann", "sign me up")
    assert "What is your army called" in asked and "daily message" not in asked
    if "Did you mean" in club.reply("ann", names):
        club.reply("ann", "yes")
    assert club.army("Rust Host")["faction"] == "Rustkin"


def test_c40_a_player_of_one_campaign_joins_another_by_its_name(hexes):
    name = hexes.create().campaign.setup.name
    hexes.write("ann", "yes", answering=hexes.write("ann", f"I'd like to join {name} as Ash Band, playing Raiders."))
    assert "Ash Band" in hexes.campaign.armies


def test_c40_what_a_sentence_did_is_told_in_the_games_words(war):
    done = war.write("ann", "yes", answering=war.reply("ann", "I think I won"))
    undone = war.write("ann", "undo", answering=done)
    for answer in done, undone:
        assert "You reported battle 1 as your win" in answer
        assert "«report battle" not in answer and "«yes»" not in answer


def test_only_talk_that_is_more_than_a_greeting_or_a_name_is_listed(war):
    answer = war.reply("ann", "Hi Sam,\nI won\nThe hall was freezing\nCheers\nAnn")
    assert "«The hall was freezing»" in answer and not any(f"«{word}" in answer for word in ("Hi", "Cheers", "Ann"))


def test_c40_a_stranger_joins_with_a_sentence(club):
    name = club.create().campaign.setup.name
    held = club.write("zed", f"I'd like to join {name} as Ash Band, playing Raiders.")
    club.write("zed", "Yes, that was me.", answering=held)
    assert "Ash Band" in club.campaign.armies


def test_c40_a_sentence_that_is_sent_a_second_time_is_not_taken_for_our_own_words(war):
    for times in 1, 2:
        war.does("ann", "I won")
        war.reply("bo", "That's not right, we ran out of time on turn 4")
        assert len(war.events("disputed")) == times
        war.does("ref", "cancel")


@pytest.mark.parametrize(("typed", "name"), [("Sons & Co.", "Sons & Co."), ("U.N.I.T.", "U.N.I.T."), ("Ash.", "Ash")])
def test_a_name_at_the_end_of_a_sentence_keeps_a_full_stop_that_is_its_own(war, typed, name):
    war.reply("ann", f"Could you rename my army to {typed}")
    assert war.army(name)["name"] == name
