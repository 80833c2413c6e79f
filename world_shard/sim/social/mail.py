"""Delivers letters. Each is deleted by the commit that saves what it brought."""

from itertools import groupby

from shared.cells import Stack
from shared.letters import Letter, posted_key
from shared.protocol.ground import Reply
from shared.protocol.social import Mail
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.inventory import give_all
from world_shard.sim.ledger import changing
from world_shard.sim.player import Player
from world_shard.sim.social.alliances import take_ties
from world_shard.sim.world import World

ENQUIRY_TICKS = 10
SERVED_PER_TICK = 50
"""Players who take letters. The others' stay in the store, and are asked for again at once."""


def ask_for_mail(world: World, inbox: Inbox, outbox: Outbox) -> None:
    office = world.post_office
    if office.addressees is None and world.players and (office.is_due or world.tick % ENQUIRY_TICKS == 0):
        # Letters are taken only as an answer comes, so leaving these out means that none can be read twice.
        taking = {player for unsaved in (world.unsaved, world.in_flight) if unsaved for player, _ in unsaved.letters}
        outbox.enquiry = office.ask(player for player in world.players.values() if player.id not in taking)


def deliver_mail(world: World, inbox: Inbox, outbox: Outbox) -> None:
    world.post_office.postings = {}
    if (tidings := inbox.tidings) is None:
        return
    addressees, room = world.post_office.hear(tidings.postings), SERVED_PER_TICK
    for player_id, letters in tidings.letters.items():
        # In a later visit they may have taken these very letters, in another world.
        if (player := addressees[player_id]).final_place is None and player not in world.dying:
            take_ties(world, player, tidings.ties[player_id])
            if room:
                room -= _deliver(world, player, letters)
            else:
                world.post_office.is_due = True


def _deliver(world: World, player: Player, letters: tuple[Letter, ...]) -> bool:
    """Returns whether any was taken."""
    inventory, taken = player.inventory, []
    for letter in letters:
        if (filled := give_all(inventory, filter(None, [letter.stack]), world.rules)) is not None:
            inventory = filled
            taken.append(letter)
    if len(taken) < len(letters) and not player.has_mail_waiting:
        world.tell(player, Reply("reply.mail_waits"))
    player.has_mail_waiting = len(taken) < len(letters)
    if not taken:
        return False
    closed = {posted_key(letter.posting) for letter in taken if letter.subject == "closed" and letter.posting}
    with changing(world, player, Mail.NAME):
        player.inventory = inventory
        if closed:
            jobs = tuple(job for job in player.progress.jobs if job.key not in closed)
            player.progress = player.progress._replace(jobs=jobs)
    world.unsaved.letters += [(player.id, letter.id) for letter in taken]
    for (subject, about), alike in groupby(taken, lambda letter: (letter.subject, letter.about)):
        stacks: tuple[Stack, ...] = tuple(letter.stack for letter in alike if letter.stack)
        world.tell_once_stored(player, Mail(subject, about, stacks))
    return True
