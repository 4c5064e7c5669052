"""Prints a shader of over 200 lines, with one remainder deep inside."""

print('#include "buffers.hlsli"\n')
for n in range(14):
    rare = "      y += (x + k) % 7;" if n == 9 else "      y += k;"
    print(f"""\
// Step {n} of the hash.
uint step{n}(uint x) {{
  uint y = x * {2 * n + 3};
  for (uint k = 0; k < {n % 3 + 2}; ++k) {{
    if ((y & {1 << n % 4}) != 0) {{
      y ^= y >> {n % 5 + 1};
    }} else {{
      y += x;
    }}
    if (k != 1) {{
{rare}
    }}
  }}
  return y + {n};
}}
""")
print("[numthreads(4, 1, 1)]\nvoid main(uint i : SV_GroupIndex) {\n  uint x = In[i];")
for n in range(14):
    print(f"  x = step{n}(x);")
print("  Out[i] = x;\n}")
