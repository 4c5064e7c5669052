# shellcheck shell=bash
# Unpacks the package and a test's own files into a folder with an awkward name, and enters it.
#
#   source set_up.sh TEST SCRATCH

export RUNFILES=$PWD
export WEFT_WINE_PREFIX=$2/wine
export WINE=$RUNFILES/tools/windows/wine
export PACKAGE="$2/Programs é/weft"

# Its arguments are weft's.
weft.exe() { "$WINE" "$PACKAGE/bin/weft.exe" "$@"; }

# Runs a command for which `weft` is weft.exe.
with_weft_exe() { PATH=$RUNFILES/tools/windows/tests/Inputs:$PATH "$@"; }

# A path from the root, as Windows spells it.
windows_path() { echo "Z:${1//\//\\}"; }

# Bazel kills what a test has started, so each needs a server of its own, and for that a prefix. To
# make one takes long, so they borrow the files of the one in the user's cache.
borrow_prefix() (
  shared=$(dirname "$(llvm-config --prefix)")/wine
  exec 8>"$shared.tests.lock" && flock 8 || exit
  if [[ ! -e $shared/.ready ]]; then
    WEFT_WINE_PREFIX=$shared "$WINE" cmd /c exit 8>&- && WINEPREFIX=$shared wineserver --wait &&
      touch "$shared/.ready" || exit
  fi
  mkdir -p "$WEFT_WINE_PREFIX" && ln -s "$shared/drive_c" "$WEFT_WINE_PREFIX" &&
    cp -P -R "$shared"/{*.reg,.update-timestamp,dosdevices} "$WEFT_WINE_PREFIX"
)

borrow_prefix &&
  python3 -m zipfile --extract tools/package/weft-windows.zip "${PACKAGE%/*}" &&
  split-file --no-leading-lines "$1" "$2/my shädérs 影" &&
  cd "$2/my shädérs 影" || return
