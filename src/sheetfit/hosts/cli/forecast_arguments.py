"""The arguments of `sheetfit forecast`."""

import argparse

from sheetfit.hosts.cli.file_arguments import add_file_arguments, add_per_argument


def add_forecast_arguments(forecast: argparse.ArgumentParser) -> None:
    forecast.add_argument("--y", metavar="NAME", required=True, help="the values, such as sales")
    forecast.add_argument("--dates", metavar="NAME", required=True, help="their dates")
    forecast.add_argument("--periods", metavar="N", required=True, help="how many to forecast")
    add_per_argument(forecast)
    add_file_arguments(forecast, "level=80%%, zeros=skip")
