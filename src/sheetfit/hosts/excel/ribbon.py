"""The ribbon's XML: ribbon.xml, with the Insert function menu filled in from the catalog."""

from importlib.resources import files
from xml.etree import ElementTree

from sheetfit.formulas import CATALOG
from sheetfit.formulas.catalog import Job
from sheetfit.reports.kinds import REPORTS

_NAMESPACE = "http://schemas.microsoft.com/office/2009/07/customui"
# What a button sends in place of options, to have the user asked for them.
ASK = "?"
# This has options proposed from the data. Refresh never sends it, so it repeats the same fit.
OFFER = "*"


def ribbon_xml() -> bytes:
    ElementTree.register_namespace("", _NAMESPACE)
    ribbon = ElementTree.fromstring((files(__package__) / "ribbon.xml").read_text("utf-8"))
    (reports,) = ribbon.findall(".//*[@id='SheetFitReportGroup']")
    for number, name in enumerate(REPORTS):
        # A kind that has no button of its own design gets a plain one.
        if not any(e.get("tag", "").split("|")[:2] == ["report", name] for e in reports.iter()):
            press = {"tag": f"report|{name}|{ASK}", "onAction": "SheetFitButton"}
            _add(reports, "button", id=f"SheetFitReport{number}Button", label=name, **press)
    (menu,) = ribbon.findall(".//*[@id='SheetFitInsertMenu']")
    for job in Job:
        group = _add(menu, "menu", id=f"SheetFit{job.name}Menu", label=job.value)
        for function in (f for _, f in sorted(CATALOG.items()) if f.job is job):
            _add(
                group,
                "button",
                id=f"SheetFit{function.name}Button",
                label=function.name,
                screentip=function.name,
                supertip=function.description,
                tag=f"insert|{function.name}|{ASK}",
                onAction="SheetFitButton",
            )
    content: bytes = ElementTree.tostring(ribbon, "utf-8", xml_declaration=True)
    return content


def _add(parent: ElementTree.Element, kind: str, /, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, f"{{{_NAMESPACE}}}{kind}", attributes)
