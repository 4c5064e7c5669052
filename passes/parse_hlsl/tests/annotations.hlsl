// Attributes, registers and offsets.
// RUN: %S/Inputs/verify.py %s

int Uniform;
[[vk::binding(Uniform)]] Texture2D A;  // error: the argument of 'vk::binding' is not a constant
Texture2D B : register(tx);  // error: 'tx' is not a register, such as 't0' or 'space1'
Texture2D C : register(t0, spacex);  // error: 'spacex' is not a register, such as 't0' or 'space1'
Texture2D D : register(t0[Uniform]);  // error: a register's offset is not a constant
cbuffer Offsets {
  int a : packoffset(b0);
  // error: 'packoffset' takes a register and maybe a component, such as 'c1.y'
  int b : packoffset(c0.q);
  // error: 'packoffset' takes a register and maybe a component, such as 'c1.y'
}
