// The words that qualify a declaration.

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/diagnose/common.h"

namespace weft::hlsl {
namespace {

using enum AttributeRow::Places;

// Words that say the same kind of thing.
enum Family : uint16_t {
  kStatic = 1 << 0,
  kExternal = 1 << 1,
  kUniform = 1 << 2,
  kInput = 1 << 3,
  kOutput = 1 << 4,
  kShared = 1 << 5,
  kInterpolated = 1 << 6,
  kPrimitive = 1 << 7,
  kMeshRole = 1 << 8,
  kNormalized = 1 << 9,
  kOriented = 1 << 10,
  kSign = 1 << 11,
};

struct Word {
  llvm::StringLiteral text;
  uint16_t places;
  uint16_t family = 0;
  uint16_t excludes = 0;  // families
};

constexpr Word kWords[] = {
    {"static", kOnGlobal | kOnLocal | kOnField | kOnFunction, kStatic, kExternal | kUniform},
    {"extern", kOnGlobal | kOnFunction, kExternal, kShared},
    {"shared", kOnGlobal, 0, kStatic},
    {"inline", kOnFunction},
    {"export", kOnFunction, 0, kStatic},
    {"uniform", kOnGlobal | kOnParameter, kUniform, kOutput | kInterpolated | kPrimitive},
    {"groupshared", kOnGlobal | kOnParameter, kShared, kInput | kOutput},
    {"volatile", kOnLocal | kOnType},
    {"precise", kOnAnything},
    {"in", kOnParameter, kInput},
    {"out", kOnParameter, kOutput},
    {"inout", kOnParameter, kOutput, kInput | kOutput},
    {"linear", kOnStageValue, kInterpolated},
    {"center", kOnStageValue, kInterpolated},
    {"centroid", kOnStageValue, kInterpolated},
    {"sample", kOnStageValue, kInterpolated},
    {"noperspective", kOnStageValue, kInterpolated},
    {"nointerpolation", kOnStageValue, 0, kUniform | kPrimitive},
    {"point", kOnParameter, kPrimitive, kPrimitive | kInterpolated},
    {"line", kOnParameter, kPrimitive, kPrimitive | kInterpolated},
    {"triangle", kOnParameter, kPrimitive, kPrimitive | kInterpolated},
    {"lineadj", kOnParameter, kPrimitive, kPrimitive | kInterpolated},
    {"triangleadj", kOnParameter, kPrimitive, kPrimitive | kInterpolated},
    {"vertices", kOnParameter, kMeshRole, kMeshRole},
    {"indices", kOnParameter, kMeshRole, kMeshRole},
    {"primitives", kOnParameter, kMeshRole, kMeshRole},
    {"payload", kOnParameter, kMeshRole, kMeshRole},
    {"snorm", kOnAnything, kNormalized, kNormalized},
    {"unorm", kOnAnything, kNormalized, kNormalized},
    {"row_major", kOnAnything, kOriented, kOriented},
    {"column_major", kOnAnything, kOriented, kOriented},
    {"signed", kOnAnything, kSign, kSign},
    {"unsigned", kOnAnything, kSign, kSign},
    {"globallycoherent", kOnAnything},
};

// The first of each pair gives way to the second.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> kOverridden[] = {
    {"centroid", "sample"}, {"center", "centroid"}, {"center", "sample"}};

const Word* FindWord(llvm::StringRef text) {
  const auto* row = llvm::find_if(kWords, [&](const Word& it) { return it.text == text; });
  return row != std::end(kWords) ? row : nullptr;
}

// What a word is for, if `type` is not that.
const char* UnmetSubject(Qualifier qualifier, const Type* type) {
  const Type* inner = type->Innermost();
  switch (qualifier) {
    case Qualifier::kRowMajor:
    case Qualifier::kColumnMajor:
      return inner->Is(Type::Kind::kMatrix) ? nullptr : "a matrix";
    case Qualifier::kSnorm:
    case Qualifier::kUnorm:
      return inner->IsNumeric() && IsFloat(inner->scalar) ? nullptr : "a floating-point type";
    case Qualifier::kSigned:
    case Qualifier::kUnsigned:
      return inner->IsNumeric() && IsInteger(inner->scalar) ? nullptr : "an integer type";
    case Qualifier::kCoherent:
      return inner->kind == Type::Kind::kObject && inner->object->Has(ObjectKind::kWritable)
                 ? nullptr
                 : "a writable resource";
    default:
      return nullptr;
  }
}

bool Has(llvm::ArrayRef<QualifierUse> uses, llvm::StringRef text) {
  return llvm::any_of(uses, [&](const QualifierUse& use) { return use.word->text == text; });
}

// By far the most common words, where nothing can be wrong with them.
bool IsPlain(const QualifierUse& use, uint16_t place) {
  const Qualifier qualifier = use.word->qualifier;
  return (qualifier == Qualifier::kConst && place != kOnField) ||
         (place == kOnFunction && use.word->text == "inline") ||
         (qualifier == Qualifier::kStatic && place != kOnParameter && place != kOnType) ||
         (qualifier >= Qualifier::kIn && qualifier <= Qualifier::kInOut && place == kOnParameter &&
          !use.follows_type);
}

void DiagnoseWord(Diagnoser& d, const Word& row, const QualifierUse& use,
                  llvm::ArrayRef<QualifierUse> all, uint16_t place) {
  const Position at = use.position;
  if ((row.places & place) == 0) {
    return d.reporter.Tolerate(at, DescribePlace(place) + " cannot be " + Quote(row.text));
  }
  if (row.text == "uniform" || row.text == "shared") DiagnoseRemoved(d, at, Quote(row.text));
  if (use.follows_type && use.word->qualifier != Qualifier::kIgnored &&
      (row.family & (kStatic | kSign)) == 0) {
    d.reporter.Extension(at, Quote(row.text) + " after the type");
  }
  if (place == kOnType && (row.text == "globallycoherent" || row.text == "precise")) {
    d.reporter.Warning(
        at, "ignored-attributes",
        Quote(row.text) + " belongs on the variable; a type's name does not carry it",
        row.text == "precise" ? kAdvice : Weight());
  }
  if (row.family == kShared && place == kOnParameter && d.program.options.hlsl_version <= 2021) {
    d.reporter.Warning(at, "hlsl-groupshared-202x", "a 'groupshared' parameter is from HLSL 202x");
  }
  if (const char* way = row.text == "payload" ? "in" : "out";
      row.family == kMeshRole && !Has(all, way) && !Has(all, "inout")) {
    d.reporter.Tolerate(at, Quote(row.text) + " is for an " + Quote(way) + " parameter");
  }
  for (const auto& [weak, strong] : kOverridden) {
    if (row.text != weak || !Has(all, strong)) continue;
    d.reporter.Warning(at, "specifier-override",
                       Quote(weak) + " is overridden by " + Quote(strong));
  }
}

// The stages that handle a payload, in their order. The caller comes both first and last.
constexpr std::pair<llvm::StringLiteral, int> kPayloadStages[] = {
    {"caller", 0}, {"anyhit", 1}, {"closesthit", 2}, {"miss", 2}};

// When the access is made; nothing for a stage that has no payload.
std::optional<int> TurnOf(const PayloadAccess& access) {
  for (const auto& [stage, turn] : kPayloadStages) {
    if (access.stage->text == stage) return turn == 0 && !access.is_write ? 3 : turn;
  }
  return std::nullopt;
}

}  // namespace

void DiagnoseQualifiers(Diagnoser& d, llvm::ArrayRef<QualifierUse> uses, const Type* type,
                        uint16_t place) {
  const auto is_const = [](const QualifierUse& use) {
    return use.word->qualifier == Qualifier::kConst;
  };
  if (llvm::all_of(uses, [&](const QualifierUse& use) { return IsPlain(use, place); }) &&
      uses.size() - llvm::count_if(uses, is_const) <= 1) {
    return;
  }
  if (type->Is(Type::Kind::kError) || type->Innermost()->Is(Type::Kind::kDependent)) return;

  llvm::SmallVector<const Word*, 4> earlier;
  for (const QualifierUse& use : uses) {
    const llvm::StringRef text = use.word->text;
    const Position at = use.position;
    if (const char* subject = UnmetSubject(use.word->qualifier, type)) {
      d.reporter.Tolerate(at, Quote(text) + " is for " + subject + ", not " + Quote(type));
    }
    if (is_const(use) && place == kOnField && !Has(uses, "static")) {
      d.reporter.Tolerate(at, "a field that is not static cannot be 'const'");
    }
    const Word* row = FindWord(text);
    if (row == nullptr) continue;
    if (llvm::is_contained(earlier, row)) {
      d.reporter.Warning(at, "ignored-attributes", Quote(text) + " is repeated", kAdvice);
      continue;
    }
    DiagnoseWord(d, *row, use, uses, place);
    for (const Word* other : earlier) {
      if ((row->excludes & other->family) == 0 && (other->excludes & row->family) == 0) continue;
      d.reporter.Tolerate(at, Quote(other->text) + " and " + Quote(text) + " exclude each other");
    }
    earlier.push_back(row);
  }
}

void DiagnosePayloadAccess(Diagnoser& d, llvm::ArrayRef<PayloadAccess> accesses,
                           const Scope& scope) {
  if (scope.record == nullptr) {
    return d.reporter.Tolerate(accesses.front().position,
                               "only a payload's field says which stages use it");
  }
  constexpr int kAnyHit = 1;  // runs many times, so it may read what it wrote
  int first_write = 4;
  int last_read = -1;
  for (const PayloadAccess& access : accesses) {
    const std::optional<int> turn = TurnOf(access);
    if (!turn) {
      return d.reporter.Tolerate(access.position,
                                 "this must be 'caller', 'anyhit', 'closesthit' or 'miss'");
    }
    if (access.is_write) first_write = std::min(first_write, *turn);
    if (!access.is_write) last_read = std::max(last_read, *turn);
  }
  for (const PayloadAccess& access : accesses) {
    const int turn = TurnOf(access).value_or(0);
    const int distance = access.is_write ? last_read - turn : turn - first_write;
    if (distance > 0 || (distance == 0 && turn == kAnyHit)) continue;
    d.reporter.Tolerate(
        access.position,
        Quote(access.stage->text) + (access.is_write
                                         ? " writes this field, but no later stage reads it"
                                         : " reads this field, but no earlier stage writes it"));
  }
}

}  // namespace weft::hlsl
