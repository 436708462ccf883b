' Reads the text of an area's formulas, from which Python tells totals from data.
' SpecialCells fails in a worksheet function and Find changes the user's settings, so neither is used.
Option Explicit
Option Private Module

Private Const READ_WHOLE_CELLS As Long = 2000
Private Const BUDGET_CELLS As Long = 8000
Private Const END_CELLS As Long = 32
Private Const USER_INTERRUPT As Long = 18

' Each block is a row, a column and the formulas from there. Empty if there are none, or they are hidden.
Public Function FormulaBlocks(ByVal area As Range) As Variant
    Dim blocks As Collection
    On Error GoTo Unreadable
    If LacksFormulas(area.HasFormula) Then Exit Function
    Set blocks = New Collection
    If area.CountLarge <= READ_WHOLE_CELLS Then AddBlock area, blocks Else AddLanes area, blocks
    FormulaBlocks = AsArray(blocks)
    Exit Function
Unreadable:
    ' Esc must stop the call, not let it go on without its formulas.
    If Err.Number = USER_INTERRUPT Then Err.Raise USER_INTERRUPT
End Function

' HasFormula is Null for a mix of formulas and other cells.
Private Function LacksFormulas(ByVal answer As Variant) As Boolean
    If Not IsNull(answer) Then LacksFormulas = Not answer
End Function

' Each end of each lane has its own share of the budget, as totals stand at the ends.
Private Sub AddLanes(ByVal area As Range, ByVal blocks As Collection)
    Dim isWide As Boolean, lanes As Long, lane As Range, share As Long, allowance As Long, i As Long
    isWide = area.Columns.Count > area.Rows.Count
    If isWide Then lanes = area.Rows.Count Else lanes = area.Columns.Count
    share = BUDGET_CELLS \ (2 * lanes)
    If share < 2 * END_CELLS Then share = 2 * END_CELLS
    For i = 1 To lanes
        If isWide Then Set lane = area.Cells(i, 1).Resize(1, area.Columns.Count) Else Set lane = area.Cells(1, i).Resize(area.Rows.Count, 1)
        allowance = share
        AddFromEnd lane, True, allowance, blocks
        If allowance <= 0 Then
            allowance = share
            AddFromEnd lane, False, allowance, blocks
        End If
    Next i
End Sub

' Halves a mixed stretch until it is short. Of a long stretch of formulas, only the ends are read.
Private Sub AddFromEnd(ByVal stretch As Range, ByVal fromFoot As Boolean, ByRef allowance As Long, ByVal blocks As Collection)
    Dim answer As Variant, size As Long, topSize As Long, footSize As Long
    If allowance <= 0 Then Exit Sub
    answer = stretch.HasFormula
    If LacksFormulas(answer) Then Exit Sub
    size = stretch.Count
    If size <= END_CELLS Then
        AddBlock stretch, blocks
        allowance = allowance - size
        Exit Sub
    End If
    topSize = size \ 2
    footSize = size - topSize
    If Not IsNull(answer) And topSize >= END_CELLS Then
        topSize = END_CELLS
        footSize = END_CELLS
    End If
    If Not fromFoot Then AddFromEnd PartOf(stretch, 1, topSize), fromFoot, allowance, blocks
    AddFromEnd PartOf(stretch, size - footSize + 1, footSize), fromFoot, allowance, blocks
    If fromFoot Then AddFromEnd PartOf(stretch, 1, topSize), fromFoot, allowance, blocks
End Sub

Private Function PartOf(ByVal stretch As Range, ByVal first As Long, ByVal size As Long) As Range
    If stretch.Rows.Count = 1 Then
        Set PartOf = stretch.Cells(1, first).Resize(1, size)
    Else
        Set PartOf = stretch.Cells(first, 1).Resize(size, 1)
    End If
End Function

Private Sub AddBlock(ByVal block As Range, ByVal blocks As Collection)
    blocks.Add Array(block.Row, block.Column, block.Formula)
End Sub

Private Function AsArray(ByVal blocks As Collection) As Variant
    Dim items() As Variant, block As Variant, i As Long
    ReDim items(1 To blocks.Count)
    For Each block In blocks
        i = i + 1
        items(i) = block
    Next block
    AsArray = items
End Function
