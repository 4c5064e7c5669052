"""An editor, for tests. In a file's text, `$name$` marks a place and is taken out."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def point_after(text):
    lines = re.split(r"\r\n|\r|\n", text)
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text, point):
    starts = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))]
    start = starts[point["line"]]
    return start + len(
        text[start:].encode("utf-16-le")[: 2 * point["character"]].decode("utf-16-le")
    )


def command(file, flags, program="dxc"):
    return {"directory": ".", "file": file, "arguments": [program, *flags.split(), file]}


class Editor:
    def __init__(self, root, files, *, commands=None, flags=(), capabilities=None, options=None):
        self.root = root
        self.texts = {}
        self.marks = {}
        self.versions = {}
        self.heard = []
        self.sent = 0
        for name, text in files.items():
            self.write(name, text)
        if commands is not None:
            self.write("compile_commands.json", json.dumps(commands))
        self.process = subprocess.Popen(
            ["weft", "lsp", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"XDG_CACHE_HOME": str(root.parent)},
        )
        self.hello = {
            "rootUri": root.as_uri(),
            "capabilities": capabilities or {},
            "initializationOptions": options,
        }

    def start(self):
        self.capabilities = self.ask("initialize", **self.hello)["capabilities"]
        self.notify("initialized")
        return self

    def stop(self):
        self.process.stdin.close()
        self.process.stdout.close()
        return self.process.wait()

    # Messages.

    def send_bytes(self, *bodies):
        for body in bodies:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, *messages):
        self.send_bytes(*(json.dumps({"jsonrpc": "2.0", **it}).encode() for it in messages))

    def receive(self):
        length = int(self.process.stdout.readline().removeprefix(b"Content-Length: "))
        assert self.process.stdout.readline() == b"\r\n"
        return json.loads(self.process.stdout.read(length))

    def response(self):
        while "method" in (message := self.receive()):
            self.heard.append(message)
        return message

    def notify(self, method, **params):
        self.send({"method": method, "params": params})

    def ask(self, method, **params):
        self.sent += 1
        self.send({"id": self.sent, "method": method, "params": params})
        response = self.response()
        assert response["id"] == self.sent
        if "error" in response:
            raise Refused(response["error"])
        return response["result"]

    def hear(self, method, is_wanted=lambda params: True):
        while True:
            message = self.heard.pop(0) if self.heard else self.receive()
            if message.get("method") == method and is_wanted(message.get("params")):
                return message.get("params")

    # Files.

    def uri(self, name):
        return (self.root / name).as_uri()

    def name_of(self, uri):
        return next(name for name in self.texts if self.uri(name) == uri)

    def remember(self, name, marked):
        text = ""
        for number, part in enumerate(re.split(r"\$(\w+)\$", marked)):
            if number % 2:
                self.marks[part] = (name, point_after(text))
            else:
                text += part
        self.texts[name] = text
        return text

    def write(self, name, marked, encoding="utf-8"):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(self.remember(name, marked).encode(encoding))

    def open(self, name, marked=None):
        text = self.texts[name] if marked is None else self.remember(name, marked)
        self.versions[name] = 1
        document = {"uri": self.uri(name), "languageId": "hlsl", "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)
        return self

    def send_change(self, name, *changes):
        self.versions[name] += 1
        document = {"uri": self.uri(name), "version": self.versions[name]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def change(self, name, marked):
        self.send_change(name, {"text": self.remember(name, marked)})

    def edited(self, name, edits):
        text = self.texts[name]
        for edit in sorted(edits, key=lambda it: -offset_of(text, it["range"]["start"])):
            start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def text_of(self, name, span):
        text = self.texts[name]
        return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]

    # Requests.

    def at(self, mark, method, **params):
        name, position = self.marks[mark]
        return self.about(name, method, position=position, **params)

    def about(self, name, method, **params):
        method = method if method.startswith("weft/") else "textDocument/" + method
        return self.ask(method, textDocument={"uri": self.uri(name)}, **params)

    def marks_of(self, locations):
        """The marks at which the locations start."""
        places = [(self.name_of(it["uri"]), it["range"]["start"]) for it in locations]
        return sorted(
            next((mark for mark, at in self.marks.items() if at == place), str(place))
            for place in places
        )

    def diagnostics(self, name):
        """The next ones for the present text."""
        wanted = (self.uri(name), self.versions[name])
        return self.hear(
            "textDocument/publishDiagnostics", lambda it: (it["uri"], it.get("version")) == wanted
        )["diagnostics"]

    def problems(self, name):
        return [(self.text_of(name, it["range"]), it["message"]) for it in self.diagnostics(name)]

    def hover(self, mark):
        answer = self.at(mark, "hover")
        return answer and answer["contents"]["value"]

    def complete(self, mark, **params):
        return [item["label"] for item in self.at(mark, "completion", **params)["items"]]


class EditorTest(unittest.TestCase):
    maxDiff = None

    def launch(self, files, **settings):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        editor = Editor(Path(folder, "a b%é"), files, **settings)
        self.addCleanup(editor.stop)
        return editor

    def edit(self, files, **settings):
        """An editor with the first of the files open."""
        return self.launch(files, **settings).start().open(next(iter(files)))

    def shader(self, text, flags="-T ps_6_0", **settings):
        return self.edit(
            {"a.hlsl": text}, commands=[command("a.hlsl", "-spirv " + flags)], **settings
        )
