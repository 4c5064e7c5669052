// A library is valid if its parts are, and no part is large.

#include "passes/validate/parts.h"

#include <algorithm>
#include <string>

#include "gtest/gtest.h"
#include "llvm/Support/FormatVariadic.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/text.h"
#include "pipeline/spirv/validation.h"

namespace weft::validate {
namespace {

using llvm::formatv;
using spirv::Module;
using spirv::Section;

struct Library {
  // Each has a variable of a type of its own.
  explicit Library(unsigned count) {
    for (unsigned i = 0; i < count; ++i) {
      entry_points += formatv("OpEntryPoint GLCompute %f{0} \"f{0}\" %v{0}\n", i);
      modes += formatv("OpExecutionMode %f{0} LocalSize 1 1 1\n", i);
      globals += formatv(
          "%s{0} = OpTypeStruct %uint\n%p{0} = OpTypePointer Workgroup %s{0}\n"
          "%v{0} = OpVariable %p{0} Workgroup\n",
          i);
      AddFunction(formatv("f{0}", i), formatv("%x{0} = OpLoad %s{0} %v{0}\n", i));
    }
  }

  void AddFunction(const std::string& name, const std::string& body) {
    functions += formatv(
        "%{0} = OpFunction %void None %F\n%in_{0} = OpLabel\n{1}\nOpReturn\nOpFunctionEnd\n", name,
        body);
  }

  Module Assemble() const {
    const std::string text = "; Version: 1.5\nOpCapability Shader\n" + preamble +
                             "OpMemoryModel Logical GLSL450\n" + entry_points + modes +
                             annotations + R"(
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      %one = OpConstant %uint 1
      %F = OpTypeFunction %void
    )" + globals + functions;
    return llvm::cantFail(spirv::Decode(llvm::cantFail(spirv::Assemble(text))));
  }

  std::string preamble, entry_points, modes, annotations, globals, functions;
};

bool IsValid(const Module& module) {
  return !spirv::Validate(Encode(module), {SPV_ENV_UNIVERSAL_1_6, spirv::BlockLayout::kRelaxed});
}

void ExpectVerdict(const Library& library, bool is_valid) {
  const Module module = library.Assemble();
  EXPECT_EQ(IsValid(module), is_valid);
  EXPECT_EQ(AllParts(module, IsValid, 1), is_valid);
}

TEST(Parts, DoNotGrowWithTheLibrary) {
  const auto largest_part = [](unsigned entry_points) {
    size_t largest = 0;
    size_t seen = 0;
    EXPECT_TRUE(AllParts(Library(entry_points).Assemble(), [&](const Module& part) {
      largest = std::max(largest, Encode(part).size());
      seen += part[Section::kEntryPoints].size();
      return IsValid(part);
    }));
    EXPECT_EQ(seen, entry_points);
    return largest;
  };
  EXPECT_EQ(largest_part(600), largest_part(1000));
}

TEST(Parts, AreFewIfTheyShareMuch) {
  Library library(100);
  for (unsigned i = 0; i < 5000; ++i) {
    library.globals += formatv("%c{0} = OpSpecConstant %uint {0}\n", i);
  }
  unsigned parts = 0;
  EXPECT_TRUE(AllParts(library.Assemble(), [&](const Module&) { return ++parts <= 5; }, 1));
  EXPECT_GT(parts, 1U);
}

TEST(Parts, HaveWhatNoEntryPointReaches) {
  Library library(4);
  library.AddFunction("unused", "%sum = OpIAdd %uint %one %one");
  ExpectVerdict(library, true);

  Library with_function = library;
  with_function.AddFunction("wrong", "%other = OpFAdd %uint %one %one");
  ExpectVerdict(with_function, false);

  library.globals += "%wrong = OpVariable %p0 Private\n";
  ExpectVerdict(library, false);
}

TEST(Parts, HaveWhatIsSaidOfThem) {
  Library library(4);
  library.annotations = "OpDecorate %v1 ArrayStride 4\n";
  ExpectVerdict(library, false);
}

TEST(Parts, HideNoCallOfAnEntryPoint) {
  Library library(4);
  library.AddFunction("caller", "%called = OpFunctionCall %void %f0");
  ExpectVerdict(library, false);
}

TEST(Parts, HideNoNameThatIsTakenTwice) {
  for (const std::string model : {"Vertex", "GLCompute"}) {
    Library library(4);
    library.entry_points += "OpEntryPoint " + model + " %again \"f0\"\n";
    library.AddFunction("again", "");
    ExpectVerdict(library, model == "Vertex");
  }
}

TEST(Parts, HideNoMixOfMeshExtensions) {
  for (const std::string second : {"TaskNV", "TaskEXT"}) {
    Library library(4);
    library.preamble =
        "OpCapability MeshShadingNV\nOpCapability MeshShadingEXT\n"
        "OpExtension \"SPV_NV_mesh_shader\"\nOpExtension \"SPV_EXT_mesh_shader\"\n";
    library.entry_points += "OpEntryPoint TaskNV %a \"a\"\nOpEntryPoint " + second + " %b \"b\"\n";
    library.AddFunction("a", "");
    library.AddFunction("b", "");
    ExpectVerdict(library, second == "TaskNV");
  }
}

TEST(Parts, HideNoTypeThatIsDeclaredTwice) {
  Library library(4);
  library.globals += "%pair = OpTypeVector %uint 2\n%same = OpTypeVector %uint 2\n";
  library.entry_points = "OpEntryPoint Vertex %first \"first\"\n" + library.entry_points;
  library.AddFunction("first", "%some = OpUndef %pair");
  ExpectVerdict(library, false);
}

TEST(Parts, HideNoLateDeclaration) {
  const std::string declaration = "%imported = OpFunction %void None %F\nOpFunctionEnd\n";
  for (const bool is_first : {true, false}) {
    Library library(4);
    library.preamble = "OpCapability Linkage\n";
    library.annotations = "OpDecorate %imported LinkageAttributes \"imported\" Import\n";
    library.functions.insert(is_first ? 0 : library.functions.find("%f1 ="), declaration);
    ExpectVerdict(library, is_first);
  }
}

// A variable pointer may not point into a matrix.
TEST(Parts, HideNoPointerThatOneEntryPointLeavesForAnother) {
  for (const std::string type : {"OpTypeArray %pair %one", "OpTypeMatrix %pair 2"}) {
    Library library(4);
    library.preamble = "OpCapability VariablePointers\n";
    library.entry_points = "OpEntryPoint GLCompute %a \"a\" %whole %slot\n" + library.entry_points +
                           "OpEntryPoint GLCompute %b \"b\" %slot\n";
    library.globals +=
        "%float = OpTypeFloat 32\n%pair = OpTypeVector %float 2\n%pairs = " + type + R"(
      %zero = OpConstant %uint 0
      %to_pairs = OpTypePointer Workgroup %pairs
      %to_pair = OpTypePointer Workgroup %pair
      %to_pointer = OpTypePointer Private %to_pair
      %whole = OpVariable %to_pairs Workgroup
      %slot = OpVariable %to_pointer Private
    )";
    library.AddFunction("a", "%left = OpAccessChain %to_pair %whole %zero\nOpStore %slot %left");
    library.AddFunction("b", "%found = OpLoad %to_pair %slot\n%value = OpLoad %pair %found");
    ExpectVerdict(library, type.starts_with("OpTypeArray"));
  }
}

TEST(Parts, HideNoExcessOfVariables) {
  Library library(4);
  for (unsigned i = 0; i < 65532; ++i) {
    library.globals += formatv("%more{0} = OpVariable %p3 Workgroup\n", i);
  }
  ExpectVerdict(library, false);
}

}  // namespace
}  // namespace weft::validate
