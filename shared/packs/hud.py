"""Compiles a HUD script to commands whose fields are programs."""

import re
from collections.abc import Container
from typing import NamedTuple

from shared.packs.expressions import Program, compile_expression
from shared.packs.findings import Findings, quoted
from shared.packs.lines import entries_of, split_fields

MAX_COMMANDS, MAX_FIELDS = 2_000, 200
_XYZ = "x", "y", "z"
VARIABLES = frozenset(
    """center_x center_y width height time test_mode color yaw pitch roll plyr_yaw plyr_pitch altitude sea_alt speed
    throttle stick_x stick_y hp max_hp hp_rto fuel low_fuel have_radar radar_rot reloading reload_time wpn_heat
    is_heat_wpn sight_type lock dsp_mt_dist mt_dist vtol_stat free_look gunner_mode cam_mode cam_zoom auto_pilot
    hovering have_flare can_flare inventory is_uav uav_fs""".split()  # noqa: SIM905
) | {f"{name}_{axis}" for name in ("pos", "motion") for axis in _XYZ}
ARGUMENTS = frozenset(
    """name wpn_name wpn_ammo wpn_rm_ammo key_gui mc_ver mod_ver mod_name altitude hp max_hp inventory mc_thor mc_tmin
    mc_tsec hp_per throttle reload_per reload_sec roll mortar_dist cam_zoom uav_dist tvm_diff yaw plyr_yaw pitch
    plyr_pitch date""".split()  # noqa: SIM905
) | {f"{name}_{axis}" for name in ("pos", "motion", "tvm_pos") for axis in _XYZ}
"""What a string may show."""

_COUNTS: dict[str, Container[int]] = {
    "color": (1, 4),
    "drawrect": (4,),
    "drawline": range(4, MAX_FIELDS + 1, 2),
    "drawlinestipple": range(6, MAX_FIELDS + 1, 2),
    "drawtexture": (9, 10),
    "drawcamerarot": (2,),
    **dict.fromkeys(("drawstring", "drawcenteredstring"), range(3, 20)),
    **dict.fromkeys(("drawentityradar", "drawenemyradar"), (5,)),
    **dict.fromkeys((f"drawgraduation{name}" for name in ("yaw", "pitch1", "pitch2", "pitch3")), (4,)),
}
"""Of the fields of each command that draws."""
_BLANK = re.compile(r"%(?:[1-9]\$|<)?[-#+ 0(]{0,6}(?:[1-9][0-9]?)?(?:\.[0-9]{1,2})?(?:[tT][a-zA-Z]|[sSdxXfeEgGbB%n])")
"""Of Java's formats, with widths of two digits at most."""


class Command(NamedTuple):
    name: str
    numbers: tuple[Program, ...] = ()
    text: str = ""
    """A script to call, a texture, or a format."""
    arguments: tuple[str, ...] = ()


def compile_hud(data: bytes, findings: Findings) -> list[Command] | None:
    """None unless its `If` and `EndIf` pair up."""
    commands, opened = list[Command](), None
    for line, name, text in entries_of(data, findings):
        if len(commands) == MAX_COMMANDS:
            findings.report(None, f"it has more than {MAX_COMMANDS:,} commands, so the script is left out")
            return None
        if name == "endif" or (name == "if" and text):
            if (opened is None) == (name == "endif"):
                cause = "EndIf has no If" if opened is None else f"the If of line {opened} is still open"
                findings.report(line, f"{cause}, so the script is left out")
                return None
            opened = line if name == "if" else None
        if name in ("endif", "exit"):
            commands.append(Command(name))
        elif text and name not in (*_COUNTS, "if", "call"):
            findings.unknown_keys[name] += 1
        elif text:
            try:
                commands.append(_command(name, text))
            except ValueError as error:
                findings.report(line, f"{name}: {error}")
                commands += [Command(name, ([0.0],))] if name == "if" else []  # so that its body is skipped too
    if opened is not None:
        findings.report(opened, "If has no EndIf, so the script is left out")
    return commands if opened is None else None


def _command(name: str, text: str) -> Command:
    if name == "call":
        return Command(name, text=text.lower())
    fields = [text] if name == "if" else split_fields(text)
    if name != "if" and len(fields) not in _COUNTS[name]:
        raise ValueError(f"it cannot have {len(fields)} fields")
    if name == "drawtexture":
        return Command(name, _programs(fields[1:]), fields[0].lower())
    if not name.endswith("string"):
        return Command(name, _programs(fields))
    form, arguments = fields[2].removeprefix('"').removesuffix('"'), tuple(map(str.lower, fields[3:]))
    if "%" in _BLANK.sub("", form):
        raise ValueError(f"{quoted(form)} is no format that can be shown")
    if unknown := next((argument for argument in arguments if argument not in ARGUMENTS), None):
        raise ValueError(f"{quoted(unknown)} is nothing that a string can show")
    return Command(name, _programs(fields[:2]), form, arguments)


def _programs(fields: list[str]) -> tuple[Program, ...]:
    programs = tuple(map(compile_expression, fields))
    for step in (step for program in programs for step in program if isinstance(step, str) and step.startswith("$")):
        if step[1:] not in VARIABLES:
            raise ValueError(f"there is no variable {quoted(step[1:])}")
    return programs
