"""sheetfit beta: betas from two price downloads, or from one table."""

import argparse
from dataclasses import replace
from pathlib import Path

from sheetfit.analyses.beta import Beta, Betas, Failure, analyse_betas
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.options.regression import BetaSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.beta import adjusted
from sheetfit.core.names import name_key
from sheetfit.core.text import listed, quoted
from sheetfit.hosts.cli.json_values import or_null
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.cli.report_files import json_printout, printout, report_path, write_report
from sheetfit.hosts.dialogue.beta import closing_prices, markets_among
from sheetfit.hosts.files.columns import Columns, find_columns
from sheetfit.hosts.files.opening import open_sheet
from sheetfit.reports.beta import BETA_KIND, beta_report
from sheetfit.reports.beta.wording import name_of, warnings


@quiet_arithmetic()
def run_beta(arguments: argparse.Namespace, progress: Progress) -> str:
    spec = BETA_KIND.read_options(arguments.options, "sheetfit beta")
    progress.stage(f"Reading {arguments.file.name}")
    sheet = open_sheet(arguments.file, arguments.sheet, spec.reading)
    own = theirs = find_columns(sheet, spec.reading, arguments.table, arguments.price)
    market_file = arguments.market_file or arguments.file
    if arguments.market_file or arguments.market_sheet:
        market_sheet = open_sheet(market_file, arguments.market_sheet, spec.reading)
        theirs = find_columns(market_sheet, spec.reading, None, [arguments.market])
    day = _dates(own, arguments.dates, "--dates")
    market_day = day if theirs is own else _dates(theirs, arguments.market_dates, "--market-dates")
    market = _market(theirs, arguments.market, market_day, is_alone=theirs is not own)
    (assets,) = own.find(arguments.price)
    taken = (day, market) if theirs is own else (day,)
    assets = assets or closing_prices(own.names, _amounts(own, *taken))
    if not assets:
        raise RefusalError(VALUE, "No column of prices was found; name one with --price.")
    report = report_path([arguments.file, market_file], arguments.output, "beta")

    progress.stage("Fitting")
    dates, prices = own.ranges([day], assets)
    market_dates, market_prices = theirs.ranges([market_day], [market])
    betas = analyse_betas(dates, prices, market_dates, market_prices, spec)
    betas = _named_by_files(betas, arguments.file, market_file)
    document = beta_report(betas)
    used = listed([quoted(own.names[n]) for n in assets]) if len(assets) < 6 else "every price"
    took = f"Took {used} from {arguments.file.name}, and "
    took += f"{quoted(theirs.names[market])} from {market_file.name}."
    document = replace(document, notes=[took, *document.notes])
    write_report(report, document, arguments.file, sheet)
    if not arguments.json:
        return printout(document, report)
    notes = [*warnings([each for each in betas.assets if isinstance(each, Beta)]), *document.notes]
    return json_printout(_as_json(betas, spec, document.summary), notes, report)


def _dates(columns: Columns, name: str | None, flag: str) -> int:
    found = columns.find([name])[0] if name else sorted(columns.dates)
    found = found or [n for n, own in enumerate(columns.names) if name_key(own) == "date"]
    if len(found) != 1:
        raise RefusalError(VALUE, f"Name the column of dates with {flag}.")
    return found[0]


def _amounts(columns: Columns, *taken: int) -> list[int]:
    return [n for n in columns.table.candidates(columns.dates) if n not in {*taken, *columns.dates}]


def _market(columns: Columns, name: str | None, dates: int, is_alone: bool) -> int:
    """`is_alone` says that the table is the market's own."""
    found = _amounts(columns, dates)
    found = (
        closing_prices(columns.names, found) if is_alone else markets_among(columns.names, found)
    )
    found = columns.find([name])[0] if name else found
    if len(found) != 1:
        other = "" if is_alone else ", or give its file after the first"
        raise RefusalError(VALUE, f"Name the market's column with --market{other}.")
    return found[0]


def _named_by_files(betas: Betas, file: Path, market_file: Path) -> Betas:
    """A download's heading is only "Adj Close", so its file names it."""
    only, *others = betas.assets
    if file == market_file or others or isinstance(only, Failure):
        return betas
    market_name = name_of(betas.market_name, market_file.stem)
    return replace(
        betas, assets=[replace(only, name=name_of(only.name, file.stem))], market_name=market_name
    )


def _as_json(betas: Betas, spec: BetaSpec, finding: str) -> dict[str, object]:
    return {
        "market": betas.market_name,
        "frequency": spec.frequency,
        "risk_free": spec.risk_free,
        "level": spec.level,
        "finding": finding,
        "assets": list(map(_record, betas.assets)),
    }


def _record(each: Beta | Failure) -> dict[str, object]:
    if isinstance(each, Failure):
        return {"asset": each.name, "observations": each.observations, "error": str(each.error)}
    return {
        "asset": each.name,
        "observations": each.model.observations,
        **dict(zip(("beta", "lower", "upper"), each.beta, strict=True)),
        "adjusted_beta": adjusted(each.beta.value),
        "alpha": each.alpha.value,
        "r2": or_null(each.model.r2),
    }
