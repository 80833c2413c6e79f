"""`starshard admin`: what the console does, from the command line."""

import typer

from cluster.commands.admin import players, policy, records, tokens

admin = typer.Typer(help="Look after players and the galaxy.", no_args_is_help=True)
for group in (players, policy, records):
    admin.add_typer(group.commands)
admin.add_typer(tokens.commands, name="token")
