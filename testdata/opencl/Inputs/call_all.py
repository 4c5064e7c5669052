"""Reads Clang's dump of opencl-c.h, and writes a function that calls each declaration.

    call_all.py SKIPPED [WANTED] < dump

Both are regular expressions for a declaration, written as `name(float4, int)`.
"""

import re
import sys

skipped, wanted = (*sys.argv[1:], "")[:2]
declaration = re.compile(r"^.-FunctionDecl .* (\w+) '([^(']*)\((.*?)\)'")
print("#pragma OPENCL EXTENSION cl_khr_fp16 : enable")
for number, line in enumerate(sys.stdin):
    if not (match := declaration.match(line)) or " implicit " in line:
        continue
    name, result, parameters = match.groups()
    parameters = re.sub(r"\*(const )?__private", "*", parameters)
    types = [it for it in parameters.split(", ") if it not in ("void", "...")]
    types = [it if "*" in it else it.replace("__private ", "") for it in types]
    text = f"{name}({', '.join(types)})"
    if re.search(skipped, text) or not re.search(wanted, text):
        continue
    # The size of a cluster must be a constant.
    values = [f"a{i}" for i in range(len(types))]
    if "clustered" in name:
        values[-1] = "2u"
    head = ", ".join(f"{it} a{i}" for i, it in enumerate(types)) or "void"
    print(f"{result} f{number}({head}) {{ return {name}({', '.join(values)}); }}")
