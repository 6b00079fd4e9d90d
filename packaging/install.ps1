# Adds the FCM Studio beside this script to this user's Start menu, and lets it open its files.
#   powershell -ExecutionPolicy Bypass -File install.ps1 [-Remove]
param([switch]$Remove)
$ErrorActionPreference = 'Stop'
$program = Join-Path $PSScriptRoot 'fcmstudio.exe'
$link = Join-Path ([Environment]::GetFolderPath('Programs')) 'FCM Studio.lnk'
$classes = 'Software\Classes'
$kind = 'FCMStudio.Project'
$user = [Microsoft.Win32.Registry]::CurrentUser

if ($Remove) {
    if (Test-Path -LiteralPath $link) { Remove-Item -LiteralPath $link }
    $user.DeleteSubKeyTree("$classes\$kind", $false)
    $user.DeleteSubKeyTree("$classes\.fcmproj", $false)
    $user.CreateSubKey("$classes\.mmp\OpenWithProgids").DeleteValue($kind, $false)
    'FCM Studio is no longer in the Start menu.'
    return
}
if (-not (Test-Path -LiteralPath $program)) { throw "Cannot find $program." }
$user.CreateSubKey("$classes\$kind").SetValue('', 'FCM Studio project')
$user.CreateSubKey("$classes\$kind\DefaultIcon").SetValue('', "$program,0")
$user.CreateSubKey("$classes\$kind\shell\open\command").SetValue('', "`"$program`" `"%1`"")
$user.CreateSubKey("$classes\.fcmproj").SetValue('', $kind)
# Other programs use .mmp too, so this only joins its "Open with" list.
$user.CreateSubKey("$classes\.mmp\OpenWithProgids").SetValue($kind, '')
$shortcut = (New-Object -ComObject WScript.Shell).CreateShortcut($link)
$shortcut.TargetPath = $program
$shortcut.Save()
'FCM Studio is in the Start menu, and opens .fcmproj files.'
