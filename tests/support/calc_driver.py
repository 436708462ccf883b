"""Runs on the system's Python, which has LibreOffice's bindings, and answers lines of JSON."""

import json
import runpy
import sys
import time

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

FILTERS = {"xlsx": "Calc MS Excel 2007 XML", "ods": "calc8"}
FORMULAS = 16


class Driver:
    def __init__(self, pipe):
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
        for _ in range(1200):
            try:
                self.context = resolver.resolve(
                    f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext"
                )
                break
            except NoConnectException:
                time.sleep(0.1)
        self.desktop, self.book = self._service("frame.Desktop"), None

    def open(self, path=None):
        if self.book is not None:
            self.book.close(True)
        url = uno.systemPathToFileUrl(path) if path else "private:factory/scalc"
        hidden = PropertyValue(Name="Hidden", Value=True)
        self.book = self.desktop.loadComponentFromURL(url, "_blank", 0, (hidden,))

    def save(self, path):
        kind = PropertyValue(Name="FilterName", Value=FILTERS[path.rpartition(".")[2]])
        self.book.storeToURL(uno.systemPathToFileUrl(path), (kind,))

    def recalculate(self):
        self.book.calculateAll()

    def pause_calculation(self):
        self.book.enableAutomaticCalculation(False)

    def use_1904(self):
        self.book.NullDate = uno.createUnoStruct("com.sun.star.util.Date", 1, 1, 1904)

    def fill(self, address, rows):
        """Text that starts with = is a formula, with semicolons between its arguments."""
        self._cells(address).setFormulaArray([["" if c is None else c for c in r] for r in rows])

    def enter_array(self, address, formula):
        self._cells(address).setArrayFormula(formula)

    def read(self, address):
        """An error comes as its text."""
        cells = self._cells(address)
        return [
            [cells.getCellByPosition(c, r).String if v is None else v for c, v in enumerate(row)]
            for r, row in enumerate(cells.getDataArray())
        ]

    def formulas(self):
        """Each formula that calls an LR_ function, by the address of its cell or its array."""
        found = {}
        for sheet in self.book.Sheets:
            for cell in sheet.queryContentCells(FORMULAS).Cells:
                if "LR_" in cell.Formula.upper():
                    cursor = sheet.createCursorByRange(cell)
                    cursor.collapseToCurrentArray()
                    found[cursor.AbsoluteName] = cell.Formula
        return found

    def packed(self, bridge, address):
        """The areas that the bridge at that path would send for a range."""
        return runpy.run_path(bridge)["_packed"](self._cells(address), False)

    def reasons(self):
        provider = self._service("script.provider.MasterScriptProviderFactory")
        address = "vnd.sun.star.script:sheetfit_bridge.py$reasons?language=Python&location=user"
        return provider.createScriptProvider("").getScript(address).invoke((self.book,), (), ())[0]

    def _cells(self, address):
        return self.book.Sheets.getCellRangesByName(address)[0]

    def _service(self, name):
        return self.context.ServiceManager.createInstanceWithContext(
            f"com.sun.star.{name}", self.context
        )


driver = Driver(sys.argv[1])
for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps(getattr(driver, name)(*arguments)), flush=True)
