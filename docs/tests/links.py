"""Fails if a link from one page of the manual to another leads nowhere.

usage: links.py FOLDER
"""

import re
import sys
from pathlib import Path

LINK = re.compile(r"\]\(([\w-]+\.md)?(?:#([\w-]+))?\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


def anchors(text: str) -> set[str]:
    """As GitHub makes them."""
    return {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in HEADING.findall(text)}


def main(folder: str) -> None:
    pages = {path.name: path.read_text(encoding="utf-8") for path in Path(folder).glob("*.md")}
    broken = [
        f"{name}: {page}#{anchor}"
        for name, text in sorted(pages.items())
        for page, anchor in LINK.findall(text)
        if (page or name) not in pages or (anchor and anchor not in anchors(pages[page or name]))
    ]
    if broken or not pages:
        sys.exit("\n".join(broken) or "there are no pages")


if __name__ == "__main__":
    main(sys.argv[1])
