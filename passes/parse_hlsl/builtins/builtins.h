// HLSL's built-in functions, objects, methods and constants, as the rest of the front end sees
// them. All are rows of constant tables, looked up on use. Names in `vk` carry their "vk::".

#ifndef PASSES_PARSE_HLSL_BUILTINS_BUILTINS_H_
#define PASSES_PARSE_HLSL_BUILTINS_BUILTINS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/types/type.h"

namespace weft::hlsl {

struct BuiltinRow;

enum class Passing : uint8_t {
  kIn,         // a value
  kOut,        // a pointer to a temporary, which is then converted and copied to the argument
  kInOut,      // the same, and copied in first
  kReference,  // the address of the argument itself, which must have the parameter's type
};

struct BuiltinParameter {
  const Type* type;
  Passing passing = Passing::kIn;
};

// One way to call a built-in. The caller ranks these with the user's overloads, and converts the
// arguments.
struct BuiltinSignature {
  enum class Result : uint8_t {
    kValue,
    kAddress,       // an lvalue, such as an element of an RWStructuredBuffer; emitted as a pointer
    kConstAddress,  // the same, but read-only
    kTexel,         // an lvalue in an image: emitted as its value; see EmitTexelStore
  };

  const BuiltinRow* row = nullptr;
  const Type* result = nullptr;
  Result result_kind = Result::kValue;
  llvm::SmallVector<BuiltinParameter, 4> parameters;
  uint32_t constant_arguments = 0;  // of a call: a bit for each that is a constant expression
};

// A call as written.
struct BuiltinUse {
  // Subscripts are the methods "operator[]", "mips[][]" and "sample[][]". The constructor of an
  // object type is its method "constructor", emitted without an object value.
  llvm::StringRef name;
  const Type* object = nullptr;  // null for a free function
  llvm::ArrayRef<const Type*> type_arguments = {};
  llvm::ArrayRef<int64_t> value_arguments = {};  // template arguments that are numbers
  llvm::ArrayRef<const Type*> arguments = {};    // plain; enums are their underlying types
};

// Whether there is a function, or with `object` a method, of this name.
bool IsBuiltin(llvm::StringRef name, const Type* object = nullptr);

// Appends the signatures that the arguments' number and shapes allow. No parameter or result has a
// literal type.
void FindBuiltinSignatures(TypeTable& types, const BuiltinUse& use,
                           llvm::SmallVectorImpl<BuiltinSignature>& signatures);

llvm::StringRef NameOf(const BuiltinSignature& signature);

// Whether DXC's intrinsic refuses these arguments, so that a shader may have its own for them.
bool IsBeyondDxc(const BuiltinSignature& signature, llvm::ArrayRef<const Type*> arguments);

// Whether it is `select` on numbers.
bool IsChoice(const BuiltinSignature& signature);

// Whether this argument goes to another shader or to the host, as a payload or a printed value
// does.
bool TakesShaderData(const BuiltinSignature& signature, size_t argument);

// Whether a call does more than give its value.
bool HasEffect(const BuiltinSignature& signature);

// The signature that works on whole values of the type `literal`, if the result follows the
// arguments' type. It is only for folding: `sin` has no 64-bit instruction.
std::optional<BuiltinSignature> OnLiterals(TypeTable& types, BuiltinSignature signature,
                                           Scalar literal);

// Every form of a built-in in words, for the notes under a failed call.
std::vector<std::string> DescribeBuiltin(llvm::StringRef name, const Type* object = nullptr);

// The names of all functions, or of an object's methods, to suggest a near one.
std::vector<llvm::StringRef> BuiltinNames(const Type* object = nullptr);

// Texture2D, vk::SubpassInput and so on, or null.
const ObjectKind* FindObjectKind(llvm::StringRef name);

// RayDesc, RAY_FLAG and the other built-in structs and aliases, or null.
const Type* FindBuiltinType(TypeTable& types, llvm::StringRef name);

// RAY_FLAG_NONE, vk::DeviceScope and the other built-in `uint` constants.
std::optional<uint32_t> FindBuiltinConstant(llvm::StringRef name);

// The names that FindObjectKind and FindBuiltinType know, and those that FindBuiltinConstant does.
std::vector<llvm::StringRef> BuiltinTypeNames();
std::vector<llvm::StringRef> BuiltinConstantNames();

// For a name that HLSL has and weft lacks, the feature that it is part of: "sampler feedback".
// Otherwise empty.
llvm::StringRef UnsupportedFeature(llvm::StringRef name);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_BUILTINS_BUILTINS_H_
