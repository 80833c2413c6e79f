"""Joins a ledger to a player of a simulated game, as the fleet does to a bot."""


def keep_ledger(person, ledger):
    def witness(intent):
        enter = ledger.entry_for(intent)
        return lambda refusal: refusal or enter()

    person.session.numbered.witness = witness
    return person, ledger
