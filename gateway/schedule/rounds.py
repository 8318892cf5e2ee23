"""One round of everything that `serve` does without end, for the commands that do their work and exit."""

from contextlib import closing

from gateway.desk.counter import Caller
from gateway.desk.receipt import Receipt, confirm
from gateway.desk.running import run_script
from gateway.desk.sitting import sitting_of
from gateway.forums.posting import post_next
from gateway.intake.worker import handle_waiting
from gateway.office import Office
from gateway.post.sender import Sender
from gateway.press.running import run_next_job
from gateway.proof.keys import Context
from gateway.schedule.housekeeping import do_chores, free_dead_leases
from gateway.schedule.outages import keep_watch
from gateway.storage import campaigns, people
from parser.orders.script import script_of_text


def take_earlier_mail(office: Office) -> None:
    keep_watch(office)
    handle_waiting(office)


def order_at_console(office: Office, address: str, slug: str | None, text: str) -> tuple[Receipt, str]:
    """Run orders as a person, with no proof needed. Gives the confirmation's text too."""
    script = script_of_text(text, office.list_limits)
    take_earlier_mail(office)
    with sitting_of(office) as sitting:
        context = Context(campaigns.named(sitting.connection, slug).id if slug else None)
        caller = Caller(address, people.look_up(sitting.connection, address).person.address, "console", context)
        receipt = run_script(sitting, caller, script)
        return receipt, confirm(sitting, caller, receipt).body


def send_everything(office: Office) -> None:
    """Draw, send and post all that waits."""
    free_dead_leases(office)
    with closing(Sender(office)) as sender:
        sender.send_ready()
        while run_next_job(office):
            pass
        do_chores(office)
        sender.send_ready()
    while post_next(office):
        pass
