"""A client of the Debug Adapter Protocol, for tests."""

import json
import subprocess
from pathlib import Path


class Refused(Exception):
    pass


class Client:
    def __init__(self):
        self.process = subprocess.Popen(
            ["weft", "debug"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.sent = 0
        self.events = []
        self.output = ""
        self.capabilities = self.ask("initialize", adapterID="weft")
        self.wait("initialized")

    def close(self):
        self.ask("disconnect")
        assert self.process.wait() == 0
        self.process.stdin.close()
        self.process.stdout.close()

    def receive(self):
        length = int(self.process.stdout.readline().removeprefix(b"Content-Length: "))
        assert self.process.stdout.readline() == b"\r\n"
        message = json.loads(self.process.stdout.read(length))
        if message.get("event") == "output":
            self.output += message["body"]["output"]
        elif message["type"] == "event":
            self.events.append(message)
        return message

    def ask(self, command, **arguments):
        self.sent += 1
        request = {"seq": self.sent, "type": "request", "command": command, "arguments": arguments}
        text = json.dumps(request).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(text), text))
        self.process.stdin.flush()
        while (response := self.receive())["type"] != "response":
            pass
        assert response["request_seq"] == self.sent
        if not response["success"]:
            raise Refused(response["message"])
        return response["body"]

    def wait(self, event):
        """The next event, which must be this one."""
        while not self.events:
            self.receive()
        message = self.events.pop(0)
        assert message["event"] == event, (message, self.output)
        return message["body"]

    def break_at(self, file, *breakpoints):
        source = {"path": str(Path(file).absolute())}
        return self.ask("setBreakpoints", source=source, breakpoints=breakpoints)["breakpoints"]

    def move(self, command, lane=0):
        """Gives the reason for the stop, and the lane that has stopped."""
        self.ask(command, threadId=lane + 1)
        stop = self.wait("stopped")
        return stop["reason"], stop["threadId"] - 1

    def frames(self, lane):
        return self.ask("stackTrace", threadId=lane + 1)["stackFrames"]

    def where(self, lane):
        return [f"{frame['name']}:{frame['line']}" for frame in self.frames(lane)]

    def active(self):
        threads = self.ask("threads")["threads"]
        return [it["id"] - 1 for it in threads if not it["name"].endswith(("inactive", "ended"))]

    def children(self, parent, **page):
        listed = self.ask("variables", variablesReference=parent["variablesReference"], **page)
        return {it["name"]: it for it in listed["variables"]}

    def scope(self, lane, name, frame=0):
        scopes = self.ask("scopes", frameId=self.frames(lane)[frame]["id"])["scopes"]
        return self.children(next(it for it in scopes if it["name"] == name))

    def values(self, lane, scope="Locals", frame=0):
        return {name: it["value"] for name, it in self.scope(lane, scope, frame).items()}

    def evaluate(self, lane, expression):
        frame = self.frames(lane)[0]["id"]
        return self.ask("evaluate", expression=expression, frameId=frame)["result"]
