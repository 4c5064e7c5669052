"""Whole sessions with `weft debug`, on a shader with a divergent loop in an inlined call."""

import subprocess
import unittest
from pathlib import Path

from client import Client, Refused


class Sessions(unittest.TestCase):
    def launch(self, *flags, **fields):
        self.client = Client()
        self.addCleanup(self.client.close)
        flags = ["-T", "cs_6_0", "--set", "In=1,23,456,1789", *flags]
        self.client.ask("launch", program="digits.hlsl", args=flags, **fields)
        return self.client

    def start(self):
        self.client.ask("configurationDone")
        stop = self.client.wait("stopped")
        return stop["reason"], stop["threadId"] - 1

    def finish(self):
        self.client.ask("continue", threadId=1)
        status = self.client.wait("exited")["exitCode"]
        self.client.wait("terminated")
        return status

    def step(self, command, lane, *where):
        self.assertEqual(self.client.move(command, lane), ("step", lane))
        self.assertEqual(self.client.where(lane), list(where))

    def test_steps(self):
        for flags in [], ["-O3"], ["-DCALLED"]:
            with self.subTest(flags):
                self.steps(self.launch(*flags, stopOnEntry=True))

    def steps(self, client):
        self.assertEqual(self.start(), ("entry", 0))
        self.assertEqual(client.where(3), ["main:10"])
        self.assertEqual(client.values(3), {"i": "3"})
        self.step("next", 3, "main:11")
        self.step("next", 3, "main:12")
        self.assertEqual(client.active(), [3])
        self.assertEqual(client.where(0), ["main:11"])
        self.step("next", 3, "main:14")
        self.assertEqual(client.values(0, "Wave")["n"], "1 | 23 | 456 | 789")
        self.step("next", 0, "main:15")
        self.step("stepIn", 0, "DigitSum:5", "main:15")
        self.assertEqual(client.frames(0)[0]["source"]["path"], str(Path.cwd() / "digits.hlsli"))
        self.assertEqual(client.values(2), {"n": "456"})
        self.assertEqual(client.values(2, frame=1), {"i": "2", "n": "456", "pair": "(2, 0.5)"})
        for line in 6, 7, 8, 6:
            self.step("next", 0, f"DigitSum:{line}", "main:15")
        # Lane 0 has left the loop, and waits while the others finish.
        self.step("next", 0, "DigitSum:10", "main:15")
        self.assertEqual(client.values(0, "Wave")["sum"], "1 | 5 | 15 | 24")
        self.step("stepBack", 1, "DigitSum:6", "main:15")
        self.assertEqual(client.values(1, "Wave")["sum"], ". | 5 | 11 | 17")
        self.step("stepOut", 1, "main:15")
        self.step("next", 1, "main:16")
        self.assertEqual([client.evaluate(it, "total") for it in range(4)], ["1", "5", "15", "24"])
        self.step("stepBack", 1, "main:15")
        self.step("next", 1, "main:16")
        self.assertEqual(self.finish(), 0)
        printed = "".join(f"thread {i}: total {it}\n" for i, it in enumerate([1, 5, 15, 24]))
        self.assertEqual(client.output, printed + "Out = 24,15,5,1\n")

    def test_breakpoints(self):
        client = self.launch()
        client.break_at("digits.hlsli", {"line": 7})
        self.assertEqual(self.start(), ("breakpoint", 0))
        rounds = [
            {0: (1, 0), 1: (23, 0), 2: (456, 0), 3: (789, 0)},
            {1: (2, 3), 2: (45, 6), 3: (78, 9)},
            {2: (4, 11), 3: (7, 17)},
        ]

        def check(lanes):
            self.assertEqual(client.active(), list(lanes))
            for lane, (n, total) in lanes.items():
                self.assertEqual(client.values(lane), {"n": str(n), "sum": str(total)})

        check(rounds[0])
        for command, index in ("continue", 1), ("continue", 2), ("reverseContinue", 1):
            self.assertEqual(client.move(command), ("breakpoint", index))
            check(rounds[index])

        client.break_at("digits.hlsli", {"line": 8, "condition": "sum > 15 && n < 10"})
        self.assertEqual(client.move("continue"), ("breakpoint", 3))
        self.assertEqual(client.values(3), {"n": "7", "sum": "24"})
        self.assertEqual(client.move("reverseContinue"), ("entry", 0))

        client.break_at(
            "digits.hlsli", {"line": 10, "condition": "$lane == 2", "logMessage": "{sum}!"}
        )
        self.assertEqual(self.finish(), 0)
        self.assertIn("thread 2: 15!\nthread 0: total", client.output)

    def test_memory_goes_back_too(self):
        client = self.launch("--set", "Out=9*4", "--wave=2")
        client.break_at("digits.hlsl", {"line": 20})
        self.assertEqual(self.start(), ("breakpoint", 0))
        self.assertEqual(client.values(0, "Globals")["tile"], "{1, 5, 15, 24}")
        out = client.scope(0, "Globals")["Out"]
        self.assertEqual((out["value"], out["type"]), ("{24, 15, 9, 9}", "uint[4]"))
        page = client.children(out, filter="indexed", start=1, count=2)
        self.assertEqual(
            {name: it["value"] for name, it in page.items()}, {"[1]": "15", "[2]": "9"}
        )
        self.step("stepBack", 0, "main:19")
        self.assertEqual(client.evaluate(0, "Out"), "{9, 9, 9, 9}")
        self.step("stepBack", 0, "main:18")
        self.assertEqual(client.evaluate(0, "tile"), "{1, 5, undefined, undefined}")
        self.assertEqual(client.frames(2), [])

    def test_expressions(self):
        client = self.launch()
        client.break_at("digits.hlsl", {"line": 16})
        self.start()
        for expression, value in {
            "pair.yx": "(0.5, 2)",
            "pair.g * 3 + -1 - i / 2": "-0.5",
            "In[i + 1] % 100 << 1 | 1": "179",
            "(1 + 2) * 0x10 - 7 / 2": "45",
            "!Mode && pair.y == .5 && 1e-1 < 0.2f": "true",
            "tile[0] + 1": "undefined",
            "i == 9 && In[i] == 0": "false",
        }.items():
            self.assertEqual(client.evaluate(2, expression), value)
        for expression, error in {
            "sum": "no variable 'sum'",
            "In[4]": "no element 4",
            "pair.z": "no member 'z'",
            "pair > 1": "expected a scalar",
            "1 / (i - 2)": "division by zero",
            "(i": r"expected '\)'",
            "": "expected a name",
        }.items():
            self.assertRaisesRegex(Refused, error, client.evaluate, 2, expression)

    def test_race(self):
        client = self.launch("--set", "Mode=1")
        self.assertEqual(self.start(), ("exception", 0))
        self.assertEqual(client.where(0), ["main:19"])
        self.assertIn("reads tile[3] in a data race with thread 3", client.output)
        self.assertEqual(self.finish(), 0)
        self.assertRegex(client.output, r"digits.hlsl:17:\d+: note: thread 3 writes it here")

    def test_pause(self):
        client = self.launch("--set", "Mode=2", "--max-steps=1000000000000")
        client.break_at("digits.hlsl", {"line": 20})
        self.start()
        client.break_at("digits.hlsl")
        client.ask("continue", threadId=1)
        self.assertEqual(client.move("pause"), ("pause", 0))
        self.assertEqual(client.where(0), ["main:20"])
        self.assertGreater(int(client.evaluate(0, "n")), 1)

    def test_configuring_before_launching(self):
        client = self.client = Client()
        self.addCleanup(client.close)
        early = client.break_at(
            "digits.hlsl", {"line": 13}, {"line": 99}, {"line": 10, "condition": "i +"}
        )
        self.assertEqual([it["verified"] for it in early], [False] * 3)
        client.ask("configurationDone")
        self.assertRaisesRegex(Refused, "has not stopped", client.frames, 0)
        self.assertRaisesRegex(
            Refused, "missing.hlsl", client.ask, "launch", program="missing.hlsl"
        )
        client.ask("launch", program="digits.hlsl", args=["--expect", "Out=7"])
        placed = [client.wait("breakpoint")["breakpoint"] for _ in early]
        self.assertEqual(
            [(it["verified"], it["line"]) for it in placed], [(True, 14), (False, 99), (False, 10)]
        )
        self.assertEqual(client.wait("stopped")["hitBreakpointIds"], [early[0]["id"]])
        self.assertRaisesRegex(Refused, "does not know", client.ask, "goto")
        self.assertEqual(self.finish(), 1)
        self.assertIn("value 0 of Out is 0, not 7", client.output)

    def test_another_protocol(self):
        done = subprocess.run(
            ["weft", "debug"], input=b"Content-Length: 2\r\n\r\n{]", capture_output=True
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"not JSON", done.stderr)


if __name__ == "__main__":
    unittest.main()
