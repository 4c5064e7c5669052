"""Gets source packages from the Debian mirror that this machine's apt uses, installing nothing."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class Origin:
    package: str
    # Once Debian has replaced this version, the current one is taken.
    version: str | None = None
    # If only some folders are wanted: where in the tree each goes.
    folders: dict[str, str] = field(default_factory=dict)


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


def _download(wishes: list[str], mirror: str, folder: Path) -> bool:
    """The first that the mirror has. apt checks the archive's signature and the files' digests."""
    state = folder.parent / "apt"
    (state / "lists/partial").mkdir(parents=True, exist_ok=True)
    (state / "list").write_text(f"deb-src [signed-by={KEYRING}] {mirror} {SUITE} main\n", "utf-8")

    def apt(*words: str) -> bool:
        command = [
            "apt-get",
            "-qq",
            f"-oDir::Etc::sourcelist={state}/list",
            "-oDir::Etc::sourceparts=-",
            f"-oDir::State::lists={state}/lists",
            f"-oDir::Cache={state}",
            "-oAPT::Sandbox::User=root",
            *words,
        ]
        result = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False)
        return result.returncode == 0

    def get(wish: str) -> bool:
        print(f"weft: getting the source of {wish} from Debian {SUITE}", file=sys.stderr)
        return apt("source", "--download-only", "--tar-only", wish)

    return apt("update") and any(map(get, wishes))


def source_tree(name: str, origin: Origin, work: Path) -> Path:
    """The upstream tree of the library `name`, unpacked below `work`."""
    wishes = [f"{origin.package}={origin.version}"] if origin.version else []
    wishes.append(origin.package)
    tree = work / re.sub("[=~]", "-", wishes[0])
    if tree.exists():
        return tree
    advice = f"name an unpacked tree with --source {name}=FOLDER"
    mirror = _mirror()
    if not mirror:
        sys.exit(f"weft: error: apt knows no Debian mirror; run apt-get update, or {advice}")
    partial = work / f"{origin.package}.partial"
    shutil.rmtree(partial, ignore_errors=True)
    (partial / "tree").mkdir(parents=True)
    if not _download(wishes, mirror, partial):
        sys.exit(f"weft: error: could not get the source of {origin.package}; {advice}")
    archive = next(path for path in partial.glob("*.orig.tar.*") if path.suffix != ".asc")
    tar = ["tar", "-xf", str(archive), "--strip-components=1", "--wildcards"]
    tar += [f"--exclude={folder}" for folder in LEFT_OUT]
    for folder, place in origin.folders.items():
        tar += [f"--transform=s|/{folder}|/{place}|", f"*/{folder}"]
    subprocess.run(tar, cwd=partial / "tree", check=True)
    (partial / "tree").rename(tree)
    shutil.rmtree(partial)
    return tree
