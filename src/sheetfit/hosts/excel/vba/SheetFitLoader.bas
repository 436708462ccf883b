' Starts one Python process through xlwings' DLL, and carries requests to it.
Option Explicit
Option Private Module

#If Win64 Then
Private Const DLL_NAME As String = "{{DLL_64}}"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "{{DLL_64}}" (ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#Else
Private Const DLL_NAME As String = "{{DLL_32}}"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "{{DLL_32}}" (ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#End If
Private Declare PtrSafe Function LoadLibraryW Lib "kernel32" (ByVal fileName As LongPtr) As LongPtr

Public Const SHEETFIT_ERROR As Long = vbObjectError + 513
Private Const COMMAND_TEMPLATE As String = "{{COMMAND_TEMPLATE}}"
Private Const START_SERVER As Long = 1
Private Const STOP_SERVER As Long = -1

Private server As Object
Private serverCommand As String
Private startCount As Long
Private startFailure As String
Private retryAfter As Date

Public Function CallPython(ByVal request As String, ByRef arguments As Variant) As Variant
    Dim reply As Variant
    If Not TryRunningServer(request, arguments, reply) Then
        StartServer
        reply = Send(request, arguments)
    End If
    CallPython = reply
End Function

' Someone who presses a button has asked for another try.
Public Sub AllowRestartNow()
    retryAfter = 0
End Sub

Private Function Send(ByVal request As String, ByRef arguments As Variant) As Variant
    Send = server.CallUDF("{{UDF_MODULE}}", "{{UDF_NAME}}", Array(request, arguments))
End Function

' Python replies even to its own faults, so an error here means that the process is gone.
Private Function TryRunningServer(ByVal request As String, ByRef arguments As Variant, ByRef reply As Variant) As Boolean
    If server Is Nothing Then Exit Function
    On Error GoTo Lost
    reply = Send(request, arguments)
    TryRunningServer = True
    Exit Function
Lost:
    StopServer
End Function

Private Sub StopServer()
    Dim unused As Variant
    Set server = Nothing
    XLPyDLLActivateAuto unused, serverCommand, STOP_SERVER
End Sub

Private Sub StartServer()
    ' A start can block for two minutes, so a failed one isn't repeated for every cell.
    If Now >= retryAfter Then
        startFailure = Launch()
        If Len(startFailure) = 0 Then Exit Sub
        retryAfter = DateAdd("s", 30, Now)
    End If
    Err.Raise SHEETFIT_ERROR, "SheetFit", "SheetFit's Python could not start. Run install.ps1 again." & vbLf & vbLf & startFailure
End Sub

' Returns why the start failed, or "" if it worked.
Private Function Launch() As String
    Dim environment As String, dllPath As String, result As Variant
    On Error GoTo Failed
    environment = GetSetting("{{SETTING_APP}}", "{{SETTING_SECTION}}", "{{SETTING_NAME}}", "")
    dllPath = environment & "\" & DLL_NAME
    ' The DLL remembers a dead server by its command line, so each start gets a new one.
    startCount = startCount + 1
    serverCommand = Replace(Replace(COMMAND_TEMPLATE, "<start>", CStr(startCount)), "<environment>", environment)

    If Len(environment) = 0 Then
        Launch = "SheetFit is not installed for this user."
    ElseIf LoadLibraryW(StrPtr(dllPath)) = 0 Then
        Launch = "Windows could not load " & dllPath
    ElseIf XLPyDLLActivateAuto(result, serverCommand, START_SERVER) <> 0 Then
        Launch = "xlwings says: " & result
    Else
        Set server = result
    End If
    Exit Function
Failed:
    Launch = "Excel says: " & Err.Description
End Function
