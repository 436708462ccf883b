' Registers the Function Wizard's help, without ever showing an error as Excel starts.
Option Explicit
Option Private Module

' MacroOptions fails until a workbook is visible, and XLSTART opens before any is.
Public Sub SheetFitRegisterHelp()
    On Error Resume Next
    If Application.ActiveWorkbook Is Nothing Then
        Application.OnTime DateAdd("s", 2, Now), "SheetFitRegisterHelp"
    Else
        RegisterFunctionHelp
        ThisWorkbook.Saved = True
    End If
End Sub
