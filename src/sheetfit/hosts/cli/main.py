"""The command's arguments. Each command loads its own modules, to keep the start quick."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from sheetfit.core.collector import collector_paused
from sheetfit.core.errors import FitError
from sheetfit.core.text import printable
from sheetfit.hosts.cli.file_arguments import add_file_arguments, add_per_argument
from sheetfit.hosts.cli.forecast_arguments import add_forecast_arguments
from sheetfit.hosts.cli.interrupts import status_of
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.diagnosis import SELF_TEST_SECONDS, SetupError
from sheetfit.hosts.threads import use_one_thread


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments") and ": -" not in message:
            message += "; quote a name that has spaces, and give each value its own flag"
        self.exit(2, f"{self.prog}: {printable(message)}; see {self.prog} --help\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="sheetfit", description="Linear regression for spreadsheets.")
    commands = parser.add_subparsers(dest="command", required=True)

    fit = commands.add_parser("fit", help="fit a model to a file, and write a report with charts")
    fit.add_argument("--y", metavar="NAME", help="the outcome; the second of two numeric columns")
    fit.add_argument(
        "--x",
        metavar="NAME",
        action="append",
        default=[],
        help="a column of numbers or words (repeat for more); the other numeric ones by default",
    )
    fit.add_argument(
        "--predict",
        metavar="VALUE",
        action="append",
        default=[],
        help='an x to predict for (repeat for more); with several x, as in "100;20;West"',
    )
    fit.add_argument("--weights", metavar="NAME", help="a column of weights")
    fit.add_argument(
        "--regression", action="store_true", help="write the full report even for a single x"
    )
    add_file_arguments(fit, "degree=2, level=90%%")
    _add_roi_arguments(
        commands.add_parser("roi", help="work out the return on ad spend, and the best budget")
    )

    add_forecast_arguments(
        commands.add_parser("forecast", help="forecast a dated series, with a back-test")
    )
    _add_lift_arguments(
        commands.add_parser("lift", help="measure what a test in some regions, or a pause, did")
    )

    _add_beta_arguments(commands.add_parser("beta", help="work out betas from two price downloads"))

    share = commands.add_parser("share", help="copy a workbook, with its LR_ formulas as values")
    share.add_argument("file", type=Path, metavar="FILE", help="an .xlsx or .xlsm workbook")
    share.add_argument("-o", "--output", type=Path, metavar="COPY", help="a name not yet in use")

    page = commands.add_parser("page", help="build SheetFit.html, which runs in a browser")
    page.add_argument("-o", "--output", type=Path, metavar="FILE", help="where to write it")

    for name, help in (
        ("install", "install the add-in for Excel, or the functions for LibreOffice Calc"),
        ("uninstall", "remove them"),
        ("doctor", "check the install, and say what to do about any fault"),
    ):
        setup = commands.add_parser(name, help=help)
        setup.add_argument("--calc", action="store_true", help="for LibreOffice Calc alone")
        folder = "LibreOffice's profile"
        if name == "install":
            folder = f"write SheetFit.xlam there and do nothing else; or, with --calc, {folder}"
        setup.add_argument("--to", type=Path, metavar="FOLDER", help=folder)
    test = commands.add_parser("self-test", help="try the installed add-in in a separate Excel")
    test.add_argument(
        "--seconds", type=int, default=SELF_TEST_SECONDS, metavar="N", help="the time allowed"
    )
    return parser


def _add_roi_arguments(roi: argparse.ArgumentParser) -> None:
    roi.add_argument("--y", metavar="NAME", required=True, help="the outcome, such as revenue")
    for flag, help in (
        ("--spend", "the channels' columns, or an export's cost"),
        ("--control", "anything else that moves the outcome"),
    ):
        roi.add_argument(flag, metavar="NAME", nargs="+", action="extend", default=[], help=help)
    roi.add_argument("--dates", metavar="NAME", help="without it, rows are separate cases")
    roi.add_argument(
        "--budget",
        metavar="AMOUNT",
        help="for one period, or best, or least; the last quarter's mean by default",
    )
    for flag, form, help in (
        ("--limit", "NAME=LEAST:MOST", "a channel's spend for one period; either may be empty"),
        (
            "--test",
            "NAME=ROAS:LOWER:UPPER[:FROM:TO[:KIND]]",
            "what an experiment found for a channel",
        ),
    ):
        roi.add_argument(flag, metavar=form, action="append", default=[], help=help)
    add_per_argument(roi)
    add_file_arguments(roi, "margin=40%%")
    export = roi.add_argument_group("spend from an export, with a row for each day and campaign")
    export.add_argument(
        "--export",
        metavar="NAME=FILE",
        action="append",
        default=[],
        help="a platform's download, as the channel NAME (repeat for more); or FILE with --channel",
    )
    export.add_argument("--export-sheet", metavar="NAME", help="its sheet")
    export.add_argument("--channel", metavar="NAME", help="its column of channel names")
    export.add_argument(
        "--export-dates",
        metavar="NAME",
        action="append",
        default=[],
        help="its dates, if they aren't found",
    )


def _add_lift_arguments(lift: argparse.ArgumentParser) -> None:
    for flag, help in (
        ("--test", "the columns of the regions that had the test"),
        ("--control", "those of the regions left alone; without any, the baseline is a forecast"),
    ):
        lift.add_argument(
            flag,
            metavar="NAME",
            nargs="+",
            action="extend",
            default=[],
            required=flag == "--test",
            help=help,
        )
    lift.add_argument("--dates", metavar="NAME", required=True, help="their dates")
    lift.add_argument(
        "--start",
        metavar="DATE",
        required=True,
        help="of the test's first row, as 2026-03-02; a date after the data plans a test",
    )
    lift.add_argument("--end", metavar="DATE", help="of its last row; the file's last by default")
    lift.add_argument("--spend", metavar="AMOUNT", help="the extra spend, negative for a pause")
    add_file_arguments(lift, "level=90%%, value=25")


def _add_beta_arguments(beta: argparse.ArgumentParser) -> None:
    add_file_arguments(beta, "frequency=weekly, risk_free=4%%")
    beta.add_argument(
        "market_file",
        type=Path,
        nargs="?",
        metavar="MARKET",
        help="the market's download, unless FILE has it",
    )
    beta.add_argument(
        "--price",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="the assets' columns; the adjusted close, or else every one, by default",
    )
    for flag, help in (
        ("--dates", "FILE's dates, if they aren't found"),
        ("--market", "the market's prices, if they aren't found"),
        ("--market-dates", "the market's dates, if they aren't found"),
        ("--market-sheet", "the market's sheet"),
    ):
        beta.add_argument(flag, metavar="NAME", help=help)


def _run(arguments: argparse.Namespace, progress: Progress) -> str:
    if arguments.command == "fit":
        from sheetfit.hosts.cli.fit_command import run_fit

        return run_fit(arguments, progress)
    if arguments.command == "roi":
        from sheetfit.hosts.cli.roi_command import run_roi

        return run_roi(arguments, progress)
    if arguments.command == "forecast":
        from sheetfit.hosts.cli.forecast_command import run_forecast

        return run_forecast(arguments, progress)
    if arguments.command == "beta":
        from sheetfit.hosts.cli.beta_command import run_beta

        return run_beta(arguments, progress)
    if arguments.command == "lift":
        from sheetfit.hosts.cli.lift_command import run_lift

        return run_lift(arguments, progress)
    if arguments.command == "page":
        from sheetfit.hosts.cli.page_command import run_page

        return run_page(arguments, progress)
    from sheetfit.hosts.cli.upkeep_commands import run_upkeep

    progress.stage("Working")
    return "\n".join(map(printable, run_upkeep(arguments)))


def main(argv: Sequence[str] | None = None) -> int:
    return status_of(lambda: _main(argv))


def _main(argv: Sequence[str] | None) -> int:
    use_one_thread()
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Piped output on Windows uses a code page that lacks some letters.
        sys.stdout.reconfigure(errors="replace")
    try:
        with collector_paused(), Progress() as progress:
            result = _run(arguments, progress)
        print(result)
    except (FitError, SetupError, OSError) as error:
        print(f"sheetfit: {printable(str(error))}", file=sys.stderr)
        return 1
    return 0
