// The arguments of built-in templates.
// RUN: %S/Inputs/verify.py %s

struct Holder { Texture2D image; };
struct Five { float4 a; float b; };

static vector<float, 5> a;  // error: 'vector' takes a scalar type and a length from 1 to 4, ...
static matrix<Five, 2, 2> b;  // error: 'matrix' takes a scalar type and sizes from 1 to 4
Texture2D<Five> c;  // error: 'Texture2D' takes a type of one to four scalars
Texture2DMS<void> d;
// error: 'Texture2DMS' takes a type of one to four scalars, and maybe a number
StructuredBuffer<Holder> e;  // error: 'StructuredBuffer' takes a type without resources
SamplerState<int> f;  // error: 'SamplerState' takes other arguments
void Patch(InputPatch<Five, 33> g);
// error: 'InputPatch' takes a type without resources, and maybe a number
static vk::SpirvType<0, 4, 4> h;  // error: 'vk::SpirvType' takes other arguments
static vk::ext_type<1> i;
// error: 'vk::ext_type' takes the number of an earlier [[vk::ext_type_def]]
typedef vk::Literal<int> J;  // error: 'vk::Literal' takes other arguments
typedef vk::integral_constant<float, 1> K;  // error: 'vk::integral_constant' takes other arguments
