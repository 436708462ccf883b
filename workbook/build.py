"""Build the example workbooks and their CSV files: python -m workbook.build [FOLDER]"""

import io
import sys
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from sheetfit.formulas import Area, Place, Range
from sheetfit.reports.regression import FIT_LINE, REGRESSION
from sheetfit.reports.render.xlsx.page import workbook_in_memory
from sheetfit.reports.render.xlsx.record import Source
from workbook import finance_examples as finance
from workbook import model_examples as models
from workbook.examples import EXAMPLES, LAST_ROW, Example
from workbook.forecast_example import UNITS, add_product_sheets
from workbook.formulas import Calculation, formula_and_result
from workbook.live_sheet import add_live_sheet
from workbook.roi_example import EXPORT, WEEKS, add_roi_sheets
from workbook.sheets import DataSheet, add_report_sheet
from workbook.table_sheet import add_table_sheet

# Those with sheets of their own making, and their data by the name of its file.
OTHER_EXAMPLES: dict[str, tuple[Callable[[Any], None], dict[str, DataSheet]]] = {
    "ad_roi": (add_roi_sheets, {"ad_roi_weeks": WEEKS, "ad_roi_export": EXPORT}),
    "beta": (finance.add_beta_sheets, {"beta": finance.RETURNS}),
    "beta_from_prices": (
        models.add_download_sheets,
        {"miner": models.STOCK, "index": models.MARKET},
    ),
    "store_elasticity": (models.add_store_sheets, {"store_elasticity": models.STORES}),
    "comparables": (models.add_company_sheets, {"comparables": models.COMPANIES}),
    "churn": (models.add_churn_sheets, {"churn": models.CUSTOMERS}),
    "stock_price": (finance.add_price_sheets, {"stock_price": finance.PRICES}),
    "sales_forecast": (finance.add_sales_sheets, {"sales_forecast": finance.SALES}),
    "product_forecast": (add_product_sheets, {"product_forecast": UNITS}),
}


def build(folder: Path) -> None:
    (folder / "data").mkdir(parents=True, exist_ok=True)
    plain = {e.name: (partial(_add_sheets, e), {e.name: _data(e)}) for e in EXAMPLES}
    for name, (add_sheets, files) in (OTHER_EXAMPLES | plain).items():
        for stem, data in files.items():
            data.write_csv(folder / "data" / f"{stem}.csv")
        _write_book(folder / f"{name}.xlsx", data.origin, add_sheets)


def _data(example: Example) -> DataSheet:
    return DataSheet("Data", example.origin, example.table, example.formats)


def _write_book(path: Path, origin: str, add_sheets: Callable[[Any], None]) -> None:
    content = io.BytesIO()
    with workbook_in_memory(content) as book:
        # A fixed date, so that building again changes no byte.
        book.set_properties({"title": origin, "created": datetime(2027, 1, 1)})
        add_sheets(book)
    path.write_bytes(content.getvalue())


def _add_sheets(example: Example, book: Any) -> None:
    *x_formats, y_format = example.formats
    x = Area(example.known_x, LAST_ROW, len(x_formats), Place(1, 1, "Data"), x_formats)
    y = Area(example.known_y, LAST_ROW, 1, Place(1, len(example.formats), "Data"), [y_format])
    kind = FIT_LINE if len(x_formats) == 1 else REGRESSION
    source = Source({"y": Range([y]), "x": Range([x])}, kind, example.options, home="")
    add_report_sheet(book, source, example.origin, example.new_x)
    if example.new_x is not None:
        add_live_sheet(book, example, example.new_x)
    for name, blocks in example.sheets.items():
        calculations = [
            Calculation(block.caption, *formula_and_result(example, block.function, block.options))
            for block in blocks
        ]
        add_table_sheet(book, name, example.origin, calculations)
    _data(example).add_to(book, f"Change these numbers, or add rows down to row {LAST_ROW}.")


if __name__ == "__main__":
    build(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
