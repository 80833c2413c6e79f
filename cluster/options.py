"""The flags that commands share, among them one for each setting."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from cluster.configuration import CONFIG_VARIABLE, flag_of, holds, load_settings, misspelt_variables
from shared.settings import Settings

Command = Callable[..., None]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
CaFile = Annotated[
    Path | None, typer.Option(help="PEM file of the certificates to trust, such as the server's certificate.pem.")
]


def choices_of(name: str) -> tuple[str, ...]:
    annotation = Settings.model_fields[name].annotation
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def default_of(name: str) -> str:
    """As a person would type it; empty if there is none, or if it depends on the machine."""
    field = Settings.model_fields[name]
    if field.default_factory is not None or field.default is None or field.default == ():
        return ""
    return str(field.default).lower() if isinstance(field.default, bool) else str(field.default)


def _keyword(name: str, annotation: object) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _flag(name: str) -> inspect.Parameter:
    # Flags arrive as text, so that all three sources meet the same checks and the same messages.
    text = Settings.model_fields[name].description or ""
    if choices := choices_of(name):
        text += f" One of {', '.join(choices)}."
    if default := default_of(name):
        text += f" Default: {default}."
    if holds(name, bool):
        switch = typer.Option(f"{flag_of(name)}/{flag_of(f'no_{name}')}", help=text)
        return _keyword(name, Annotated[bool | None, switch])
    return _keyword(name, Annotated[str | None, typer.Option(flag_of(name), help=text, metavar="VALUE")])


def with_settings(*field_names: str) -> Callable[[Command], Command]:
    """Turn `command(settings, ...)` into a typer command with `--config` and a flag for each named setting.

    With no names, every setting gets a flag. Those without one are still read from the environment and the file.
    """
    names = field_names or tuple(Settings.model_fields)
    config_option = typer.Option("--config", metavar="FILE", help=f"TOML file of settings. Also {CONFIG_VARIABLE}.")

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(*, config: Path | None = None, **arguments: Any) -> None:
            for variable, meant in misspelt_variables(os.environ).items():
                print(f"warning: {variable} is not a setting; did you mean {meant}?", file=sys.stderr)
            flags = {name: arguments.pop(name, None) for name in names}
            command(load_settings(flags, os.environ, config), **arguments)

        _, *own = inspect.signature(command, eval_str=True).parameters.values()
        parameters = [*own, _keyword("config", Annotated[Path | None, config_option]), *map(_flag, names)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
