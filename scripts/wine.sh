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
export WINEPREFIX=$wine_folder/prefix WINEPATH=$wine_folder WINEDEBUG=-all
mkdir -p "$wine_folder"

# Rust's standard library takes its random numbers from a library that Wine 8 lacks.
x86_64-w64-mingw32-gcc -shared -o "$wine_folder/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL ProcessPrng(BYTE* bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
C

export RUSTC_BOOTSTRAP=1 CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
exec cargo "$1" -Zbuild-std=std,panic_unwind --target x86_64-pc-windows-gnu --target-dir "$wine_folder" "${@:2}"
