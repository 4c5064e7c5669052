"""Gets source packages from the Debian mirror that this machine's apt uses, installing nothing."""

import hashlib
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

# A stable release, which keeps its upstream versions, except for browsers.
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
    # Of the upstream archive. Without it, any will do.
    sha256: str | None
    # Debian's, where the mirror may have several.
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


def _download(origin: Origin, mirror: str, folder: Path) -> bool:
    """apt checks the archive's signature and the files' digests."""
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

    wish = f"{origin.package}={origin.version}" if origin.version else origin.package
    print(f"weft: getting the source of {wish} from Debian {SUITE}", file=sys.stderr)
    return apt("update") and apt("source", "--download-only", "--tar-only", wish)


def source_tree(name: str, origin: Origin, work: Path) -> Path:
    """The upstream tree of the library `name`, unpacked below `work`."""
    tree = work / f"{origin.package}-{(origin.sha256 or 'unpinned')[:12]}"
    if tree.exists():
        return tree
    advice = f"name an unpacked tree with --source {name}=FOLDER"
    mirror = _mirror()
    if not mirror:
        sys.exit(f"weft: error: apt knows no Debian mirror; run apt-get update, or {advice}")
    partial = work / f"{origin.package}.partial"
    shutil.rmtree(partial, ignore_errors=True)
    (partial / "tree").mkdir(parents=True)
    if origin.sha256:
        advice += ", or take Debian's current version with --unpinned"
    if not _download(origin, mirror, partial):
        sys.exit(f"weft: error: could not get the source of {origin.package}; {advice}")
    archive = next(path for path in partial.glob("*.orig.tar.*") if path.suffix != ".asc")
    with archive.open("rb") as data:
        if origin.sha256 not in (None, hashlib.file_digest(data, "sha256").hexdigest()):
            sys.exit(f"weft: error: {archive.name} is not what libraries.toml pins; {advice}")
    tar = ["tar", "-xf", str(archive), "--strip-components=1", "--wildcards"]
    tar += [f"--exclude={folder}" for folder in LEFT_OUT]
    for folder, place in origin.folders.items():
        tar += [f"--transform=s|/{folder}|/{place}|", f"*/{folder}"]
    subprocess.run(tar, cwd=partial / "tree", check=True)
    (partial / "tree").rename(tree)
    shutil.rmtree(partial)
    return tree
