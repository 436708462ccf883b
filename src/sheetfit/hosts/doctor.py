"""`sheetfit doctor`: each link from the installed files to a real call. It changes nothing."""

import sys
from pathlib import Path

from sheetfit.hosts.calc.checks import calc_findings
from sheetfit.hosts.diagnosis import Diagnosis

NOT_TESTED = "Excel itself was not tested: these checks cover the files and settings it relies on."


def excel_findings(is_called_by_addin: bool = False) -> list[Diagnosis]:
    if sys.platform != "win32":
        return []
    from sheetfit.hosts.excel.checks import check_chain

    return list(check_chain(is_called_by_addin))


def examine(calc_only: bool, profile: Path | None) -> tuple[list[str], bool]:
    """Lines to print, and whether all is well."""
    in_calc = calc_findings(profile)
    in_excel = [] if calc_only else excel_findings()
    findings = [*in_excel, *in_calc] or [
        Diagnosis(False, "SheetFit is not installed in LibreOffice; run: sheetfit install --calc")
    ]
    lines = [f"{'OK' if well else 'Problem':8}{text}" for well, text in findings]
    closing = NOT_TESTED if in_excel else "Neither Calc nor Excel itself was tested."
    return [*lines, closing], all(finding.is_well for finding in findings)
