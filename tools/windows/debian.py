"""Gets source packages from the Debian mirror that this machine's apt uses, installing nothing."""

import shutil
import subprocess
import sys
from pathlib import Path

# A stable release, whose versions stay as they are.
SUITE = "trixie"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
# Most of LLVM's archive, and of no use here.
LEFT_OUT = [
    "llvm/test",
    "clang/test",
    "clang-tools-extra",
    "compiler-rt",
    "flang",
    "libcxx",
    "lldb",
    "mlir",
]


def _mirror() -> str | None:
    if not shutil.which("apt-get"):
        return None
    query = [
        "apt-get",
        "indextargets",
        "--format",
        "$(REPO_URI)",
        "Origin: Debian",
        "Label: Debian",
    ]
    return next(iter(subprocess.check_output(query, encoding="utf-8").split()), None)


def _download(package: str, mirror: str, folder: Path) -> bool:
    """apt checks the archive's signature and the files' digests."""
    state = folder.parent / "apt"
    (state / "lists/partial").mkdir(parents=True, exist_ok=True)
    (state / "list").write_text(f"deb-src [signed-by={KEYRING}] {mirror} {SUITE} main\n", "utf-8")
    apt = [
        "apt-get",
        "-qq",
        f"-oDir::Etc::sourcelist={state}/list",
        "-oDir::Etc::sourceparts=-",
        f"-oDir::State::lists={state}/lists",
        f"-oDir::Cache={state}",
        "-oAPT::Sandbox::User=root",
    ]
    return all(
        subprocess.run([*apt, *step], cwd=folder, stdout=subprocess.DEVNULL, check=False).returncode
        == 0
        for step in (["update"], ["source", "--download-only", package])
    )


def source_tree(package: str, work: Path) -> Path:
    """The package's upstream tree, unpacked below `work`."""
    tree = work / package
    if tree.exists():
        return tree
    advice = f"name an unpacked tree with --source {package}=FOLDER"
    mirror = _mirror()
    if not mirror:
        sys.exit(f"weft: error: apt knows no Debian mirror; run apt-get update, or {advice}")
    partial = work / f"{package}.partial"
    shutil.rmtree(partial, ignore_errors=True)
    (partial / "tree").mkdir(parents=True)
    print(f"weft: getting the source of {package} from Debian {SUITE}", file=sys.stderr)
    if not _download(package, mirror, partial):
        sys.exit(f"weft: error: could not get the source of {package}; {advice}")
    archive = next(path for path in partial.glob("*.orig.tar.*") if path.suffix != ".asc")
    excluded = [f"--exclude={name}" for name in LEFT_OUT]
    subprocess.run(
        ["tar", "-xf", archive, "--strip-components=1", *excluded], cwd=partial / "tree", check=True
    )
    (partial / "tree").rename(tree)
    shutil.rmtree(partial)
    return tree
