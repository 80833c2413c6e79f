"""Reports as files: writing and reading them, merging those of fleets that ran together, and comparing runs."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from loadtest.fleet.figures import Figures, total
from loadtest.fleet.plan import RunSettings
from loadtest.fleet.report import Report, make_report
from shared.errors import StarshardError

MAX_REPORT_BYTES = 16 << 20
_LEAST_OVERLAP = 0.8


class _Saved(msgspec.Struct):
    settings: RunSettings
    figures: Figures
    limits_broken: list[str] = []
    unlike: list[str] = []


def write_json(path: Path, content: object | None) -> None:
    """None empties the file: a bad path then shows at once, and an earlier run's report cannot pass for this one's."""
    try:
        path.write_text("" if content is None else json.dumps(content, indent=2) + "\n")
    except OSError as error:
        raise StarshardError(f"cannot write the report to {path}: {error.strerror}") from None


def read_report(path: Path) -> Report:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_REPORT_BYTES + 1)
        if not 0 < len(data) <= MAX_REPORT_BYTES:
            raise ValueError("it is too large" if data else "it is empty, as it is until its run has ended")
        saved = msgspec.convert(json.loads(data), _Saved, str_keys=True)
        return replace(
            make_report(saved.settings, saved.figures), limits_broken=saved.limits_broken, unlike=saved.unlike
        )
    except OSError as error:
        raise StarshardError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, ArithmeticError, RecursionError, msgspec.ValidationError) as error:
        raise StarshardError(f"{path} is not a report of `starshard bots`: {error}") from None


def unlike_settings(reports: Sequence[Report], apart_from: Collection[str] = ()) -> list[str]:
    settings = [{**asdict(report.settings), "worlds": ",".join(report.worlds)} for report in reports]
    return [
        f"{key}: {' / '.join(str(each[key]) for each in settings)}"
        for key in settings[0]
        if key not in ("seed", "prefix", *apart_from) and any(each[key] != settings[0][key] for each in settings)
    ]


def merge(reports: Sequence[Report]) -> Report:
    """As one fleet: counts and rates are added, and percentiles are taken over all samples."""
    figures, all_settings = total(report.figures for report in reports), [report.settings for report in reports]
    starts = [span.started_at for span in figures.spans]
    if len(set(starts)) < len(starts):
        raise StarshardError("one run is in these reports twice")
    unlike = unlike_settings(reports, apart_from=("count", "processes", "gateways"))
    if starts:
        shared_s = min(span.started_at + span.seconds for span in figures.spans) - max(starts)
        if shared_s < _LEAST_OVERLAP * max(span.seconds for span in figures.spans):
            unlike.append(f"the runs overlapped for {max(shared_s, 0):.0f} s only, so the added rates are too high")
    settings = replace(
        all_settings[0],
        scenario="+".join(dict.fromkeys(each.scenario for each in all_settings)),
        prefix="+".join(each.prefix for each in all_settings),
        count=sum(each.count for each in all_settings),
        processes=sum(each.processes for each in all_settings),
    )
    return replace(
        make_report(settings, figures),
        limits_broken=[limit for report in reports for limit in report.limits_broken],
        unlike=[*(line for report in reports for line in report.unlike), *unlike],
    )
