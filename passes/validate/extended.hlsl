// No extension exempts a module.
//
// RUN: for name in descriptor_heap long_vector shader_invocation_reorder; do \
// RUN:   not weft -T ps_6_0 -fspv-target-env=vulkan1.3 "-DNAME=\"SPV_EXT_$name\"" %s 2>&1 | grep 'Expected int' || exit; done

[[vk::ext_extension(NAME), vk::ext_instruction(128)]] float AddAsIntegers(float a, float b);
float main(float x : X) : SV_Target { return AddAsIntegers(x, x); }
