<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="SheetFitTab" label="SheetFit" keytip="SF">
        <group id="SheetFitReportGroup" label="Report">
          <splitButton id="SheetFitFitLineSplit" size="large" keytip="F">
            <button id="SheetFitFitLineButton" label="Fit line"
                    imageMso="ChartTypeXYScatterInsertGallery" tag="report|Fit line|*" onAction="SheetFitButton"
                    screentip="Fit line"
                    supertip="Select two columns, or a cell in a table. Adds a sheet with a chart of the fitted line, ready to send on. The arrow offers curves."/>
            <menu id="SheetFitCurveMenu">
              <button id="SheetFitStraightButton" label="Straight line" tag="report|Fit line|*" onAction="SheetFitButton"/>
              <button id="SheetFitQuadraticButton" label="Curve with one bend (quadratic)"
                      tag="report|Fit line|degree=2" onAction="SheetFitButton"/>
              <button id="SheetFitCubicButton" label="Curve with two bends (cubic)"
                      tag="report|Fit line|degree=3" onAction="SheetFitButton"/>
              <button id="SheetFitLogButton" label="Diminishing returns (logarithmic)"
                      tag="report|Fit line|log=x" onAction="SheetFitButton"/>
              <button id="SheetFitExponentialButton" label="Steady growth in percent (exponential)"
                      tag="report|Fit line|log=y" onAction="SheetFitButton"/>
              <button id="SheetFitPowerButton" label="Elasticity (power)"
                      tag="report|Fit line|log=both" onAction="SheetFitButton"/>
              <button id="SheetFitOptionsButton" label="Choose cells and options..."
                      tag="report|Fit line|?|ask" onAction="SheetFitButton"/>
            </menu>
          </splitButton>
          <splitButton id="SheetFitRegressionSplit" size="large" keytip="G">
            <button id="SheetFitRegressionButton" label="Regression"
                    imageMso="ChartTrendline" tag="report|Regression|*" onAction="SheetFitButton"
                    screentip="Regression"
                    supertip="Select the outcome's column in a table. Adds a sheet with the finding, a chart of the drivers, and checks of whether it can be trusted."/>
            <menu id="SheetFitRegressionMenu">
              <button id="SheetFitRegressionOptionsButton" label="Choose cells and options..."
                      tag="report|Regression|?|ask" onAction="SheetFitButton"/>
            </menu>
          </splitButton>
          <splitButton id="SheetFitAdSpendRoiSplit" size="large" keytip="A">
            <button id="SheetFitAdSpendRoiButton" label="Ad spend ROI"
                    imageMso="ChartInsert" tag="report|Ad spend ROI|?" onAction="SheetFitButton"
                    screentip="Ad spend ROI"
                    supertip="Select a cell in a table of revenue by week. Adds a sheet with what each channel returned, how sure that is, and the best split of the budget."/>
            <menu id="SheetFitAdSpendRoiMenu">
              <button id="SheetFitAdSpendRoiOptionsButton" label="Choose cells and options..."
                      tag="report|Ad spend ROI|?|ask" onAction="SheetFitButton"/>
            </menu>
          </splitButton>
          <splitButton id="SheetFitForecastSplit" size="large" keytip="O">
            <button id="SheetFitForecastButton" label="Forecast"
                    imageMso="ChartTypeLineInsertGallery" tag="report|Forecast|?" onAction="SheetFitButton"
                    screentip="Forecast"
                    supertip="Select a cell in a table of dates and values. Adds a sheet with the forecast, its range, and a test of how it would have done in the past."/>
            <menu id="SheetFitForecastMenu">
              <button id="SheetFitForecastOptionsButton" label="Choose cells and options..."
                      tag="report|Forecast|?|ask" onAction="SheetFitButton"/>
            </menu>
          </splitButton>
          <splitButton id="SheetFitLiftTestSplit" size="large" keytip="T">
            <button id="SheetFitLiftTestButton" label="Lift test"
                    imageMso="ChartTypeColumnInsertGallery" tag="report|Lift test|?" onAction="SheetFitButton"
                    screentip="Lift test"
                    supertip="Select a cell in a table with dates and a column for each region. Adds a sheet with what a test or a pause did, or with the smallest lift that a planned test could detect."/>
            <menu id="SheetFitLiftTestMenu">
              <button id="SheetFitLiftTestOptionsButton" label="Choose cells and options..."
                      tag="report|Lift test|?|ask" onAction="SheetFitButton"/>
            </menu>
          </splitButton>
          <splitButton id="SheetFitBetaSplit" size="large" keytip="B">
            <button id="SheetFitBetaButton" label="Beta"
                    imageMso="ChartTypeXYScatterInsertGallery" tag="report|Beta|?" onAction="SheetFitButton"
                    screentip="Beta"
                    supertip="Select a cell in a download of prices. Adds a sheet with each asset's beta against the market, whose prices may be on another sheet."/>
            <menu id="SheetFitBetaMenu">
              <button id="SheetFitBetaOptionsButton" label="Choose cells and options..."
                      tag="report|Beta|?|ask" onAction="SheetFitButton"/>
            </menu>
          </splitButton>
          <button id="SheetFitRefreshButton" label="Refresh" size="large" keytip="R"
                  imageMso="Refresh" tag="refresh" onAction="SheetFitButton"
                  screentip="Refresh"
                  supertip="On a report sheet, builds a new report from the same ranges and options. The old one is kept."/>
          <button id="SheetFitSwapButton" label="Swap x and y" size="large" keytip="W"
                  imageMso="ChartSwitchRowColumn" tag="swap" onAction="SheetFitButton"
                  screentip="Swap x and y"
                  supertip="On a Fit line report, builds a new one with the two columns the other way round. The old one is kept."/>
          <button id="SheetFitShowLeftOutButton" label="Show left out" size="large" keytip="L"
                  imageMso="GoTo" tag="left out" onAction="SheetFitButton"
                  screentip="Show left out"
                  supertip="On a report sheet, selects the cells of your data that keep their rows out of the fit."/>
        </group>
        <group id="SheetFitHelpGroup" label="Formulas">
          <menu id="SheetFitInsertMenu" label="Insert function" size="large" keytip="I"
                imageMso="FunctionWizard"
                screentip="Insert function"
                supertip="Select a cell in a table. Enters a live LR_ formula for that table in empty cells beside it."/>
          <button id="SheetFitExplainErrorButton" label="Explain error" size="large" keytip="E"
                  imageMso="ErrorChecking" tag="explain" onAction="SheetFitButton"
                  screentip="Explain error"
                  supertip="Says why the selected LR_ formula gives an error, and what to do."/>
          <button id="SheetFitRepairFormulasButton" label="Repair formulas" size="large" keytip="P"
                  imageMso="CalculateNow" tag="repair" onAction="SheetFitButton"
                  screentip="Repair formulas"
                  supertip="Enters again each LR_ formula in this workbook that shows #NAME?, and mends links to someone else's copy of SheetFit."/>
          <button id="SheetFitCopyForSharingButton" label="Copy for sharing" size="large" keytip="C"
                  imageMso="FileSaveAs" tag="share" onAction="SheetFitButton"
                  screentip="Copy for sharing"
                  supertip="Saves a copy in which LR_ formulas are values, for someone without SheetFit. This workbook stays as it is."/>
          <button id="SheetFitDoctorButton" label="Doctor" size="large" keytip="D"
                  imageMso="Help" tag="doctor" onAction="SheetFitButton"
                  screentip="Doctor"
                  supertip="Checks SheetFit's install, and says what to do about anything that is broken. It changes nothing, and offers a self-test in a separate Excel."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
