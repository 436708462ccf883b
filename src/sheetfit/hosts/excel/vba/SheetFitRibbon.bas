' The ribbon's buttons. Their names carry a prefix, as Excel looks them up among all add-ins.
Option Explicit

Private Const RECORD_SEARCH_AREA As String = "A1:GZ600"

' A control's tag holds the options that it stands for.
Public Sub SheetFitFitLine(ByVal control As IRibbonControl)
    StartReport "Fit line", control.Tag
End Sub

Public Sub SheetFitRegression(ByVal control As IRibbonControl)
    StartReport "Regression", control.Tag
End Sub

Public Sub SheetFitAdSpendRoi(ByVal control As IRibbonControl)
    StartReport "Ad spend ROI", control.Tag
End Sub

Public Sub SheetFitForecast(ByVal control As IRibbonControl)
    StartReport "Forecast", control.Tag
End Sub

Public Sub SheetFitRefresh(ByVal control As IRibbonControl)
    Dim record As Variant
    On Error GoTo Failed
    record = ActiveRecord()
    AddReport record(1), RecordedPicks(record), record(2)
    Exit Sub
Failed:
    MsgBox Err.Description, vbExclamation, "SheetFit"
End Sub

Public Sub SheetFitShowLeftOut(ByVal control As IRibbonControl)
    Dim record As Variant
    On Error GoTo Failed
    record = ActiveRecord()
    SelectLeftOut record(1), RecordedPicks(record), record(2)
    Exit Sub
Failed:
    MsgBox Err.Description, vbExclamation, "SheetFit"
End Sub

Public Sub SheetFitExplainError(ByVal control As IRibbonControl)
    On Error GoTo Failed
    BeginOnWorksheet
    MsgBox ReasonsFor(CursorCell()), vbInformation, "SheetFit"
    Exit Sub
Failed:
    MsgBox Err.Description, vbExclamation, "SheetFit"
End Sub

Public Sub SheetFitRepairFormulas(ByVal control As IRibbonControl)
    On Error GoTo Failed
    BeginInWorkbook
    MsgBox RepairFormulas(ActiveWorkbook), vbInformation, "SheetFit"
    Exit Sub
Failed:
    MsgBox Err.Description, vbExclamation, "SheetFit"
End Sub

Public Sub SheetFitCopyForSharing(ByVal control As IRibbonControl)
    On Error GoTo Failed
    BeginInWorkbook
    CopyForSharing ActiveWorkbook
    Exit Sub
Failed:
    MsgBox Err.Description, vbExclamation, "SheetFit"
End Sub

' Where Python won't start, the loader's own message names the broken link.
Public Sub SheetFitDoctor(ByVal control As IRibbonControl)
    Dim reply As Variant
    On Error GoTo Failed
    AllowRestartNow
    reply = CallPython("doctor", Array(True))
    MsgBox reply(1), vbInformation, "SheetFit"
    Exit Sub
Failed:
    MsgBox Err.Description, vbExclamation, "SheetFit"
End Sub

' Python says what to ask for next: "ok", an address to propose, a prompt, a role, "optional",
' "export" where the answer may be one, and a note of its own to send back with the answer.
Private Sub StartReport(ByVal kind As String, ByVal optionsText As String)
    Dim selected As Variant, cursor As Variant, question As Variant, asked As String, answer As Variant
    Dim picks As Collection, chosen As Range, home As String
    On Error GoTo Failed
    BeginOnWorksheet
    selected = PackedRange(SelectedTable(), True)
    cursor = Array(CursorCell().Row, CursorCell().Column, IsOneColumnSelected())
    home = SheetOf(CursorCell())
    Set picks = New Collection
    Do
        question = CallPython("question", Array(kind, selected, cursor, asked, answer))
        If question(0) = "done" Then Exit Do
        RequireOk question
        Set chosen = ConfirmedRange(question(2), question(1))
        If chosen Is Nothing Then
            If question(4) <> "optional" Then Exit Sub
            answer = Empty
        ElseIf question(5) = "export" Then
            ' One cell on another sheet stands for all of it, with the titles above its table.
            If chosen.CountLarge = 1 And SheetOf(chosen) <> home Then Set chosen = chosen.Worksheet.UsedRange.EntireColumn
            answer = PackedRange(chosen, False)
        Else
            answer = PackedRange(chosen.Cells(1, 1), False)
        End If
        If Not chosen Is Nothing Then picks.Add Array(question(3), chosen)
        asked = question(6)
    Loop
    AddReport kind, picks, optionsText
    Exit Sub
Failed:
    MsgBox Err.Description, vbExclamation, "SheetFit"
End Sub

Private Function SheetOf(ByVal target As Range) As String
    SheetOf = "[" & target.Worksheet.Parent.Name & "]" & target.Worksheet.Name
End Function

Private Sub BeginOnWorksheet()
    If TypeName(ActiveSheet) <> "Worksheet" Then Err.Raise SHEETFIT_ERROR, "SheetFit", "Go to a worksheet first, and enable editing if Excel offers it."
    AllowRestartNow
End Sub

Private Sub BeginInWorkbook()
    If ActiveWorkbook Is Nothing Then Err.Raise SHEETFIT_ERROR, "SheetFit", "Open a workbook first, and enable editing if Excel offers it."
    AllowRestartNow
End Sub

' With a chart or a shape selected, the cells that were selected before it stand in.
Private Function CursorCell() As Range
    If TypeName(Selection) = "Range" Then Set CursorCell = ActiveCell Else Set CursorCell = ActiveWindow.RangeSelection.Cells(1, 1)
End Function

' One cell or one column stands for the table around it. CurrentRegion fails on a protected sheet.
Private Function SelectedTable() As Range
    Set SelectedTable = ActiveWindow.RangeSelection
    If IsOneColumnSelected() And Not ActiveSheet.ProtectContents Then Set SelectedTable = CursorCell().CurrentRegion
End Function

Private Function IsOneColumnSelected() As Boolean
    IsOneColumnSelected = ActiveWindow.RangeSelection.Areas.Count = 1 And ActiveWindow.RangeSelection.Columns.Count = 1
End Function

' Nothing if the user cancels: InputBox then returns False, which Set refuses.
Private Function ConfirmedRange(ByVal question As String, ByVal proposed As String) As Range
    Dim prefilled As String
    If Len(proposed) > 0 Then prefilled = ActiveSheet.Range(proposed).AddressLocal(True, True, Application.ReferenceStyle)
    On Error Resume Next
    Set ConfirmedRange = Application.InputBox(Prompt:=question, Title:="SheetFit", Default:=prefilled, Type:=8)
End Function

Private Function ActiveRecord() As Variant
    Dim record As Variant
    BeginOnWorksheet
    record = CallPython("record", Array(FilledPart(ActiveSheet.Range(RECORD_SEARCH_AREA)).Formula))
    RequireOk record
    ActiveRecord = record
End Function

' After the kind of report and its options, the record holds pairs of a role and a reference.
Private Function RecordedPicks(ByRef record As Variant) As Collection
    Dim picks As Collection, i As Long
    Set picks = New Collection
    On Error GoTo NotOpen
    For i = 3 To UBound(record) Step 2
        picks.Add Array(record(i), Application.Range(record(i + 1)))
    Next i
    Set RecordedPicks = picks
    Exit Function
NotOpen:
    Err.Raise SHEETFIT_ERROR, "SheetFit", "Open the workbook that holds " & record(i + 1) & ", then try again."
End Function
