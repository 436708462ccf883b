' Registers the Function Wizard's help. MacroOptions fails until a workbook is visible.
Option Explicit

Private WithEvents excelEvents As Application

Private Sub Workbook_Open()
    Set excelEvents = Application
    TryToRegisterHelp
End Sub

Private Sub excelEvents_WorkbookActivate(ByVal Wb As Workbook)
    TryToRegisterHelp
End Sub

Private Sub TryToRegisterHelp()
    On Error GoTo NotYet
    RegisterFunctionHelp
    Set excelEvents = Nothing
NotYet:
    Me.Saved = True
End Sub
