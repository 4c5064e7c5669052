#include "passes/entry_points/shader.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "passes/entry_points/node_checks.h"
#include "passes/entry_points/warnings.h"
#include "pipeline/core/target.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using Choices = llvm::ArrayRef<llvm::StringLiteral>;

// In the order of their enumerators.
constexpr llvm::StringLiteral kDomains[] = {"tri", "quad", "isoline"};
constexpr llvm::StringLiteral kPartitionings[] = {"integer", "fractional_even", "fractional_odd",
                                                  "pow2"};
constexpr llvm::StringLiteral kHullTopologies[] = {"point", "line", "triangle_cw", "triangle_ccw"};
constexpr llvm::StringLiteral kLaunches[] = {"broadcasting", "coalescing", "thread"};
// By their number of corners, less one.
constexpr llvm::StringLiteral kMeshTopologies[] = {"point", "line", "triangle"};

struct InputPrimitive {
  Attr modifier;
  unsigned vertices;
};
constexpr InputPrimitive kInputPrimitives[] = {
    {Attr::kPoint, 1},   {Attr::kLine, 2},        {Attr::kTriangle, 3},
    {Attr::kLineAdj, 4}, {Attr::kTriangleAdj, 6},
};

// Direct3D's limits.
constexpr uint64_t kMaxThreads = 1024;
constexpr uint64_t kMaxThreadsInZ = 64;
constexpr uint64_t kMaxMeshThreads = 128;
constexpr unsigned kMaxMeshOutputs = 256;

const InputPrimitive* InputPrimitiveOf(Declaration parameter) {
  for (const InputPrimitive& row : kInputPrimitives) {
    if (parameter.attributes().Has(row.modifier)) return &row;
  }
  return nullptr;
}

std::optional<Stage> StageOf(Unit& unit, Declaration source) {
  const llvm::StringRef name = source.attributes().String(Attr::kShader).value_or("");
  const std::optional<Stage> stage = FindStage(&StageRow::name, name.lower());
  if (stage && stage != Stage::kLibrary) return stage;
  unit.Error(source.location(), "'" + source.name() + "' has unknown stage '" + name + "'");
  return std::nullopt;
}

class Reader {
 public:
  Reader(Unit& unit, Shader& shader)
      : unit_(unit), shader_(shader), attributes_(shader.source.attributes()) {}

  bool Run() {
    switch (shader_.stage) {
      case Stage::kCompute:
      case Stage::kAmplification:
        return ReadGroupSize();
      case Stage::kNode:
        return ReadNode();
      case Stage::kMesh:
        return ReadGroupSize() && ReadMesh();
      case Stage::kGeometry:
        return ReadGeometry();
      case Stage::kHull:
        return ReadHull();
      case Stage::kDomain:
        return ReadChoice(Attr::kDomain, kDomains, shader_.domain);
      default:
        return true;
    }
  }

 private:
  bool Fail(Declaration at, const llvm::Twine& message) {
    unit_.Error(at.location(), message);
    return false;
  }
  void Warn(Declaration at, llvm::StringRef flag, const llvm::Twine& message) {
    unit_.Warning(at.location(), flag, message);
  }

  bool ReadCount(Attr attribute, int64_t limit, unsigned& count) {
    const int64_t given = attributes_.Int(attribute).value_or(0);
    count = static_cast<unsigned>(given);
    return (given >= 1 && given <= limit) ||
           shader_.Needs(
               unit_, "[" + RowOf(attribute).name + "(N)] with N from 1 to " + llvm::Twine(limit));
  }

  template <typename Choice>
  bool ReadChoice(Attr attribute, Choices choices, std::optional<Choice>& choice) {
    const llvm::StringRef given = attributes_.String(attribute).value_or("");
    for (const auto [index, name] : llvm::enumerate(choices)) {
      if (given.equals_insensitive(name)) choice = static_cast<Choice>(index);
    }
    return choice || shader_.Needs(unit_, "[" + RowOf(attribute).name + "] with one of \"" +
                                              llvm::join(choices, "\", \"") + "\"");
  }

  // A size may be a specialization constant, which counts as 1 here.
  bool ReadGroupSize() {
    const std::optional<Attribute> size = attributes_.Find(Attr::kNumThreads);
    if (!size || size->size() != 3) return shader_.Needs(unit_, "[numthreads(X, Y, Z)]");
    uint64_t threads = 1;
    for (unsigned i = 0; i < 3; ++i) {
      if (llvm::isa_and_present<llvm::GlobalVariable>(size->Constant(i))) continue;
      const int64_t count = size->Int(i).value_or(0);
      if (count < 1 || count > INT32_MAX) {
        return shader_.Needs(unit_, "positive integers in [numthreads]");
      }
      threads = llvm::SaturatingMultiply<uint64_t>(threads, count);
    }
    const uint64_t limit = shader_.stage == Stage::kCompute || shader_.stage == Stage::kNode
                               ? kMaxThreads
                               : kMaxMeshThreads;
    if (threads > limit) {
      Warn(shader_.source, threads > kMaxThreads ? kStageRules : kDirect3dLimits,
           "a group of " + llvm::Twine(threads) + " threads is more than the " +
               llvm::Twine(limit) + " that " + RowOf(shader_.stage).noun + " may have");
    } else if (std::cmp_greater(size->Int(2).value_or(1), kMaxThreadsInZ)) {
      Warn(shader_.source, kDirect3dLimits,
           "a group may have at most " + llvm::Twine(kMaxThreadsInZ) + " threads in Z");
    }
    return true;
  }

  bool ReadNode() {
    if (!attributes_.Has(Attr::kNodeLaunch)) {
      shader_.launch = Launch::kBroadcasting;
    } else if (!ReadChoice(Attr::kNodeLaunch, kLaunches, shader_.launch)) {
      return false;
    }
    const bool has_size = shader_.launch != Launch::kThread || attributes_.Has(Attr::kNumThreads);
    return (!has_size || ReadGroupSize()) && CheckNode(unit_, shader_);
  }

  // Vulkan lets the domain shader say how to tessellate, so a hull shader may leave that out.
  bool ReadHull() {
    const auto read_if_given = [&](Attr attribute, Choices choices, auto& choice) {
      return !attributes_.Has(attribute) || ReadChoice(attribute, choices, choice);
    };
    if (!read_if_given(Attr::kDomain, kDomains, shader_.domain) ||
        !read_if_given(Attr::kPartitioning, kPartitionings, shader_.partitioning) ||
        !read_if_given(Attr::kOutputTopology, kHullTopologies, shader_.topology) ||
        !ReadCount(Attr::kOutputControlPoints, 32, shader_.output_vertices)) {
      return false;
    }
    if (!shader_.topology) {
      Warn(shader_.source, kStageRules,
           "hull shader '" + shader_.source.name() + "' has no [outputtopology]");
    } else if (shader_.domain && shader_.topology != Topology::kPoint &&
               (shader_.domain == Domain::kIsoline) != (shader_.topology == Topology::kLine)) {
      Warn(shader_.source, kDirect3dLimits,
           "the domain \"" + kDomains[static_cast<size_t>(*shader_.domain)] + "\" gives no \"" +
               kHullTopologies[static_cast<size_t>(*shader_.topology)] + "\"");
    }
    return true;
  }

  bool ReadGeometry() {
    const InputPrimitive* input = nullptr;
    const ObjectKind* output = nullptr;
    std::optional<Declaration> further_stream;
    for (const Declaration parameter : shader_.source.parameters()) {
      const auto conflicts = [&](llvm::StringRef name, llvm::StringRef earlier) {
        return Fail(parameter, "'" + name + "' conflicts with '" + earlier + "'");
      };
      const DeclaredType type = parameter.type();
      if (const ObjectKind* stream = AsObject(type, ObjectKind::Class::kStream)) {
        if (output != nullptr && output != stream) return conflicts(stream->name, output->name);
        if (output != nullptr) further_stream = parameter;
        output = stream;
      } else if (const InputPrimitive* primitive = InputPrimitiveOf(parameter)) {
        const llvm::StringRef name = RowOf(primitive->modifier).name;
        if (input != nullptr && input != primitive) {
          return conflicts(name, RowOf(input->modifier).name);
        }
        if (!type.Is(Kind::kArray) || type.count() != primitive->vertices) {
          return Fail(parameter,
                      "a '" + name + "' input is an array of " + llvm::Twine(primitive->vertices));
        }
        input = primitive;
      }
    }
    if (further_stream && unit_.target().IsSpirv()) {
      Warn(*further_stream, kMergedStreams,
           "the vertices of '" + further_stream->name() + "' go to stream 0 as well");
    }
    if (input == nullptr) {
      return shader_.Needs(unit_, "an input primitive, such as 'triangle T v[3]'");
    }
    if (output == nullptr) {
      return shader_.Needs(unit_, "an output stream, such as 'inout TriangleStream<T> s'");
    }
    return (!attributes_.Has(Attr::kInstance) ||
            ReadCount(Attr::kInstance, 32, shader_.instances)) &&
           ReadCount(Attr::kMaxVertexCount, 1024, shader_.output_vertices);
  }

  // The one parameter with this modifier, if any.
  bool FindOnly(Attr modifier, std::optional<Declaration>& found) {
    const bool is_output = modifier != Attr::kPayload;
    const llvm::StringRef name = RowOf(modifier).name;
    for (const Declaration parameter : shader_.source.parameters()) {
      if (!parameter.attributes().Has(modifier)) continue;
      if (found) return Fail(parameter, "only one parameter can be '" + name + "'");
      found = parameter;
      if (parameter.attributes().Has(Attr::kOut) != is_output) {
        Warn(parameter, kStageRules,
             "a '" + name + "' parameter should be '" + (is_output ? "out" : "in") + "'");
      }
      if (!is_output) continue;
      if (!parameter.type().Is(Kind::kArray) || parameter.type().count() == 0) {
        return Fail(parameter, "a '" + name + "' parameter must be an array with a size");
      }
      if (parameter.type().count() > kMaxMeshOutputs) {
        Warn(parameter, kDirect3dLimits,
             "a mesh may have at most " + llvm::Twine(kMaxMeshOutputs) + " " + name);
      }
    }
    return true;
  }

  bool ReadMesh() {
    std::optional<unsigned> topology;
    std::optional<Declaration> vertices;
    std::optional<Declaration> indices;
    std::optional<Declaration> primitives;
    std::optional<Declaration> payload;
    if (!ReadChoice(Attr::kOutputTopology, kMeshTopologies, topology) ||
        !FindOnly(Attr::kVertices, vertices) || !FindOnly(Attr::kIndices, indices) ||
        !FindOnly(Attr::kPrimitives, primitives) || !FindOnly(Attr::kPayload, payload)) {
      return false;
    }
    if (!vertices || !indices) {
      return shader_.Needs(unit_, "an 'out vertices' and an 'out indices' parameter");
    }
    shader_.corners = topology.value_or(0) + 1;
    const DeclaredType index = DeclaredType::Vector(
        DeclaredType::Scalar(attributes_.context(), Kind::kUint), shader_.corners);
    if (indices->type().element().ValueType() != index.ValueType()) {
      return Fail(*indices, "the indices of this topology have type '" + index.ToString() + "'");
    }
    if (primitives && primitives->type().count() != indices->type().count()) {
      return Fail(*primitives, "'primitives' and 'indices' must have the same size");
    }
    shader_.output_vertices = vertices->type().count();
    shader_.output_primitives = indices->type().count();
    return true;
  }

  Unit& unit_;
  Shader& shader_;
  const Attributes attributes_;
};

}  // namespace

bool Shader::Needs(Unit& unit, const llvm::Twine& what) const {
  unit.Error(source.location(),
             llvm::Twine(RowOf(stage).name) + " shader '" + source.name() + "' needs " + what);
  return false;
}

std::optional<Shader> ReadShader(Unit& unit, Declaration source) {
  const std::optional<Stage> stage = StageOf(unit, source);
  if (!stage) return std::nullopt;
  Shader shader = {*stage, source};
  return Reader(unit, shader).Run() ? std::optional(shader) : std::nullopt;
}

bool HasSpecializedSize(Declaration source) {
  const std::optional<Attribute> size = source.attributes().Find(Attr::kNumThreads);
  return size && llvm::any_of(llvm::seq(3U), [&](unsigned i) {
           return llvm::isa_and_present<llvm::GlobalVariable>(size->Constant(i));
         });
}

unsigned PrimitiveVertexCount(Declaration parameter) {
  const InputPrimitive* row = InputPrimitiveOf(parameter);
  return row != nullptr ? row->vertices : 0;
}

const ObjectKind* AsObject(DeclaredType type, ObjectKind::Class object_class) {
  return type.Is(Kind::kObject) && type.object()->Is(object_class) ? type.object() : nullptr;
}

}  // namespace weft::entry_points
