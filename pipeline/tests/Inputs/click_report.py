"""Opens a report in Chromium, clicks a source line and then each pass, and prints what it shows."""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

DRIVER = """<script>ready.then((page) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const kinds = (values) => [...new Set(values)].sort().join(" ");
  const seen = { "title": document.title, "first line": all("#source .row")[0].textContent };
  seen["images"] = document.images.length;
  $("source").scrollTop = (LINE - 1) * ROW_HEIGHT;
  $("source").dispatchEvent(new Event("scroll"));
  all("#source .row").find((row) => row.firstChild.textContent === "LINE").click();
  seen["stages without light"] = all(".stage:enabled").filter((button) => {
    button.click();
    return !all("#code .lit").length || !all("#graph .lit").length;
  }).length;
  seen["last lit code"] = all("#code .lit").map((row) => row.textContent).join();
  seen["boxes"] = kinds(all(".cluster text").map((label) => label.textContent));
  seen["edges"] = kinds(all(".edge").map((edge) => edge.classList[1] ?? ""));
  seen["rows drawn"] = all(".row").length;
  document.body.replaceChildren(element("output", "",
      Object.entries(seen).map(([name, value]) => `${name}: ${value}`).join("\\n")));
});</script>"""

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1600,900",
    "--virtual-time-budget=60000",
    "--dump-dom",
]


def main(report: str, line: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        page.write_bytes(Path(report).read_bytes() + DRIVER.replace("LINE", line).encode())
        command = [os.environ.get("CHROMIUM", "chromium"), *FLAGS, f"--user-data-dir={folder}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        done = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, check=True)
    shown = re.search("<output[^>]*>(.*)</output>", done.stdout, re.DOTALL)
    print(html.unescape(shown[1]) if shown else f"the page failed:\n{done.stderr}")


if __name__ == "__main__":
    main(*sys.argv[1:])
