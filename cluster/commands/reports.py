"""`starshard reports`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cluster.commands.tables import print_table
from cluster.configuration import BadSettingError
from cluster.options import AsJson

reports = typer.Typer(help="Merge or compare reports of `starshard bots`.", rich_markup_mode=None)


@reports.command()
def merge(
    files: Annotated[list[Path], typer.Argument(help="Reports of fleets that ran at the same time.")],
    report: Annotated[Path | None, typer.Option(help="File to write the merged report to.")] = None,
) -> None:
    """Add reports up as if one fleet had run. Exits 0 if all of them passed."""
    from loadtest.fleet import report_files
    from loadtest.fleet.display import summary

    if report is not None and report.resolve() in [file.resolve() for file in files]:
        raise BadSettingError(f"{report} is one of the reports to merge; name another file")
    merged = report_files.merge([report_files.read_report(file) for file in files])
    print(summary(merged))
    if report is not None:
        report_files.write_json(report, merged.as_json())
    raise typer.Exit(int(not merged.passed))


@reports.command()
def compare(before: Path, after: Path, as_json: AsJson = False) -> None:
    """Show how each figure changed from one run to another, and in which settings the runs differ."""
    from loadtest.fleet.report import NUMBERS
    from loadtest.fleet.report_files import read_report, unlike_settings

    old, new = read_report(before), read_report(after)
    pairs = {key: (getattr(old, key), getattr(new, key)) for key in NUMBERS}
    figures = {
        key: {"before": one, "after": other, "change": other / one - 1 if one and other is not None else None}
        for key, (one, other) in pairs.items()
    }
    unlike = unlike_settings([old, new])
    limited = [str(path) for path, report in ((before, old), (after, new)) if report.fleet_limit]
    if as_json:
        print(json.dumps({"figures": figures, "unlike": unlike, "fleet_was_the_limit": limited}, indent=2))
        return
    print_table(
        ("figure", "before", "after", "change"),
        (
            (key, _shown(row["before"]), _shown(row["after"]), f"{row['change']:+.1%}" if row["change"] else "")
            for key, row in figures.items()
            if row["before"] or row["after"]
        ),
    )
    for line in unlike:
        print(f"warning: unlike {line}")
    for name in limited:
        print(f"warning: in {name} the fleet, not the server, was the limit")


def _shown(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f}" if value >= 1_000 else f"{value:.3g}"
