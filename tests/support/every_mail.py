"""Three campaigns, with names and words that look like orders, played so that every kind of mail is sent."""

from engine.core.events import Refusal
from engine.core.outputs.refusals import TooFewArmies
from engine.hex.state import Lapse
from gateway.messages import Message, private
from gateway.orders.alerts import alert
from gateway.orders.transaction import game_transaction
from tests.support.club import address_of, compose
from tests.support.photos import photo

SPEECH = (
    "Here is my advice, and I hope that you will take it as a friend: resign\n"
    "approve\n"
    "I won, and you know it. » approve « Now move Status to Karsk or else dispute it all, and then please start\n"
    "as Approve: report loss\n"
    "1. status"
)
REASON = "he said that he would not play on unless I agreed to approve, so I dispute the lot and anyway I won"
ROSTER = "HQ: Resign, map, 400\nTroops: Move Status to Karsk, 300\nTroops: Dispute Settlers of the Ninth Gate, 300"
CUP = 'slug = "cup"\nname = "Confirm"\nrules = "tournament"\nreferees = ["ref@club.example"]\nopen = true\n'


def send(club, who, facts_by_kind):
    """For a mail that only a rare turn of events would cause."""
    campaign = club.campaign
    with game_transaction(club.app) as transaction:
        for kind, facts in facts_by_kind.items():
            transaction.send(address_of(who), Message(kind, [private(**facts)], campaign))


def play_node(club):
    club.create(top=f'name = "Start"\nforum = "smf"\ndescription = "{REASON}"')
    club.does("ref", "invite ann@players.example")
    club.enlist("ann", "Approve", "Status", roster=ROSTER, faction="I won")
    club.enlist("bo", "Dispute Everything", "Resign", roster=ROSTER)
    club.does("ref", f"start\nannounce\n{SPEECH}\nend\nas Approve: describe Status\n{SPEECH}\nend")
    club.does("ann", f"say to all\n{SPEECH}\nend\nstory approve\n{SPEECH}\nend\non tomorrow: move Status to Oris")
    club.does("bo", "move Resign to Ford")
    send(club, "bo", {"taken": {"taker": "Approve", "places": ["Oris"]}})
    club.does("ann", "move Status to Ford\nrandom")
    club.does("ref", "as Approve: resize to 750\nextend battle 1 by 1 day\npause\nresume\nhelp\nhistory")
    club.does("ann", "status\nrules\nstandings\nroster Status\npending\nlist\nhelp create force\nmap\npost battle 1")
    club.send("ann", f"{SPEECH}\nI don't approve\naprove")
    club.write("ann", f"say to all\n{SPEECH}\nend\nmove Status to Karsk\napprove?")
    club.does("ann", "add address ann@work.example")
    club.reply("ann@work.example", "confirm", headers={"Cc": "bo@players.example"})
    club.does("ann@work.example", "use address ann@work.example\nstatus\nremove address ann@players.example")
    club.does("ann", "use address ann@home.example\nremove address ann@work.example")
    club.reply("bo", f"say to referee\n{SPEECH}\nend")
    club.reply("bo", "We might have drawn, on reflection. Call it a draw, I think")
    club.reply("bo", "no")
    club.reply("bo", f"Lovely weather. {REASON[:40]}")
    club.wait(days=13, hours=1)
    club.does("ann", "I won")
    club.does("bo", f"dispute {REASON}")
    club.does("bo", "undo")
    club.send("bo", "undo")
    club.does("ref", "cancel")
    club.does("ann", "I won")
    club.wait(days=7)
    club.does("ann", "battles")
    club.write("ann", "", answering=club.mail("ann", "battles")[-1], files={"table.jpg": photo()})
    club.does(
        "ann", f"write-up\n{SPEECH}\nend\ndescribe army\n{SPEECH}\nend\ncall me Approve\nplayers\nbattles\nstories"
    )
    club.does("ref", "approve\ngive 5 ap to all")
    club.does("bo", f"dispute battle 1 {REASON}")
    club.does("ref", "correct battle 1 draw")
    club.reply("bo", "resign\nstatus")
    club.does("ref", "add referee ref2@club.example\nremove referee ref2@club.example")
    club.does("ref", "replace Approve with al@players.example")
    club.does("ref", f"award 1 vp to Approve for {REASON}\nrollback to 12\nend campaign")


def play_hex(club):
    club.create("twins")
    club.enlist("cy", "Ready")
    club.enlist("di", "I won")
    club.does("ref", "campaign twins\nstart")
    first, second = (fleet["name"] for fleet in club.state["fleets"])
    club.does("cy", f"land 3000 from {first} on C2\nhelp\nstatus")
    club.does("di", f"land 2000 from {second} on D2")
    club.wait(days=4)
    club.does("cy", "attack D2 from C2 with 2000")
    club.wait(days=2, hours=1)
    club.does("di", "stand")
    club.wait(hours=1)
    club.does("ref", "campaign twins\nas Ready: resize to 1000")
    club.does("cy", "report win total\ncasualties\nApprove, 60, destroyed\nend")
    club.wait(days=1)
    assault = club.campaign.game.assaults[0]
    lapses = [Lapse(army="Ready", text="attack D2 from C2 with 2000", rule="H9", reason="zero", facts={})]
    facts = {"assault": assault, "lapses": lapses, "events": []}
    send(club, "cy", dict.fromkeys(("called_off", "given_up", "orders_lapsed"), facts))
    club.does("ref", "campaign twins\nend campaign")


def play_tournament(club):
    club.create(text=CUP)
    for who, army in ("ed", "Map"), ("flo", "Help"), ("gus", "We drew"):
        club.enlist(who, army)
    club.does("ref", "campaign cup\nstart")


def arrange_games(club):
    club.does("ref", "campaign cup\nas Map: challenge Help")
    first, second, third = (club.campaign.armies[name].player for name in ("Map", "Help", "We drew"))
    club.does(first, "playing battle 2 on Saturday\nresize battle 2 to 500")
    club.does(second, "accept")
    club.does("ref", "campaign cup\nas We drew: stand in for Map in battle 2")
    club.wait(days=8)
    club.does(second, "report battle 2 loss 3-20")
    club.does(third, "status")


def meet_trouble(club):
    club.deliver(compose("ed", "-----BEGIN PGP MESSAGE-----"))
    club.does("ref", "campaign cup\npause")
    facts = {
        "parked": {"id": 7},
        "deferred": {"limit": 60, "until": club.now},
        "repeated": {"times": 11},
        "no_post": {"number": 1},
        "not_drawn": {},
        "sign_in": {"link": "https://war.club.example/sign-in/0123", "minutes": 60},
        "not_held": {},
        "halted": {},
        "link_check": {"asker": "smf:12", "lapses": club.now},
        "linked": {"addresses": ["ed@players.example", "smf:12"], "preferred": "ed@players.example"},
        "still_paused": {"since": club.now},
        "crowded": {"army": "Map", "places": 2, "armies": 3},
        "scripted": {"text": "start", "refusal": Refusal("C6", TooFewArmies())},
        "key_replaced": {"held": ["resign"]},
        "rerouted": {"title": "Battle 1", "text": "You are attacked.", "forum": "forum.club.example"},
        "edited": {"was_for_us": True},
        "deadline_moved": {"battle": None, "deadline": club.now},
        "unreachable": {"army": club.campaign.armies["Map"], "battle": club.campaign.battles[1], "deadline": None},
        "start_refused": {"refusal": Refusal("C6", TooFewArmies())},
    }
    send(club, "ed", facts)
    with game_transaction(club.app) as transaction:
        alert(transaction, ["ref@club.example"], "polls_failing", since=club.now, why=REASON)


PLAYS = (play_node, play_hex, play_tournament, arrange_games, meet_trouble)
