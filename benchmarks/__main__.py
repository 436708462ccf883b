"""SheetFit beside its peers, on fresh data in each round: python -m benchmarks [SECTION]..."""

import argparse
from importlib import import_module

SECTIONS = {
    "targets": "Where users wait",
    "forecast.speed": "Forecasts",
    "fits": "sheetfit.fit",
    "sheets": "Formulas, as sheets have them",
    "functions": "Every function",
    "batches": "Many fits at once",
    "reports": "Reports",
    "commands": "The command line",
    "growth": "Ten times the rows",
    "com": "Through COM, under Wine",
    "calc": "LibreOffice Calc",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    chosen = parser.parse_args().sections or SECTIONS
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    for section in chosen:
        print(f"\n## {SECTIONS[section]}\n", flush=True)
        import_module(f"benchmarks.{section}").run()
