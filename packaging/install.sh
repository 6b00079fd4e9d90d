#!/bin/sh
# Adds FCM Studio to this user's application menu on Linux, and lets it open its files.
#   install.sh [PROGRAM]   PROGRAM is the fcmstudio beside this script, or else the one on PATH
#   install.sh --remove
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/fcmstudio.desktop
types=$data/mime/packages/fcmstudio.xml
icon=$data/icons/hicolor/scalable/apps/fcmstudio.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$types" "$icon"
    done="FCM Studio is no longer in the menu."
else
    program=${1:-$(command -v "$here/fcmstudio" || command -v fcmstudio || true)}
    if [ ! -f "$program" ] || [ ! -x "$program" ]; then
        echo "Cannot find the program. Give its path: $0 /path/to/fcmstudio" >&2
        exit 1
    fi
    program=$(cd "$(dirname "$program")" && pwd)/$(basename "$program")
    # A desktop entry undoes its own escapes first, and then a shell's.
    quoted=$(printf %s "$program" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    master=$here/_internal/fcmstudio/assets/icons/fcmstudio.svg
    [ -f "$master" ] || master=$here/../fcmstudio/assets/icons/fcmstudio.svg
    mkdir -p "${entry%/*}" "${types%/*}" "${icon%/*}"
    cp "$master" "$icon"
    cp "$here/fcmstudio.xml" "$types"
    { grep -v '^Exec=' "$here/fcmstudio.desktop"; printf 'Exec="%s" %%F\n' "$quoted"; } >"$entry"
    done="FCM Studio is in the menu, and opens .fcmproj and .mmp files."
fi

refresh() {
    if ! command -v "$1" >/dev/null; then
        echo "$1 is missing, so file types may not be up to date. It is in the package $3." >&2
    elif [ -d "$2" ]; then
        "$1" "$2"
    fi
}
refresh update-mime-database "$data/mime" shared-mime-info
refresh update-desktop-database "$data/applications" desktop-file-utils
echo "$done"
