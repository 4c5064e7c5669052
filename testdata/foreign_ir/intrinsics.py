"""Prints a case for each of LLVM's integer or floating-point operations, at each given type."""

import sys
from collections.abc import Iterator

from testdata.foreign_ir.compare import FLOAT_FORMATS, Type

# `T` is the type, `B` booleans and `I` words of its shape, and `S` its scalar. `%n` is less than
# its width. `%r` is the result, of the type before the colon.
INTEGERS = {
    **{op: f"T: %r = {op} T %a, %b" for op in ["add", "sub", "mul", "xor"]},
    **{op: f"T: %r = {op} T %a, %n" for op in ["shl", "lshr", "ashr"]},
    **{op: f"B: %r = icmp {op} T %a, %b" for op in ["eq", "ne", "ult", "uge", "slt", "sge"]},
    **{op: f"T: %r = {op} T %a, %d" for op in ["udiv", "urem", "sdiv", "srem"]},
    **{op: f"T: %r = call T @llvm.{op}(T %a)" for op in ["ctpop", "bitreverse"]},
    **{op: f"T: %r = call T @llvm.{op}(T %a, i1 false)" for op in ["abs", "ctlz", "cttz"]},
    **{op: f"T: %r = call T @llvm.{op}(T %a, T %b, T %c)" for op in ["fshl", "fshr"]},
    **{
        sign + op: template.replace("OP", sign + op)
        for sign in "su"
        for ops, template in [
            (["max", "min", "add.sat", "sub.sat"], "T: %r = call T @llvm.OP(T %a, T %b)"),
            (["shl.sat"], "T: %r = call T @llvm.OP(T %a, T %n)"),
            (["mul.fix", "mul.fix.sat"], "T: %r = call T @llvm.OP(T %a, T %b, i32 1)"),
            (["cmp"], "I: %r = call I @llvm.OP(T %a, T %b)"),
            (
                ["add.with.overflow", "sub.with.overflow", "mul.with.overflow"],
                "T: %p = call {T, B} @llvm.OP(T %a, T %b); %v = extractvalue {T, B} %p, 0;"
                "%o = extractvalue {T, B} %p, 1; %e = sext B %o to T; %r = xor T %v, %e",
            ),
        ]
        for op in ops
    },
}
INTEGER_VECTORS = {
    f"reduce.{op}": f"S: %r = call S @llvm.vector.reduce.{op}(T %a)"
    for op in ["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"]
} | {
    "reverse": "T: %r = call T @llvm.vector.reverse(T %a)",
    "splice.left": "T: %r = call T @llvm.vector.splice.left(T %a, T %b, i32 1)",
    "splice.right": "T: %r = call T @llvm.vector.splice.right(T %a, T %b, i32 1)",
}

# `%x` is finite. A result in `%f` may be any NaN.
FLOATS = {
    **{
        op: f"T: %f = call T @llvm.{op}(T %a, T %b)"
        for op in ["maximum", "minimum", "maximumnum", "minimumnum", "copysign"]
    },
    **{op: f"T: %f = call T @llvm.{op}(T %x)" for op in ["round", "roundeven", "trunc", "floor"]},
    **{op: f"I: %r = call I @llvm.{op}(T %a)" for op in ["fptosi.sat", "fptoui.sat"]},
    "lrint": "I: %r = call I @llvm.lrint(T %x)",
    "class": "B: %r = call B @llvm.is.fpclass(T %a, i32 291)",
    "frexp": "I: %p = call {T, I} @llvm.frexp(T %x); %r = extractvalue {T, I} %p, 1",
    "modf": "T: %p = call {T, T} @llvm.modf(T %x); %f = extractvalue {T, T} %p, 1",
}
FLOAT_VECTORS = {
    **{
        f"reduce.{op}": f"S: %f = call S @llvm.vector.reduce.{op}(T %a)"
        for op in ["fmaximum", "fminimum"]
    },
    **{
        f"reduce.{op}": f"S: %z = call S @llvm.vector.reduce.{op}(T %a); %f = fadd S %z, 1.0"
        for op in ["fmax", "fmin"]
    },
    "reduce.fadd": "S: %f = call S @llvm.vector.reduce.fadd(S 1.0, T %x)",
}


def cases(type_: Type) -> Iterator[str]:
    def shaped(scalar: str) -> str:
        return f"<{type_.count} x {scalar}>" if type_.count > 1 else scalar

    def constant(number: float) -> str:
        return f"splat (S {number})" if type_.count > 1 else str(number)

    if type_.scalar in FLOAT_FORMATS:
        table = FLOATS | (FLOAT_VECTORS if type_.count > 1 else {})
        start = "%fin = call B @llvm.is.fpclass(T %a, i32 504);"
        start += f"%x = select B %fin, T %a, T {constant(1.5)}"
    else:
        table = INTEGERS | (INTEGER_VECTORS if type_.count > 1 else {})
        # A divisor is neither 0 nor -1.
        start = (
            f"%n = urem T %b, {constant(type_.width)};"
            f"%even = and T %b, {constant(-4)}; %d = or T %even, {constant(2)}"
        )
    names = {"T": type_.text, "S": type_.scalar, "B": shaped("i1"), "I": shaped("i32")}
    for name, template in table.items():
        if name == "modf" and type_.scalar == "half":
            continue  # and lli this
        result, body = template.split(": ", 1)
        if "%f =" in body:
            truth = "B" if result == "T" else "i1"
            body += f"; %nan = fcmp uno {result} %f, %f"
            body += f"; %r = select {truth} %nan, {result} poison, {result} %f".replace(
                "poison", constant(77.0) if result == "T" else "77.0"
            )
        text = (
            f"define {result} @{name}.{type_.count}x{type_.scalar}(T %a, T %b, T %c) {{"
            f";{start};{body};ret {result} %r;}}"
        )
        yield "".join(names.get(letter, letter) for letter in text).replace(";", "\n")


if __name__ == "__main__":
    for text in sys.argv[1:]:
        print(*cases(Type(text)), sep="\n")
