"""The galaxy-wide rows of the model store."""

import itertools

from shared.letters import Letter, Posting, Tidings, Tie
from shared.names import name_key
from shared.store.mail import LETTERS_AT_ONCE


class ModelErrands:
    def __init__(self, players):
        self._players = players
        self.wishes, self.takers = set(), set()
        self.postings, self.posters = {}, {}
        self.marks = {}
        self.mail = {}
        """By player and id."""
        self._letter_ids, self._posting_ids = itertools.count(1), itertools.count(1)

    def ties_of(self, whom):
        states = {(True, True): "allied", (True, False): "asked", (False, True): "asking"}
        found = (
            Tie(other, row.name, states.get(((whom, other) in self.wishes, (other, whom) in self.wishes)))
            for other, row in (self._players.items() if self.wishes else ())
        )
        return tuple(sorted((tie for tie in found if tie.state), key=lambda tie: tie.name))

    def tidings(self, enquiry):
        letters = {}
        for (player, _), letter in sorted(self.mail.items(), key=lambda each: (bool(each[1].stack), each[1].id)):
            if player in enquiry.players:
                letters.setdefault(player, []).append(letter)
        return Tidings(
            {player: tuple(sorted(theirs[:LETTERS_AT_ONCE])) for player, theirs in letters.items()},
            {player: self.ties_of(player) for player in letters},
            {posting: self.postings[posting] for posting in enquiry.postings if posting in self.postings},
        )

    def send(self, player, subject, about, posting=None, stacks=()):
        for stack in (stacks or [None]) if player is not None else ():
            letter = Letter(next(self._letter_ids), subject, about, posting, stack)
            self.mail[player, letter.id] = letter

    def add_posting(self, poster, title, text, objectives, stacks):
        name, posting = "" if poster is None else self._players[poster].name, next(self._posting_ids)
        self.postings[posting] = Posting(posting, name, title, text, tuple(objectives), tuple(stacks))
        self.posters[posting] = poster
        return posting

    def close(self, posting, winner=None, goods=()):
        closed, poster = self.postings.pop(posting), self.posters.pop(posting)
        for _, player in sorted(each for each in self.takers if each[0] == posting):
            self.takers.remove((posting, player))
            if player != winner:
                self.send(player, "closed", closed.title, posting)
        self.send(winner or poster, "reward" if winner else "withdrawn", closed.title, posting, closed.rewards)
        if winner:
            self.send(poster, "fulfilled", closed.title, posting, goods)

    def run(self, player, kind, detail):
        posting, title, stacks = detail.get("posting"), detail.get("title"), detail.get("stacks", ())
        if kind in ("ask_ally", "end_ally"):
            self._change_alliance(player, kind == "ask_ally", **detail)
        elif kind == "post" and list(self.posters.values()).count(player) >= detail["most"]:
            self.send(player, "too_many_postings", title, None, stacks)
        elif kind == "post":
            self.send(
                player, "posted", title, self.add_posting(player, title, detail["text"], detail["objectives"], stacks)
            )
        elif kind == "mark":
            self.marks[detail["key"]] = min(self.marks.get(detail["key"], 0) + detail["by"], detail["most"])
        elif kind == "drop":
            self.takers.discard((posting, player))
        elif kind == "withdraw":
            if self.posters.get(posting) == player:
                self.close(posting)
        elif posting not in self.postings:
            self.send(player, "closed" if kind == "take" else "too_late", title, posting, stacks)
        elif kind == "take":
            self.takers.add((posting, player))
        else:
            self.close(posting, player, stacks)

    def _change_alliance(self, me, is_asking, name, key, most):
        them = next((n for n, row in self._players.items() if name_key(row.name) == key and n != me), None)
        if them is None:
            self.send(me, "nobody", name)
            return
        have_i, have_they = (me, them) in self.wishes, (them, me) in self.wishes
        to_me, to_them = "allied" if have_they else "ally_sent", None
        if not is_asking:
            self.wishes -= {(me, them), (them, me)}
            to_me, to_them = "ally_ended", (have_i or have_they) and "ally_ended"
        elif have_i:
            pass
        elif sum(wish[0] == me for wish in self.wishes) >= most:
            to_me = "too_many_allies"
        elif not have_they and not self._players[them].present:
            to_me = "offline"
        else:
            self.wishes.add((me, them))
            to_them = "allied" if have_they else "ally_asked"
        self.send(me, to_me, self._players[them].name)
        if to_them:
            self.send(them, to_them, self._players[me].name)
