"""The arguments that the commands which read a table share."""

import argparse
from pathlib import Path


def add_per_argument(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--per",
        type=str.lower,
        choices=("day", "week", "month"),
        help="sum FILE's rows, such as orders or regions, into those periods",
    )


def add_file_arguments(command: argparse.ArgumentParser, options: str) -> None:
    command.add_argument("file", type=Path, metavar="FILE", help="a CSV file or a workbook")
    command.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook to read")
    command.add_argument("--table", type=int, metavar="N", help="which of several tables, from 1")
    command.add_argument("--options", metavar="TEXT", help=f'as in "{options}"')
    command.add_argument(
        "-o", "--output", type=Path, metavar="REPORT", help="the report, as .xlsx or .html"
    )
    command.add_argument("--json", action="store_true", help="print the result as JSON")
