"""Prints a function with as many nested selections as the argument says."""

import sys

depth = int(sys.argv[1])
print('%file = OpString "deep.hlsl"\n%void = OpTypeVoid\n%bool = OpTypeBool')
print("%true = OpConstantTrue %bool\n%type = OpTypeFunction %void")
print("%main = OpFunction %void None %type\n%in0 = OpLabel")
for i in range(1, depth + 1):
    print(f"OpLine %file {i} 1\nOpSelectionMerge %out{i} None")
    print(f"OpBranchConditional %true %in{i} %out{i}\n%in{i} = OpLabel")
for i in range(depth, 0, -1):
    print(f"OpBranch %out{i}\n%out{i} = OpLabel")
print("OpReturn\nOpFunctionEnd")
