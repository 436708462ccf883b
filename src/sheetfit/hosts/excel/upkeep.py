"""The work behind Repair formulas, Copy for sharing and Doctor."""

from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.core.text import counted
from sheetfit.hosts.doctor import NOT_TESTED, excel_findings
from sheetfit.hosts.excel.temporary import new_path, own_path
from sheetfit.hosts.formula_text import calls_sheetfit, with_plain_calls
from sheetfit.hosts.sharing import copy_for_sharing, shared_name

# By XlFileFormat: ordinary, with macros, and strict.
_SUFFIXES = {51: ".xlsx", 52: ".xlsm", 61: ".xlsx"}
_LONGEST_MESSAGE = 900


def _repaired(formula: str) -> list[str]:
    return [with_plain_calls(formula) if calls_sheetfit(formula) else ""]


def _repair_summary(mended: int, broken: int, protected: int, link_failure: str) -> list[str]:
    lines = {
        f"Repaired {counted(mended, 'formula')}.": mended,
        "No LR_ formula shows #NAME?.": not (mended or broken),
        f"#NAME? remains in {counted(broken, 'formula')}; check the other names there.": broken,
        f"Skipped {counted(protected, 'protected sheet')}; unprotect to repair.": protected,
        f"A link to another copy of SheetFit could not be changed: {link_failure}": link_failure,
    }
    return [" ".join(line for line, applies in lines.items() if applies)]


def _sharing_plan(name: str, folder: str, file_format: int) -> list[str]:
    if (suffix := _SUFFIXES.get(file_format)) is None:
        raise RefusalError(VALUE, "Save this workbook as .xlsx or .xlsm first, then try again.")
    # The folder of a workbook on SharePoint is a web address, which Python can't write to.
    proposed = PureWindowsPath("" if "://" in folder else folder, shared_name(name, suffix))
    return ["ok", str(new_path(suffix)), str(proposed), f"Excel workbook (*{suffix}), *{suffix}"]


def _share(saved: str, target: str) -> list[str]:
    if "://" in target:
        raise RefusalError(VALUE, "Save the copy in a folder on this computer, then upload it.")
    return ["ok", copy_for_sharing(own_path(saved), Path(target))]


def _doctor(is_called_by_addin: bool) -> list[str]:
    findings = excel_findings(is_called_by_addin)
    problems = [finding.text for finding in findings if not finding.is_well]
    text = "\n\n".join(problems) or "\n".join(finding.text for finding in findings)
    return ["ok", f"{text[:_LONGEST_MESSAGE]}\n\n{NOT_TESTED}"]


UPKEEP_REQUESTS: dict[str, Callable[..., list[str]]] = {
    "repaired": _repaired,
    "repair summary": _repair_summary,
    "sharing plan": _sharing_plan,
    "share": _share,
    "doctor": _doctor,
}
