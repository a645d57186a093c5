#!/usr/bin/env bash
# Runs a Cargo command for Windows, and what it builds under Wine:
#
#   scripts/wine.sh test
#   scripts/wine.sh run -- --check
#
# docs/platforms.md says what to install.
set -euo pipefail
cd "$(dirname "$0")/.."

wine_folder=$PWD/target/wine
export WINEPREFIX=$wine_folder/prefix WINEPATH=$wine_folder WINEDEBUG=-all LC_ALL=C.UTF-8
drive_c=$WINEPREFIX/drive_c
mkdir -p "$drive_c/windows/system32" "$drive_c${PWD%/*}"
# The paths that Cargo compiles into tests have no drive, so they must hold on C: as they do on Z:.
ln -sfn "$PWD" "$drive_c$PWD"

x86_64-w64-mingw32-gcc -shared -o "$drive_c/windows/system32/bcryptprimitives.dll" scripts/wine/random.c
for name in git gn rustc rustdoc rustfmt; do
  x86_64-w64-mingw32-gcc -o "$wine_folder/$name.exe" -DPROGRAM="\"$name\"" scripts/wine/bridge.c -lshlwapi -lws2_32
done
export BRIDGE_SH=$PWD/scripts/wine/bridge.sh
# Wine's temporary folder lies in this repository, which git must not find from there.
export GIT_CEILING_DIRECTORIES=$WINEPREFIX

export RUSTC_BOOTSTRAP=1 CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
exec cargo "$1" -Zbuild-std=std,panic_unwind --target x86_64-pc-windows-gnu --target-dir "$wine_folder" "${@:2}"
