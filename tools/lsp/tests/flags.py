# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""Where a file's flags come from, and the choice among them."""

import json
import subprocess
import unittest

from client import EditorTest, Refused, command

SHADER = "static const int $mode$kMode = MODE;\nfloat4 main() : SV_Target { return kMode; }\n"
START = {"line": 0, "character": 0}


class Flags(EditorTest):
    def assert_mode(self, editor, mode):
        self.assertEqual(editor.hover("mode"), f"static const int kMode = {mode}")

    def test_forms_of_a_command(self):
        for entry in [
            command("a.hlsl", "-T ps_6_0 -D MODE=3", "/opt/bin/weft"),
            command("a.hlsl", "C:\\sdk\\DXC.exe /T ps_6_0 /DMODE=3", "wine"),
            command("a.hlsl", "-T ps_6_0 @flags.txt"),
            command("a.hlsl", "-enable-16bit-types -Frs x --odd 1 -T ps_6_2 -D MODE=3 -HV 1"),
            command("a.hlsl", "-T ps_6_0 -D MODE=3 --pipeline=absent.lua", "weft"),
            {"directory": ".", "file": "a.hlsl", "command": "dxc -T ps_6_0 '-DMODE=1 + 2' a.hlsl"},
        ]:
            other = command("a.cc", "-DMODE=9", "clang++")
            editor = self.edit(
                {"a.hlsl": SHADER, "flags.txt": "-D MODE=3"}, commands=[7, other, entry]
            )
            self.assertEqual(editor.problems("a.hlsl"), [], entry)
            self.assert_mode(editor, 3)

    def test_where_the_list_is(self):
        entry = command("../src/a.hlsl", "-T ps_6_0 -I ../include")
        files = {"src/a.hlsl": '#include "mode.h"\n' + SHADER, "include/mode.h": "#define MODE 4"}
        for folder, settings in [
            ("build", {}),
            ("out", {"flags": ["--compile-commands=out"]}),
            ("out", {"options": {"compileCommands": "out/compile_commands.json"}}),
        ]:
            listed = {folder + "/compile_commands.json": json.dumps([entry])}
            self.assert_mode(self.edit(files | listed, **settings), 4)

    def test_the_list_changes(self):
        editor = self.shader(SHADER, "-T ps_6_0 -D MODE=1")
        self.assert_mode(editor, 1)
        editor.write("compile_commands.json", json.dumps([command("a.hlsl", "-D MODE=22")]))
        self.assert_mode(editor, 22)
        editor.write("compile_commands.json", "[{")
        self.assert_mode(editor, 22)
        self.assertIn("is not JSON", editor.hear("window/showMessage")["message"])

    def test_a_batch_list_and_what_batch_writes(self):
        files = {"a.hlsl": SHADER, "list.txt": "-T ps_6_0 a.hlsl -D MODE={5,6} -Fo out/{MODE}.spv"}
        written = self.launch(files)
        batch = [
            "weft",
            "batch",
            "list.txt",
            "--quiet",
            "--compile-commands=build/compile_commands.json",
        ]
        subprocess.run(batch, cwd=written.root, check=True)
        for editor in [
            written.start().open("a.hlsl"),
            self.edit(files, flags=["--batch=list.txt"]),
        ]:
            labels = [it["label"] for it in editor.about("a.hlsl", "weft/permutations")]
            self.assertEqual(labels, ["a.hlsl ps main MODE=5", "a.hlsl ps main MODE=6"])
            self.assert_mode(editor, 5)

    def test_choosing_a_permutation(self):
        files = {
            "a.hlsl": '#include "h.h"\n' + SHADER,
            "h.h": "static const int $h$kTwice = 2 * MODE;",
        }
        commands = [command("a.hlsl", f"-T ps_6_0 -D ALL -D MODE={mode}") for mode in (1, 2)]
        editor = self.edit(files, commands=commands).open("h.h")
        self.assertIn("= 2", editor.hover("h"))
        [action] = editor.about("a.hlsl", "codeAction", range={"start": START, "end": START})
        self.assertEqual(action["title"], "See as a.hlsl ps main MODE=2")
        editor.ask("workspace/executeCommand", **action["command"])
        self.assert_mode(editor, 2)
        self.assertIn("= 4", editor.hover("h"))
        with self.assertRaisesRegex(Refused, "no permutation"):
            arguments = [editor.uri("a.hlsl"), "b.hlsl"]
            editor.ask(
                "workspace/executeCommand", command="weft.choosePermutation", arguments=arguments
            )

    def test_a_header_is_seen_through_a_shader(self):
        files = {
            "inc/Inner.hlsli": "Light Make() { Light l = { MODE }; return l; }\n" + SHADER,
            "inc/outer.hlsli": '#define INNER "inner.hlsli"\n#include INNER\n',
            "off.hlsl": "#if 0\n#include <outer.hlsli>\n#endif\n",
            "on.hlsl": "struct Light { int power; };\n#include <outer.hlsli>\nwrong;",
        }
        flags = "-T ps_6_0 -I inc -D MODE=8"
        editor = self.edit(files, commands=[command("off.hlsl", flags), command("on.hlsl", flags)])
        self.assertEqual(editor.problems("inc/Inner.hlsli"), [])
        self.assert_mode(editor, 8)

    def test_a_header_without_any_command(self):
        files = {"h.hlsli": "Light Make();", "a.hlsl": 'struct Light {};\n#include "h.hlsli"'}
        self.assertEqual(self.edit(files).problems("h.hlsli"), [])
        rootless = self.launch(files)
        rootless.hello["rootUri"] = None
        self.assertEqual(rootless.start().open("h.hlsli").problems("h.hlsli"), [])

    def test_a_file_without_an_entry(self):
        text = '#include "common/h.h"\nfloat16_t f() { return WaveActiveSum(float16_t(kOne)); }'
        editor = self.edit({"effects/b.hlsl": text, "common/h.h": "static const int kOne = 1;"})
        self.assertEqual(editor.problems("effects/b.hlsl"), [])

    def test_16_bit_types_in_a_header(self):
        editor = self.edit({"a.hlsl": '#include "h.h"', "h.h": "static const float16_t v = 1;"})
        self.assertEqual(editor.problems("a.hlsl"), [])

    def test_a_new_file_borrows_from_its_neighbour(self):
        commands = [command(f"{it}/a.hlsl", f"-T cs_6_0 -E Go -D MODE={it}") for it in (1, 2)]
        editor = self.launch({}, commands=commands).start().open("2/new.hlsl", SHADER)
        self.assertEqual(editor.problems("2/new.hlsl"), [])
        self.assert_mode(editor, 2)

    def test_a_command_for_dxil(self):
        text = "#ifdef __spirv__\n#error\n#endif\ncbuffer C { float a[2]; float $b$b; };"
        for name in ["a.hlsl", "beside.hlsl"]:
            editor = self.edit({name: text}, commands=[command("a.hlsl", "-T lib_6_3")])
            self.assertEqual(editor.problems(name), [])
            self.assertIn("offset 20,", editor.hover("b"))

    def test_flags_for_every_shader(self):
        self.assert_mode(self.edit({"a.hlsl": SHADER}, flags=["-DMODE=7"]), 7)
        self.assert_mode(self.shader(SHADER, options={"flags": ["-DMODE=8"]}), 8)


unittest.main()
