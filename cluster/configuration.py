"""Builds `Settings` from flags, `STARSHARD_*` variables and a TOML file, and turns them back into variables."""

import difflib
import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, get_args, get_origin

from pydantic import SecretStr, ValidationError
from pydantic_core import ErrorDetails

from shared.errors import StarshardError
from shared.settings import Settings

PREFIX = "STARSHARD_"
CONFIG_VARIABLE = f"{PREFIX}CONFIG"


class BadSettingError(StarshardError):
    """The command was asked for wrongly, as opposed to having failed."""


class _Given(NamedTuple):
    value: object
    origin: str


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def variable_of(name: str) -> str:
    return PREFIX + name.upper()


def holds(name: str, kind: type) -> bool:
    """Whether the setting is of this type, is optionally of it, or is a collection such as `tuple[...]` of it."""
    annotation = Settings.model_fields[name].annotation
    return kind in (annotation, get_origin(annotation), *get_args(annotation))


def _nearest(name: str, cutoff: float) -> str | None:
    return next(iter(difflib.get_close_matches(name.lower().replace("-", "_"), Settings.model_fields, 1, cutoff)), None)


def _from_file(path: Path) -> dict[str, _Given]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BadSettingError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadSettingError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise BadSettingError(f"{path} is not valid TOML: {error}") from None
    for name, value in table.items():
        if isinstance(value, dict):
            raise BadSettingError(f"{path} has a section [{name}]; settings go at the top level, with no section")
        if name not in Settings.model_fields:
            hint = f"; did you mean {near}?" if (near := _nearest(name, cutoff=0.6)) else ""
            raise BadSettingError(f"unknown setting {name!r} in {path}{hint}")
        if isinstance(value, bool) and not holds(name, bool):  # pydantic would read `true` as the number 1
            raise BadSettingError(f"bad {name} from {path}: it is not a switch, so it cannot be true or false")
        if isinstance(value, str) and value and holds(name, Path) and not value.startswith("~"):
            table[name] = path.parent / value
    return {name: _Given(value, str(path)) for name, value in table.items()}


def _parsed(name: str, given: _Given) -> object:
    value = given.value
    if isinstance(value, str) and holds(name, tuple):
        if not value.lstrip().startswith("["):
            return [item.strip() for item in value.split(",") if item.strip()]
        try:
            return json.loads(value)
        except ValueError:
            raise BadSettingError(f"bad {name} from {given.origin}: separate the items by commas") from None
    if isinstance(value, str) and holds(name, Path):
        if not value:  # most likely an unset shell variable, and it would mean the working directory
            raise BadSettingError(f"bad {name} from {given.origin}: it is empty")
        return Path(value).expanduser()
    return value


def _describe(problem: ErrorDetails, given: Mapping[str, _Given]) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        return message
    name = str(problem["loc"][0])
    shown = "" if holds(name, SecretStr) else f" {problem['input']!r}"
    return f"bad {name}{shown} from {given[name].origin}: {message[0].lower()}{message[1:]}"


def load_settings(flags: Mapping[str, object], environment: Mapping[str, str], config: Path | None = None) -> Settings:
    """A flag beats a variable, which beats the file. A flag that is None and a variable that is empty are unset."""
    if config is None and environment.get(CONFIG_VARIABLE):
        config = Path(environment[CONFIG_VARIABLE])
    given = _from_file(config) if config else {}
    for name in Settings.model_fields:
        if flags.get(name) is not None:
            given[name] = _Given(flags[name], flag_of(name))
        elif environment.get(variable_of(name)):
            given[name] = _Given(environment[variable_of(name)], variable_of(name))
    try:
        return Settings.model_validate({name: _parsed(name, entry) for name, entry in given.items()})
    except ValidationError as error:
        raise BadSettingError("; ".join(_describe(problem, given) for problem in error.errors())) from None


def misspelt_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Variables that nearly name a setting, each with the right name.

    Other unknown ones pass in silence: Kubernetes sets many for any service that is called `starshard`.
    """
    unknown = environment.keys() - map(variable_of, Settings.model_fields) - {CONFIG_VARIABLE}
    return {
        variable: variable_of(near)
        for variable in sorted(unknown)
        if variable.startswith(PREFIX) and (near := _nearest(variable.removeprefix(PREFIX), cutoff=0.85))
    }


def _as_text(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    if isinstance(value, tuple):
        return json.dumps([_as_text(item) for item in value])
    return str(value.absolute() if isinstance(value, Path) else value)


def as_environment(settings: Settings) -> dict[str, str]:
    """Variables from which another process, whatever its working directory and HOME, loads these same settings.

    Other defaults are left out: a stored galaxy refuses a given `systems` that differs from its own, not a default.
    """
    names = settings.model_fields_set | {"data", "cache_dir"}
    return {variable_of(name): _as_text(value) for name, value in settings if name in names and value is not None}
