#include "passes/select_instructions/debug_graph.h"

#include <algorithm>
#include <optional>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "passes/select_instructions/entry_points.h"

namespace weft::selection {
namespace {

// The numbers of NonSemantic.Shader.DebugInfo.100, whose header spells each in over 40 letters.
enum Number : uint8_t {
  kInfoNone = 0,
  kCompilationUnit = 1,
  kTypeBasic = 2,
  kTypeArray = 5,
  kTypeVector = 6,
  kTypeFunction = 8,
  kTypeComposite = 10,
  kTypeMember = 11,
  kGlobalVariable = 18,
  kFunction = 20,
  kLexicalBlock = 21,
  kScope = 23,
  kInlinedAt = 25,
  kLocalVariable = 26,
  kDeclare = 28,
  kValue = 29,
  kExpression = 31,
  kSource = 35,
  kFunctionDefinition = 101,
  kSourceContinued = 102,
  kLine = 103,
  kEntryPoint = 107,
  kTypeMatrix = 108,
};
enum Encoding : uint8_t { kUnspecified = 0, kBoolean = 2, kFloat = 3, kSigned = 4, kUnsigned = 6 };
enum Flag : uint8_t { kPublic = 3, kLocal = 4, kDefinition = 8 };
enum Tag : uint8_t { kClass = 0, kStructure = 1 };

// Deeper types, which can only be cycles, are described as opaque.
constexpr unsigned kMaxTypeDepth = 256;

Encoding EncodingOf(const llvm::DIBasicType& type) {
  switch (type.getEncoding()) {
    case llvm::dwarf::DW_ATE_boolean:
      return kBoolean;
    case llvm::dwarf::DW_ATE_float:
      return kFloat;
    case llvm::dwarf::DW_ATE_signed:
    case llvm::dwarf::DW_ATE_signed_char:
      return kSigned;
    case llvm::dwarf::DW_ATE_unsigned:
    case llvm::dwarf::DW_ATE_unsigned_char:
      return kUnsigned;
    default:
      return kUnspecified;
  }
}

// Without typedefs and qualifiers, and an enumeration as its integer.
const llvm::DIType* Underlying(const llvm::DIType* type) {
  for (unsigned depth = 0; type != nullptr && depth < kMaxTypeDepth; ++depth) {
    if (const auto* derived = llvm::dyn_cast<llvm::DIDerivedType>(type)) {
      if (type->getTag() == llvm::dwarf::DW_TAG_pointer_type) break;
      type = derived->getBaseType();
    } else if (type->getTag() == llvm::dwarf::DW_TAG_enumeration_type) {
      type = llvm::cast<llvm::DICompositeType>(type)->getBaseType();
    } else {
      break;
    }
  }
  return type;
}

llvm::SmallVector<uint64_t, 2> LengthsOf(const llvm::DICompositeType& array) {
  llvm::SmallVector<uint64_t, 2> lengths;
  for (const llvm::DINode* node : array.getElements()) {
    const auto* range = llvm::dyn_cast_or_null<llvm::DISubrange>(node);
    auto* count = range != nullptr ? range->getCount().dyn_cast<llvm::ConstantInt*>() : nullptr;
    lengths.push_back(count != nullptr && !count->isNegative() ? count->getLimitedValue() : 0);
  }
  return lengths;
}

llvm::SmallVector<const llvm::DIDerivedType*, 8> MembersOf(const llvm::DICompositeType& record) {
  llvm::SmallVector<const llvm::DIDerivedType*, 8> members;
  for (const llvm::DINode* node : record.getElements()) {
    const auto* member = llvm::dyn_cast_or_null<llvm::DIDerivedType>(node);
    if (member != nullptr && !member->isStaticMember()) members.push_back(member);
  }
  return members;
}

// The indices of the part of a variable that a fragment covers, if it is exactly one part.
std::optional<Words> PathTo(const llvm::DIType* type, llvm::DIExpression::FragmentInfo fragment) {
  Words path;
  uint64_t offset = fragment.OffsetInBits;
  for (type = Underlying(type); type != nullptr && path.size() < kMaxTypeDepth;) {
    if (offset == 0 && type->getSizeInBits() == fragment.SizeInBits) return path;
    const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(type);
    if (composite == nullptr) break;
    if (type->isVector()) {  // one of three has the size of four
      const llvm::DIType* scalar = Underlying(composite->getBaseType());
      const uint64_t size = scalar != nullptr ? scalar->getSizeInBits() : 0;
      const auto lengths = LengthsOf(*composite);
      if (size == 0 || size != fragment.SizeInBits || offset % size != 0 || lengths.size() != 1 ||
          offset / size >= lengths[0]) {
        break;
      }
      path.push_back(offset / size);
      return path;
    }
    if (type->getTag() == llvm::dwarf::DW_TAG_array_type) {
      uint64_t stride = type->getSizeInBits();
      for (const uint64_t length : LengthsOf(*composite)) {
        if (length == 0 || stride < length) return std::nullopt;
        stride /= length;
        path.push_back(offset / stride);
        offset %= stride;
      }
      if (offset == 0 && stride == fragment.SizeInBits) return path;
      type = Underlying(composite->getBaseType());
      continue;
    }
    const auto members = MembersOf(*composite);
    const auto* member = llvm::find_if(members, [&](const llvm::DIDerivedType* candidate) {
      return offset - candidate->getOffsetInBits() < candidate->getSizeInBits();
    });
    if (member == members.end()) break;
    path.push_back(member - members.begin());
    offset -= (*member)->getOffsetInBits();
    if (offset == 0 && (*member)->getSizeInBits() == fragment.SizeInBits) return path;
    type = Underlying(*member);
  }
  return std::nullopt;
}

}  // namespace

llvm::SmallVector<llvm::StringRef, 1> SplitForStrings(llvm::StringRef text) {
  constexpr size_t kRoom = 4 * (kMaxOperands - 4);
  text = text.split('\0').first;
  llvm::SmallVector<llvm::StringRef, 1> pieces;
  while (text.size() > kRoom) {
    size_t end = kRoom;
    while (end > kRoom - 3 && (text[end] & 0xC0) == 0x80) --end;
    pieces.push_back(text.take_front(end));
    text = text.drop_front(end);
  }
  pieces.push_back(text);
  return pieces;
}

DebugGraph::DebugGraph(ModuleBuilder& builder, Types& types)
    : builder_(builder), types_(types), set_(builder.Import("NonSemantic.Shader.DebugInfo.100")) {
  const std::vector<SourceFile>& files = builder.unit().files;
  const Id source = SourceOf(files.empty() ? "" : files.front().path).id;
  constexpr uint32_t kVersion = 1;
  constexpr uint32_t kDwarfVersion = 4;
  unit_ = Add(kCompilationUnit,
              {Uint(kVersion), Uint(kDwarfVersion), source, Uint(Word(spv::SourceLanguage::HLSL))});
}

spirv::Instruction DebugGraph::Make(uint32_t number, llvm::ArrayRef<Id> operands) {
  spirv::Instruction instruction = {
      Op::OpExtInst, types_.Void()->id, builder_.NewId(), {set_, number}};
  llvm::append_range(instruction.operands, operands);
  return instruction;
}

Id DebugGraph::Add(uint32_t number, llvm::ArrayRef<Id> operands) {
  spirv::Instruction instruction = Make(number, operands);
  return builder_.module()[Section::kGlobals].emplace_back(std::move(instruction)).result;
}

Id DebugGraph::Once(Id& known, uint32_t number) {
  if (known == 0) known = Add(number, {});
  return known;
}

const DebugGraph::Source& DebugGraph::SourceOf(llvm::StringRef path) {
  Source& source = sources_[path];
  if (source.id != 0) return source;
  const Unit& unit = builder_.unit();
  const auto file = std::ranges::find(unit.files, path, &SourceFile::path);
  if (file == unit.files.end() || !unit.options.debug.source) {
    source.id = Add(kSource, builder_.String(path));
    return source;
  }
  // Only a line that ends counts as one.
  std::string text = llvm::StringRef(file->text).split('\0').first.str();
  if (!text.ends_with('\n')) text += '\n';
  const auto pieces = SplitForStrings(text);
  source.id = Add(kSource, {builder_.String(path), builder_.String(pieces.front())});
  for (const llvm::StringRef piece : llvm::drop_begin(pieces)) {
    Add(kSourceContinued, builder_.String(piece));
  }
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).drop_back(), '\n')) {
    source.line_lengths.push_back(line.size());
  }
  return source;
}

// `#line` can name a line that is not in the text, which the validator refuses. Such a place is in
// a second source with the same name and no text.
DebugGraph::Place DebugGraph::PlaceOf(const llvm::DIFile* file, uint32_t line, uint32_t column) {
  const llvm::StringRef path = file != nullptr ? file->getFilename() : "";
  const Source& source = SourceOf(path);
  Id id = source.id;
  if (!source.line_lengths.empty() && line > source.line_lengths.size()) {
    Id& bare = bare_sources_[path];
    if (bare == 0) bare = Add(kSource, builder_.String(path));
    id = bare;
  } else if (!source.line_lengths.empty()) {
    line = std::max(line, 1U);
    column = std::min(column, source.line_lengths[line - 1]);
  }
  return {id, Uint(line), Uint(column)};
}

Id DebugGraph::Function(const llvm::DISubprogram& function) {
  Words signature = {Uint(kPublic), types_.Void()->id};
  if (const llvm::DISubroutineType* type = function.getType()) {
    for (const auto [index, part] : llvm::enumerate(type->getTypeArray())) {
      if (index != 0) {
        signature.push_back(TypeOf(part));
      } else if (part != nullptr) {
        signature[1] = TypeOf(part);
      }
    }
  }
  const Place place = PlaceOf(function.getFile(), function.getLine(), 1);
  return Add(kFunction,
             {builder_.String(function.getName()), Add(kTypeFunction, signature), place.source,
              place.line, place.column, unit_, builder_.String(function.getLinkageName()),
              Uint(kPublic | kDefinition), place.line});
}

Id DebugGraph::Scope(const llvm::DILocalScope* scope) {
  llvm::SmallVector<const llvm::DILocalScope*, 8> missing;
  scope = scope->getNonLexicalBlockFileScope();
  while (scope != nullptr && !nodes_.contains(scope)) {
    missing.push_back(scope);
    const auto* block = llvm::dyn_cast<llvm::DILexicalBlock>(scope);
    scope = block != nullptr ? block->getScope()->getNonLexicalBlockFileScope() : nullptr;
  }
  Id id = nodes_.lookup(scope);
  for (const llvm::DILocalScope* inner : llvm::reverse(missing)) {
    if (const auto* block = llvm::dyn_cast<llvm::DILexicalBlock>(inner)) {
      const Place place = PlaceOf(block->getFile(), block->getLine(), block->getColumn());
      id = Add(kLexicalBlock, {place.source, place.line, place.column, id});
    } else {
      id = Function(*llvm::cast<llvm::DISubprogram>(inner));
    }
    nodes_[inner] = id;
  }
  return id;
}

Id DebugGraph::InlinedAt(const llvm::DILocation* call) {
  llvm::SmallVector<const llvm::DILocation*, 8> missing;
  for (; call != nullptr && !nodes_.contains(call); call = call->getInlinedAt()) {
    missing.push_back(call);
  }
  Id id = nodes_.lookup(call);
  for (const llvm::DILocation* inner : llvm::reverse(missing)) {
    Words operands = {Uint(inner->getLine()), Scope(inner->getScope())};
    if (id != 0) operands.push_back(id);
    id = Add(kInlinedAt, operands);
    nodes_[inner] = id;
  }
  return id;
}

spirv::Instruction DebugGraph::Definition(const llvm::DISubprogram* source, Id function) {
  return Make(kFunctionDefinition, {Scope(source), function});
}

spirv::Instruction DebugGraph::ScopeOf(const llvm::DILocation& location) {
  Words operands = {Scope(location.getScope())};
  if (const Id call = InlinedAt(location.getInlinedAt())) operands.push_back(call);
  return Make(kScope, operands);
}

spirv::Instruction DebugGraph::LineOf(const llvm::DILocation& location) {
  const Place place = PlaceOf(location.getFile(), location.getLine(), location.getColumn());
  return Make(kLine, {place.source, place.line, place.line, place.column, place.column});
}

Id DebugGraph::TypeOf(const llvm::DIType* type) {
  type = Underlying(type);
  if (type == nullptr) return unknown_type_ != 0 ? unknown_type_ : unknown_type_ = Opaque(type);
  if (const Id known = nodes_.lookup(type)) return known;
  if (depth_ > kMaxTypeDepth) return nodes_[type] = Opaque(type);
  ++depth_;
  const Id id = MakeType(*type);
  --depth_;
  return nodes_[type] = id;
}

Id DebugGraph::MakeType(const llvm::DIType& type) {
  if (const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(&type)) {
    return Add(kTypeBasic, {builder_.String(type.getName()), Uint(type.getSizeInBits()),
                            Uint(EncodingOf(*basic)), Uint(0)});
  }
  const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(&type);
  if (composite == nullptr || type.isForwardDecl()) return Opaque(&type);
  return type.getTag() == llvm::dwarf::DW_TAG_array_type ? Sequence(*composite)
                                                         : Record(*composite);
}

// The specification marks an opaque type with an '@'.
Id DebugGraph::Opaque(const llvm::DIType* type) {
  const Id name = builder_.String(("@" + (type != nullptr ? type->getName() : "unknown")).str());
  const Place place = PlaceOf(nullptr, 0, 0);
  return Add(kTypeComposite, {name, Uint(kClass), place.source, place.line, place.column, unit_,
                              name, Once(none_, kInfoNone), Uint(kPublic)});
}

// A matrix is an array of its rows that has a name.
Id DebugGraph::Sequence(const llvm::DICompositeType& type) {
  const llvm::DIType* element = Underlying(type.getBaseType());
  const auto lengths = LengthsOf(type);
  if (element == nullptr || lengths.empty()) return Opaque(&type);
  Words operands = {TypeOf(element)};
  for (const uint64_t length : lengths) operands.push_back(Uint(length));
  const bool is_short = lengths.size() == 1 && lengths[0] >= 1 && lengths[0] <= 4;
  if (is_short && type.isVector() && llvm::isa<llvm::DIBasicType>(element)) {
    return Add(kTypeVector, operands);
  }
  if (is_short && element->isVector() && !type.getName().empty()) {
    operands.push_back(types_.Number(types_.Bool(), 1));  // each row is one of SPIR-V's columns
    return Add(kTypeMatrix, operands);
  }
  return Add(kTypeArray, operands);
}

Id DebugGraph::Record(const llvm::DICompositeType& type) {
  const Id name = builder_.String(type.getName());
  const Place place = PlaceOf(type.getFile(), type.getLine(), 1);
  Words operands = {name, Uint(kStructure),           place.source, place.line, place.column, unit_,
                    name, Uint(type.getSizeInBits()), Uint(kPublic)};
  for (const llvm::DIDerivedType* member : MembersOf(type)) {
    const Place at = PlaceOf(member->getFile(), member->getLine(), 1);
    operands.push_back(
        Add(kTypeMember,
            {builder_.String(member->getName()), TypeOf(member), at.source, at.line, at.column,
             Uint(member->getOffsetInBits()), Uint(member->getSizeInBits()), Uint(kPublic)}));
  }
  return Add(kTypeComposite, operands);
}

Id DebugGraph::Variable(const llvm::DILocalVariable& variable) {
  if (const Id known = nodes_.lookup(&variable)) return known;
  const Place place = PlaceOf(variable.getFile(), variable.getLine(), 1);
  Words operands = {builder_.String(variable.getName()),
                    TypeOf(variable.getType()),
                    place.source,
                    place.line,
                    place.column,
                    Scope(variable.getScope()),
                    Uint(kLocal)};
  if (variable.isParameter()) operands.push_back(Uint(variable.getArg()));
  const Id id = Add(kLocalVariable, operands);
  return nodes_[&variable] = id;
}

void DebugGraph::DescribeLocal(Code& code, const llvm::DbgVariableRecord& record, Id id) {
  const auto fragment = record.getExpression()->getFragmentInfo();
  const std::optional<Words> path =
      fragment ? PathTo(record.getVariable()->getType(), *fragment) : Words();
  if (!path) return;
  Words operands = {set_, record.isDbgDeclare() ? kDeclare : kValue,
                    Variable(*record.getVariable()), code.Use(id),
                    Once(empty_expression_, kExpression)};
  for (const uint32_t index : *path) operands.push_back(Uint(index));
  code.Emit(Op::OpExtInst, types_.Void(), {}, operands);
}

void DebugGraph::DescribeGlobal(const llvm::GlobalVariable& global, Id id) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> sources;
  global.getDebugInfo(sources);
  if (sources.empty() || !builder_.TypeOf(id)->Is(Op::OpTypePointer)) return;
  const llvm::DIGlobalVariable& variable = *sources.front()->getVariable();
  const Id name = builder_.String(variable.getName());
  const Place place = PlaceOf(variable.getFile(), variable.getLine(), 1);
  Add(kGlobalVariable, {name, TypeOf(variable.getType()), place.source, place.line, place.column,
                        unit_, name, id, Uint(kDefinition)});
}

void DebugGraph::DescribeEntryPoints(llvm::StringRef arguments) {
  for (const llvm::Function& function : *builder_.unit().ir) {
    if (!IsEntryPoint(function) || function.getSubprogram() == nullptr) continue;
    Add(kEntryPoint, {Scope(function.getSubprogram()), unit_, builder_.String("weft"),
                      builder_.String(arguments)});
  }
}

}  // namespace weft::selection
