"""The arguments of `sheetfit forecast`."""

import argparse

from sheetfit.hosts.cli.file_arguments import add_file_arguments, add_per_argument


def add_forecast_arguments(forecast: argparse.ArgumentParser) -> None:
    forecast.add_argument(
        "--y",
        metavar="NAME",
        nargs="+",
        action="extend",
        required=True,
        help="the values, such as sales; name several, or the first and last as in A:L",
    )
    forecast.add_argument("--dates", metavar="NAME", required=True, help="their dates")
    forecast.add_argument("--periods", metavar="N", required=True, help="how many to forecast")
    forecast.add_argument(
        "--driver",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="what moves the values, such as price; the rows after the last value hold its plan",
    )
    add_per_argument(forecast)
    add_file_arguments(forecast, "holidays=US, total=year")
