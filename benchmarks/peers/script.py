"""What a Python user would write in place of `sheetfit fit`: script.py REPORT FILE"""

import sys

import pandas as pd
import statsmodels.api as sm

report, source = sys.argv[1:]
data = pd.read_csv(source)
result = sm.OLS(data["Sales"], sm.add_constant(data.drop(columns="Sales"))).fit()
print(result.params, result.bse, result.rsquared_adj)

shown = data.head(5000)
with pd.ExcelWriter(report, engine="xlsxwriter") as writer:
    shown.to_excel(writer, sheet_name="Data", index=False)
    chart = writer.book.add_chart({"type": "scatter"})
    x, y = (["Data", 1, column, len(shown), column] for column in (0, data.shape[1] - 1))
    chart.add_series({"categories": x, "values": y, "trendline": {"type": "linear"}})
    writer.sheets["Data"].insert_chart("D2", chart)
