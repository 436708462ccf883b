"""Every kind of report, by the name that its record holds."""

from typing import Any

from sheetfit.reports.ad_spend import AD_SPEND_KIND
from sheetfit.reports.beta import BETA_KIND
from sheetfit.reports.forecast import FORECAST_KIND
from sheetfit.reports.kind import Kind
from sheetfit.reports.lift import LIFT_KIND
from sheetfit.reports.regression import FIT_LINE_KIND, REGRESSION_KIND

REPORTS: dict[str, Kind[Any]] = {
    kind.name: kind
    for kind in (FIT_LINE_KIND, REGRESSION_KIND, AD_SPEND_KIND, FORECAST_KIND, LIFT_KIND, BETA_KIND)
}
