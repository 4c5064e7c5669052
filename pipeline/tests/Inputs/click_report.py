"""Opens a report in Chromium, runs a script in the page, and prints what the script says."""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1440,900",
    "--virtual-time-budget=60000",
    "--dump-dom",
]


def main(report: str, scenario: str) -> None:
    driver = Path(__file__).with_suffix(".js").read_text()
    script = f"<script>{driver}\nready.then(() => play({scenario}));</script>"
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        page.write_bytes(Path(report).read_bytes() + script.encode())
        command = [os.environ.get("CHROMIUM", "chromium"), *FLAGS, f"--user-data-dir={folder}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        done = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, check=True)
    shown = re.search("<output[^>]*>(.*)</output>", done.stdout, re.DOTALL)
    print(html.unescape(shown[1]) if shown else f"the page failed:\n{done.stderr}")


if __name__ == "__main__":
    main(*sys.argv[1:])
