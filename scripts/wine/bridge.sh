#!/usr/bin/env bash
# The Linux half of bridge.c. Its arguments are that program's port, then a command.
peer=/dev/tcp/127.0.0.1/$1
shift

for_linux() {
  if [[ $1 == [A-Z]:[\\/]* ]]; then
    local path=${1//\\//}
    realpath -m "$WINEPREFIX/dosdevices/${path,}"
  else
    printf '%s\n' "$1"
  fi
}

arguments=()
for argument; do arguments+=("$(for_linux "$argument")"); done
if [[ $1 == rustc ]]; then
  # The standard library for Windows is the one that was built for defgen.
  arguments+=(--target x86_64-pc-windows-gnu -L "$WINEPREFIX/../x86_64-pc-windows-gnu/debug/deps")
fi
for name in "${!GIT_@}"; do export "$name=$(for_linux "${!name}")"; done

# shellcheck disable=SC2094 # Each redirection is a connection of its own.
"${arguments[@]}" <"$peer" >"$peer" 2>"$peer"
echo $? >"$peer"
