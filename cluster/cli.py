"""The `starshard` command: its subcommands, and how their errors reach the terminal."""

import gc
import sys
from typing import NoReturn

import typer

from cluster.commands.admin import admin
from cluster.commands.backup import backup, restore
from cluster.commands.bench import bench
from cluster.commands.bots import bots
from cluster.commands.chaos import chaos
from cluster.commands.check import check
from cluster.commands.content import content
from cluster.commands.deploying import migrate, node, prepare
from cluster.commands.history import history, rollback
from cluster.commands.map import map_body
from cluster.commands.missions import missions
from cluster.commands.pack_example import example
from cluster.commands.packs import packs
from cluster.commands.placement import drain, move
from cluster.commands.plugins import plugins
from cluster.commands.profile import profile
from cluster.commands.reports import reports
from cluster.commands.roles import director, gateway
from cluster.commands.status import status
from cluster.commands.tunnel import tunnel
from cluster.commands.up import up
from cluster.configuration import BadSettingError
from shared.errors import StarshardError
from shared.garbage import collect_rarely

app = typer.Typer(
    help="A block-based space game whose galaxy runs as a cluster.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they can print local variables, secrets among them
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
app.command()(up)
app.command()(status)
for command in (profile, move, drain, backup, restore, history, rollback, bots, bench, chaos, gateway, director):
    app.command()(command)
for command in (tunnel, check, node, migrate, prepare):
    app.command()(command)
app.add_typer(admin, name="admin")
app.add_typer(content, name="content")
packs.command()(example)
app.add_typer(packs, name="packs")
app.add_typer(plugins, name="plugins")
app.command("map")(map_body)
app.add_typer(missions, name="missions")
app.add_typer(reports, name="reports")


def _fail(message: str, code: int) -> NoReturn:
    print("error:", *message.split(), file=sys.stderr)
    sys.exit(code)


def main() -> None:
    collect_rarely()
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="starshard", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except BadSettingError as error:
        _fail(str(error), 2)
    except StarshardError as error:
        _fail(str(error), 1)
    except typer.Abort:
        _fail("cancelled", 1)
    finally:
        gc.freeze()  # or Python would walk every object before it exits
