<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="SheetFitTab" label="SheetFit" keytip="SF">
        <group id="SheetFitReportGroup" label="Report">
          <button id="SheetFitFitLineButton" label="Fit line" size="large" keytip="F"
                  imageMso="ChartTypeXYScatterInsertGallery" onAction="SheetFitFitLine"
                  screentip="Fit line"
                  supertip="Select two columns, or a cell in a table. Adds a sheet with a chart of the fitted line, ready to send on."/>
          <button id="SheetFitRefreshButton" label="Refresh" size="large" keytip="R"
                  imageMso="Refresh" onAction="SheetFitRefresh"
                  screentip="Refresh"
                  supertip="On a report sheet, builds a new report from the same ranges and options. The old one is kept."/>
        </group>
        <group id="SheetFitHelpGroup" label="Formulas">
          <button id="SheetFitExplainErrorButton" label="Explain error" size="large" keytip="E"
                  imageMso="ErrorChecking" onAction="SheetFitExplainError"
                  screentip="Explain error"
                  supertip="Says why the selected LR_ formula gives an error, and what to do."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
