#Requires -Version 5.1
<#
.SYNOPSIS
Installs, upgrades or removes the SheetFit add-in for this user. Needs no administrator rights.

.PARAMETER Uninstall
Remove the add-in, its Python and its setting.

.PARAMETER Doctor
Check the install, and say what to do about any fault. Changes nothing.

.PARAMETER SelfTest
Try the installed add-in in a separate Excel, and print what was found. An install ends with this.

.PARAMETER NoSelfTest
Install without starting Excel, as an unattended install may need to.

.PARAMETER PrepareOffline
Download all that an install needs into a folder named offline beside this script. A copy of the
whole folder then installs with no internet.

.PARAMETER Folder
Where SheetFit keeps its Python. By default, where it already is, or else %LOCALAPPDATA%\SheetFit.

.PARAMETER UvReleases
Where to download uv from, if this computer has none. For networks that use a mirror.

.EXAMPLE
powershell -ExecutionPolicy Bypass -File install.ps1
#>
[CmdletBinding()]
param(
    [switch]$Uninstall,
    [switch]$Doctor,
    [switch]$SelfTest,
    [switch]$NoSelfTest,
    [switch]$PrepareOffline,
    [string]$Folder,
    [string]$UvReleases = 'https://github.com/astral-sh/uv/releases/download'
)

Set-StrictMode -Version 3
$ErrorActionPreference = 'Stop'
# Windows PowerShell's progress bar slows downloads many times over.
$ProgressPreference = 'SilentlyContinue'

$UvVersion = '0.14.0'
# In full, or uv gives the environment a launcher of its own, which Smart App Control has blocked.
$PythonVersion = '3.14.11'
$SettingsKey = 'HKCU:\Software\VB and VBA Program Settings\SheetFit'
$RunOnceKey = 'HKCU:\Software\Microsoft\Windows\CurrentVersion\RunOnce'
$AddinPath = Join-Path $env:APPDATA 'Microsoft\Excel\XLSTART\SheetFit.xlam'
$Offline = Join-Path $PSScriptRoot 'offline'
# System certificates let uv through a company's proxy.
$UvOptions = '--no-cache', '--system-certs', '--quiet'
# Every folder that this script makes matches this, and it removes no other.
$OwnFolders = '^sheetfit-(env-\d+|python(-[\dA-F.]+)?|uv)(-partial)?(-old)?$'
$OfflineRoute = 'If this network blocks downloads, or its proxy wants a Windows sign-in, run install.ps1 ' +
    '-PrepareOffline on another network, and install from a copy of that folder (docs/for-it.md).'
# As in policies.py, for when Python can't start.
$SmartAppControl = "Smart App Control is on, and can block SheetFit's unsigned files at any time. It makes no " +
    'exception for one program. If it blocks them, use another computer, or turn it off in Windows Security > ' +
    'App & browser control. On some versions of Windows, only a reset of the computer turns it on again.'

function Test-SmartAppControl {
    $name = 'VerifiedAndReputablePolicyState'
    $policy = Get-ItemProperty 'HKLM:\SYSTEM\CurrentControlSet\Control\CI\Policy' $name -ErrorAction SilentlyContinue
    $policy -and $policy.$name -eq 1
}

function Write-Failure([string]$Message) {
    # The address of a proxy or a mirror can hold a password.
    Write-Host "SheetFit: $($Message -replace '(?<=://)\S*@')" -ForegroundColor Red
    if (-not $Uninstall -and $Message -notmatch 'Smart App Control' -and (Test-SmartAppControl)) { Write-Host $SmartAppControl }
}

# An environment's folder, and the Python that it was made from, as launch.py stores them.
function Get-SettingPaths([string]$Name) {
    $key = Get-Item -LiteralPath "$SettingsKey\Install" -ErrorAction SilentlyContinue
    if (-not $key) { return }
    $stored = $key.GetValue("$Name on $env:COMPUTERNAME", $key.GetValue($Name))
    if ($stored) {
        [regex]::Replace($stored, '<(\d+)>', { param($unit) [string][char][int]$unit.Groups[1].Value }).Split('|')
    }
}

function Get-InstalledEnvironment { Get-SettingPaths 'Environment' | Select-Object -First 1 }

function Get-SheetFitFolder {
    if ($Folder) {
        return $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Folder)
    }
    $installed = Get-InstalledEnvironment
    if ($installed -and [IO.Path]::GetFileName($installed) -match $OwnFolders) {
        return [IO.Path]::GetDirectoryName($installed)
    }
    Join-Path $env:LOCALAPPDATA 'SheetFit'
}

function Invoke-Program([string]$Goal, [string]$Program, [string[]]$Arguments) {
    # Under 'Stop', Windows PowerShell takes any line on standard error for a failure.
    $ErrorActionPreference = 'Continue'
    $global:LASTEXITCODE = -1
    $encodingBefore = [Console]::OutputEncoding
    try { [Console]::OutputEncoding = New-Object Text.UTF8Encoding $false } catch { Write-Verbose 'There is no console.' }
    $output = @(& $Program @Arguments 2>&1 | ForEach-Object {
        if ($_ -is [Management.Automation.ErrorRecord]) { $_.Exception.Message } else { "$_" }
    })
    try { [Console]::OutputEncoding = $encodingBefore } catch { Write-Verbose 'There is no console.' }
    if ($LASTEXITCODE -ne 0) { throw "Could not ${Goal}:`n$($output -join "`n")" }
    $output
}

# uv and pip can't read a proxy's script (PAC), so on a failure Windows is asked for the proxy.
function Invoke-Download([string]$Goal, [string]$Program, [string[]]$Arguments) {
    try { return Invoke-Program $Goal $Program $Arguments } catch {
        $failure = $_.Exception.Message
        if ([IO.Directory]::Exists($Offline) -or $failure -notlike 'Could not *') { throw }
    }
    if ($failure -match '(https?)://[\w.:-]+/[^\s`)]*') {
        $url, $variable = [uri]$Matches[0], "Env:$($Matches[1])_proxy"
        $proxy = [Net.WebRequest]::GetSystemWebProxy().GetProxy($url)
        if ($proxy -and $proxy -ne $url -and -not (Test-Path $variable)) {
            Write-Host "Trying again through the proxy $($proxy.Authority)..."
            Set-Item $variable $proxy.AbsoluteUri
            try { return Invoke-Download $Goal $Program $Arguments } finally { Remove-Item $variable }
        }
    }
    throw "$failure`n$OfflineRoute"
}

# .NET sends a proxy no credentials unless told, and in Windows PowerShell it ignores HTTPS_PROXY.
function Get-Proxy([uri]$Url) {
    $proxy, $credentials = [Net.WebRequest]::GetSystemWebProxy(), [Net.CredentialCache]::DefaultNetworkCredentials
    $named = [Environment]::GetEnvironmentVariable("$($Url.Scheme)_proxy")
    $exempt = "$env:NO_PROXY" -split '[, ]+' | Where-Object { ".$($Url.Host)" -like "*.$($_.TrimStart('.'))" }
    if ($named -and -not $exempt) {
        $address = [UriBuilder]::new(($named -replace '^(?!\w+://)', 'http://'))
        $proxy = [Net.WebProxy]::new($address.Host, $address.Port)
        if ($address.UserName) {
            $credentials = [Net.NetworkCredential]::new([uri]::UnescapeDataString($address.UserName), [uri]::UnescapeDataString($address.Password))
        }
    }
    $proxy.Credentials = $credentials
    $proxy
}

# Windows PowerShell can't find Get-FileHash when it was started from PowerShell 7.
function Get-Checksum([string]$Path) {
    $hash = [Security.Cryptography.SHA256]::Create().ComputeHash([IO.File]::ReadAllBytes($Path))
    [BitConverter]::ToString($hash).Replace('-', '')
}

function Get-Uv([string]$Root) {
    if ([IO.File]::Exists("$Offline\uv.exe")) { return "$Offline\uv.exe" }
    $found = Get-Command uv.exe -CommandType Application -ErrorAction SilentlyContinue |
        Select-Object -First 1
    if ($found) {
        $banner = "$(Invoke-Program 'run uv' $found.Source '--version')"
        if ($banner -match '\d+\.\d+\.\d+' -and [version]$Matches[0] -ge [version]$UvVersion) {
            return $found.Source
        }
    }

    Write-Host "Downloading uv $UvVersion..."
    $uvFolder = Join-Path $Root 'sheetfit-uv'
    $null = [IO.Directory]::CreateDirectory($uvFolder)
    $url = "$UvReleases/$UvVersion/uv-x86_64-pc-windows-msvc.zip"
    $archive = Join-Path $uvFolder 'uv.zip'
    [Net.ServicePointManager]::SecurityProtocol = [Net.ServicePointManager]::SecurityProtocol -bor 'Tls12'
    $client = New-Object Net.WebClient
    try {
        $client.Proxy = Get-Proxy $url
        $client.DownloadFile($url, $archive)
        $checksum = ($client.DownloadString("$url.sha256") -split '\s')[0]
    } catch {
        throw "Could not download ${url}: $($_.Exception.GetBaseException().Message)`n$OfflineRoute"
    } finally {
        $client.Dispose()
    }
    if ((Get-Checksum $archive) -ne $checksum) {
        throw "The download of $url is damaged: its checksum does not match.`n$OfflineRoute"
    }
    Add-Type -AssemblyName System.IO.Compression.FileSystem
    [IO.Compression.ZipFile]::ExtractToDirectory($archive, $uvFolder)
    Join-Path $uvFolder 'uv.exe'
}

function Remove-OwnFolder([IO.DirectoryInfo]$Directory) {
    # Renaming fails while Python runs from the folder, so a live one is never half deleted.
    $doomed = ($Directory.FullName -replace '-old$') + '-old'
    if ($doomed -ne $Directory.FullName) { [IO.Directory]::Move($Directory.FullName, $doomed) }
    # Windows PowerShell's Remove-Item stumbles on junctions, and earlier installs have one.
    Get-ChildItem -LiteralPath $doomed -Directory -Force |
        Where-Object { $_.Attributes -band [IO.FileAttributes]::ReparsePoint } |
        ForEach-Object { $_.Delete() }
    Remove-Item -LiteralPath $doomed -Recurse -Force
}

# Removes what the installed add-in doesn't use, and returns the folders that would not go.
function Remove-Unused([string]$Root) {
    if (-not [IO.Directory]::Exists($Root)) { return }
    $keep = @()
    foreach ($setting in 'Environment', 'Waiting') {
        $used = @(Get-SettingPaths $setting)
        if ($used -and [IO.Directory]::Exists((Join-Path $Root ([IO.Path]::GetFileName($used[0]))))) {
            $keep += $used -split '\\'
        }
    }
    $stuck = @()
    foreach ($directory in @(Get-ChildItem -LiteralPath $Root -Directory -Force | Sort-Object Name)) {
        if ($directory.Name -notmatch $OwnFolders -or $keep -contains $directory.Name) { continue }
        # An environment that is still running needs its Python.
        if ($stuck -and $directory.Name -like 'sheetfit-python*') { $stuck += $directory.FullName; continue }
        try { Remove-OwnFolder $directory } catch { $stuck += $directory.FullName }
    }
    $stuck
    if (-not [IO.Directory]::GetFileSystemEntries($Root)) { [IO.Directory]::Delete($Root) }
}

function Copy-Folder([string]$Source, [string]$Target) {
    $staged = "$Target-partial"
    foreach ($file in [IO.Directory]::GetFiles($Source, '*', 'AllDirectories')) {
        $copy = Join-Path $staged $file.Substring($Source.Length)
        $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($copy))
        # By its bytes, which leaves behind any mark of a download.
        [IO.File]::WriteAllBytes($copy, [IO.File]::ReadAllBytes($file))
    }
    [IO.Directory]::Move($staged, $Target)
}

# A new one each time, so that the installed one is untouched until this one works.
function New-Environment([string]$Root, [string]$Uv, [string[]]$Extras) {
    Write-Host 'Setting up a private Python...'
    $environment = Join-Path $Root "sheetfit-env-$([DateTime]::UtcNow.Ticks)"
    $pythons = Join-Path $Root "sheetfit-python-$PythonVersion"
    if ([IO.Directory]::Exists($Offline)) {
        $own = Join-Path $Root "sheetfit-python-$((Get-Checksum "$Offline\python\python.exe").Substring(0, 12))"
        if (-not [IO.Directory]::Exists($own)) { Copy-Folder "$Offline\python" $own }
        $choice = '--offline', '--python', "$own\python.exe"
    } elseif ($env:UV_PYTHON) {
        $choice = '--python', $env:UV_PYTHON
    } else {
        # x86-64 even on ARM: only that wheel of xlwings carries its DLLs.
        $request = "cpython-$PythonVersion-windows-x86_64-none"
        $choice = '--managed-python', '--python', $request
        # uv makes a junction to the latest patch that it has, and stops if Windows refuses. It has
        # no option against that, but makes none if it sees a later patch, even an empty one.
        $null = [IO.Directory]::CreateDirectory((Join-Path $pythons ($request -replace '\.\d+-', '.255-')))
    }
    $pythonsBefore = $env:UV_PYTHON_INSTALL_DIR
    try {
        $env:UV_PYTHON_INSTALL_DIR = $pythons
        $null = Invoke-Download 'set up Python' $Uv (@('venv', '--no-project', '--allow-existing', $environment) + $choice + $UvOptions + $Extras)
    } finally {
        $env:UV_PYTHON_INSTALL_DIR = $pythonsBefore
    }
    $environment
}

function Initialize-Root([string]$Root) {
    if (-not [IO.File]::Exists((Join-Path $PSScriptRoot 'requirements.lock'))) {
        throw 'install.ps1 needs the files that came with it. Extract the whole zip, and run it there.'
    }
    $null = Remove-Unused $Root
    $null = [IO.Directory]::CreateDirectory($Root)
}

function Save-OfflineFolder([string]$Root) {
    if ([IO.Directory]::Exists($Offline)) { throw "$Offline exists already. Delete it to make it again." }
    Initialize-Root $Root
    $uv = Get-Uv $Root
    $environment = New-Environment $Root $uv @('--seed')
    $staged = Join-Path $environment 'offline'
    Write-Host 'Downloading the libraries...'
    $download = '-I', '-m', 'pip', 'download', '--quiet', '--only-binary', ':all:', '--require-hashes'
    $null = Invoke-Download 'download the libraries' "$environment\Scripts\python.exe" ($download + '--dest', "$staged\wheels", '-r', "$PSScriptRoot\requirements.lock")
    $base = [regex]::Match([IO.File]::ReadAllText("$environment\pyvenv.cfg"), '(?m)^home = (.*?)\r?$').Groups[1].Value
    Copy-Folder $base "$staged\python"
    [IO.File]::Copy($uv, "$staged\uv.exe")
    Copy-Folder $staged $Offline
    Write-Host "Made $Offline. A copy of all of $PSScriptRoot now installs with no internet."
}

function Invoke-SheetFit([string]$Goal, [string]$Command) {
    $paths = @(Get-SettingPaths 'Environment')
    if ($paths.Count -ne 2) { throw 'SheetFit is not installed for this user. Run install.ps1.' }
    $python = Join-Path $paths[0] 'Scripts\python.exe'
    foreach ($path in $python, $paths[1]) {
        if (-not [IO.File]::Exists($path)) { throw "$path is missing. SheetFit's Python can't be moved, so run install.ps1 again." }
    }
    Invoke-Program $Goal $python @('-I', '-X', 'utf8', '-m', 'sheetfit', $Command) | Write-Host
}

function Test-InExcel {
    Write-Host 'Trying SheetFit in a separate Excel, for up to three minutes. Leave that Excel alone...'
    Invoke-SheetFit 'pass the self-test' 'self-test'
}

function Install-SheetFit([string]$Root) {
    Initialize-Root $Root
    $uv = Get-Uv $Root
    $python = Join-Path (New-Environment $Root $uv @()) 'Scripts\python.exe'

    Write-Host 'Installing SheetFit and its libraries. This can take a few minutes...'
    $pip = @('pip', 'install', '--python', $python, '--link-mode', 'copy', '--compile-bytecode') + $UvOptions
    if ([IO.Directory]::Exists($Offline)) { $pip += '--offline', '--no-index', '--find-links', 'offline/wheels' }
    $null = Invoke-Download 'install the libraries' $uv ($pip + '--require-hashes', '--directory', $PSScriptRoot, '-r', 'requirements.lock')
    # Without this folder, pywin32 makes one like it among the user's temporary files.
    $null = [IO.Directory]::CreateDirectory([IO.Path]::GetFullPath("$python\..\..\Lib\site-packages\win32com\gen_py"))
    # As '.', because uv would read a # or [ in the folder's name as part of a requirement.
    $null = Invoke-Download 'install SheetFit' $uv ($pip + '--no-deps', '--directory', $PSScriptRoot, '.')

    Write-Host 'Building and testing the add-in...'
    Invoke-Program 'install the add-in' $python @('-I', '-X', 'utf8', '-m', 'sheetfit', 'install') | Write-Host
    Write-Host "Its Python is in $Root."
    Write-Host 'SheetFit is installed. Start or restart Excel, and look for the SheetFit tab.'
}

function Uninstall-SheetFit([string]$Root) {
    try {
        if ([IO.File]::Exists($AddinPath)) { [IO.File]::Delete($AddinPath) }
    } catch {
        throw "$AddinPath is in use. Close Excel, then try again."
    }
    if (Test-Path -LiteralPath $SettingsKey) { Remove-Item -LiteralPath $SettingsKey -Recurse }
    Remove-ItemProperty -LiteralPath $RunOnceKey -Name 'SheetFit upgrade' -ErrorAction SilentlyContinue
    $stuck = @(Remove-Unused $Root)
    if ($stuck) { throw "$($stuck[0]) is in use. Close Excel, then run this again with -Folder '$Root'." }
    Write-Host "SheetFit is removed: $AddinPath, its setting, and its Python in $Root."
}

if ($ExecutionContext.SessionState.LanguageMode -ne 'FullLanguage') {
    Write-Failure 'A policy on this computer restricts PowerShell, so install.ps1 cannot run (docs/for-it.md).'
    exit 1
}
if ($Doctor -or $SelfTest) {
    try {
        if ($Doctor) { Invoke-SheetFit 'pass every check' 'doctor' }
        if ($SelfTest) { Test-InExcel }
        exit 0
    } catch {
        Write-Failure $_.Exception.Message
        exit 1
    }
}
if (-not $Uninstall -and (Test-SmartAppControl)) { Write-Host "Warning: $SmartAppControl" -ForegroundColor Yellow }

$earlier = Get-InstalledEnvironment
$root = Get-SheetFitFolder
try {
    if ($Uninstall) { Uninstall-SheetFit $root } elseif ($PrepareOffline) { Save-OfflineFolder $root } else { Install-SheetFit $root }
} catch {
    Write-Failure $_.Exception.Message
    if ($earlier -and -not $Uninstall) { Write-Host 'Your earlier install is unchanged.' }
    exit 1
} finally {
    if (-not $Uninstall) { $null = Remove-Unused $root }
    # The setting was the only record of an earlier install in another folder.
    if ($earlier -and [IO.Path]::GetFileName($earlier) -match $OwnFolders) {
        $earlierRoot = [IO.Path]::GetDirectoryName($earlier)
        if ($earlierRoot -ne $root) {
            Remove-Unused $earlierRoot | ForEach-Object { Write-Host "Once Excel is closed, delete $_." }
        }
    }
}
if ($Uninstall -or $PrepareOffline -or $NoSelfTest) { exit 0 }
try { Test-InExcel } catch {
    Write-Failure "It is installed, but has a problem in Excel. $($_.Exception.Message)"
    exit 2
}
