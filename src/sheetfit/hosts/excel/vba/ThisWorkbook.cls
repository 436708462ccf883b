Option Explicit

Private Sub Workbook_Open()
    SheetFitRegisterHelp
End Sub
