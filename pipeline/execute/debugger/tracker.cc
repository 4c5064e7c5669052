#include "pipeline/execute/debugger/tracker.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/debugger/expression.h"

namespace weft::debugger {
namespace {

using llvm::StringRef;
using sim::Object;
using spv::Op;

constexpr uint64_t kMaxScalars = 1 << 20;  // of a variable that is not in memory

}  // namespace

const sim::Wave* Tracker::Next() {
  wave_ = simulation_.Next();
  arrival_ = Arrival::kNone;
  if (!wave_) return nullptr;
  if (std::exchange(groups_, simulation_.started_groups()) != simulation_.started_groups())
    states_.assign(simulation_.waves().back().threads.back().position + 1, State());
  if (const Instruction& at = *wave_->now.next; source_.IsStop(at)) {
    for (const Thread* thread : wave_->now.lanes)
      arrival_ = std::max(arrival_, Arrive(*thread, at));
  }
  return wave_;
}

Arrival Tracker::Arrive(const Thread& thread, const Instruction& at) {
  State& state = states_[thread.position];
  const Site& site = source_.info.SiteOf(at);
  state.site = &site;
  const size_t depth = Depth(thread);
  bool has_returned = false;
  while (!state.levels.empty() && state.levels.back().depth >= depth &&
         (state.levels.back().depth > depth || state.levels.back().call != site.inlined_at)) {
    state.levels.pop_back();
    has_returned = true;
  }
  if (state.levels.empty() || state.levels.back().depth < depth)
    state.levels.push_back({.depth = depth, .call = site.inlined_at});
  Level& level = state.levels.back();
  const Arrival otherwise = has_returned ? Arrival::kReturn : Arrival::kNone;
  if (source_.IsResume(at)) return otherwise;

  const bool is_new = !level.line.Has(site) || llvm::is_contained(level.passed, &at);
  if (is_new) level.passed.clear();
  level.line = {site.file, site.line};
  if (source_.IsLandmark(at)) level.passed.push_back(&at);
  return is_new ? Arrival::kLine : otherwise;
}

void Tracker::Execute() {
  const Instruction& at = *wave_->now.next;
  for (Thread* thread : wave_->now.lanes) {
    State& state = states_[thread->position];
    switch (at.opcode) {
      case Op::OpExtInst:
        if (source_.info.IsDescription(at)) Describe(*thread, at);
        break;
      case Op::OpFunctionCall:
        state.calls.push_back(&source_.info.SiteOf(at));
        state.site = nullptr;
        break;
      case Op::OpReturn:
      case Op::OpReturnValue:
        state.has_ended = state.calls.empty();
        if (!state.has_ended) state.site = state.calls.pop_back_val();
        break;
      case Op::OpKill:
      case Op::OpTerminateInvocation:
      case Op::OpUnreachable:
        state.has_ended = true;
        break;
      default:
        break;
    }
  }
  simulation_.Execute();
}

// The operands are the variable, a value or a pointer, an expression, and the way to a part.
void Tracker::Describe(Thread& thread, const Instruction& at) {
  const sim::DebugInfo& info = source_.info;
  const sim::Step step = {machine_, thread, at};
  const Id variable = info.Operand(at.result, 0), value = info.Operand(at.result, 1);
  const Type* part = &source_.TypeOf(variable);
  uint64_t first = 0;
  for (size_t i = 3; i < info.OperandCount(at.result); ++i) {
    const uint64_t index = step.RowOf(info.Operand(at.result, i)).Unsigned(0);
    if (index < part->members.size()) {
      first += part->members[index].first_scalar;
      part = part->members[index].type;
    } else if (index < part->count) {
      part = part->element;
      first += index * part->scalars;
    } else {
      return;
    }
  }

  Contents& contents = states_[thread.position].variables[{variable, info.SiteOf(at).inlined_at}];
  llvm::erase_if(contents.homes, [&](const Home& it) { return it.first - first < part->scalars; });
  const Type& type = machine_.TypeOf(value);
  if (type.Is(Op::OpTypePointer) && type.element->scalars == part->scalars) {
    contents.homes.push_back({first, step.RowOf(value)[0], type.element});
  } else if (first + part->scalars <= kMaxScalars) {
    contents.cells.resize(std::max<size_t>(contents.cells.size(), first + part->scalars), Unset());
    const sim::Cells cells = machine_.Value(thread, value);
    // That is how a compiler says that it has optimized a value away.
    const bool is_known =
        cells.size() == part->scalars && machine_.definitions[value].opcode != Op::OpUndef;
    for (uint64_t i = 0; i < part->scalars; ++i)
      contents.cells[first + i] = is_known ? cells[i] : Cell{.undefined = kUnavailable};
  }
}

std::vector<Frame> Tracker::Frames(const Thread& thread, const Instruction* at) const {
  const State& state = StateOf(thread);
  std::vector<Frame> frames;
  for (const Site* call : state.calls) llvm::append_range(frames, source_.FramesAt(*call));
  if (const Site* site = at ? &source_.info.SiteOf(*at) : state.site)
    llvm::append_range(frames, source_.FramesAt(*site));
  return frames;
}

size_t Tracker::Depth(const Thread& thread) const {
  const State& state = StateOf(thread);
  size_t depth = state.site ? source_.FramesAt(*state.site).size() : 0;
  for (const Site* call : state.calls) depth += source_.FramesAt(*call).size();
  return depth;
}

// Nothing if the thread has given it no value yet.
std::optional<Value> Tracker::ValueOf(const Thread& thread, Id variable, Id call) const {
  const auto& variables = StateOf(thread).variables;
  const auto found = variables.find({variable, call});
  if (found == variables.end()) return std::nullopt;
  return Value(source_.TypeOf(variable), [this, &thread, &it = found->second](uint64_t index) {
    for (const auto& [first, pointer, type] : it.homes) {
      if (index - first >= type->scalars) continue;
      const spirv::Place place = {type, sim::OffsetOf(pointer), pointer.steps};
      return sim::Peek(machine_, thread, pointer, place.Scalar(index - first));
    }
    return index < it.cells.size() ? it.cells[index] : Unset();
  });
}

Value Tracker::ValueIn(const Thread& thread, size_t object) const {
  const Object& it = machine_.objects[object];
  const bool is_resource = it.home == Object::Home::kResource;
  const Type& stored = is_resource ? *it.resource->type : *machine_.TypeOf(it.variable).element;
  const auto read = [this, &thread, object, &stored](uint64_t index) {
    return sim::Peek(machine_, thread, sim::PointerTo(object), spirv::Place{&stored}.Scalar(index));
  };
  // The source's type knows of signs and bools.
  if (const Id described = source_.Describing(it.variable); described != 0 && !is_resource) {
    const Type& type = source_.TypeOf(described);
    if (type.scalars == stored.scalars) return {type, read};
  }
  const Value whole(stored, read, is_resource ? it.resource->ScalarCount() : 0);
  const bool is_wrapped = stored.members.size() == 1 && stored.members.front().name.empty();
  return is_wrapped ? whole.Part(0) : whole;
}

StringRef Tracker::NameOf(const Object& object) const {
  if (object.resource) return object.resource->name;
  const Id described = source_.Describing(object.variable);
  return described != 0 ? source_.NameOf(described)
                        : StringRef(machine_.annotations.Name(object.variable));
}

bool Tracker::IsLocal(const Object& object) const {
  const Instruction& variable = machine_.definitions[object.variable];
  return variable.opcode != Op::OpVariable ||
         spirv::OperandAt<spv::StorageClass>(variable, 0) == spv::StorageClass::Function;
}

std::vector<NamedValue> Tracker::Locals(const Thread& thread, const Frame& frame) const {
  std::vector<NamedValue> locals;
  for (Id scope = frame.site.scope; scope != 0; scope = source_.info.ParentOf(scope)) {
    for (const Id variable : llvm::reverse(source_.VariablesOf(scope))) {
      const StringRef name = source_.NameOf(variable);
      const Type& type = source_.TypeOf(variable);
      const bool is_parameter = source_.info.Number(variable, 7) != 0;
      const uint32_t line = is_parameter ? 0 : source_.LineOf(variable);
      if (type.scalars == 0 || (line > frame.site.line && frame.site.line != 0) ||
          std::ranges::find(locals, name, &NamedValue::name) != locals.end())
        continue;
      if (std::optional<Value> value = ValueOf(thread, variable, frame.site.inlined_at)) {
        locals.push_back({name.str(), std::move(*value)});
      } else if (line < frame.site.line) {
        locals.push_back({name.str(), Value(type, source_.IsDescribed(variable)
                                                      ? Unset()
                                                      : Cell{.undefined = kUnavailable})});
      }
    }
  }
  std::ranges::reverse(locals);
  if (frame.site.scope != 0) return locals;

  // Without debug information, some compilers still name their variables.
  for (const auto [index, object] : llvm::enumerate(machine_.objects)) {
    const Instruction& variable = machine_.definitions[object.variable];
    if (variable.opcode == Op::OpVariable && IsLocal(object) && !NameOf(object).empty() &&
        source_.info.SiteOf(variable).function == frame.site.function)
      locals.push_back({NameOf(object).str(), ValueIn(thread, index)});
  }
  return locals;
}

std::vector<NamedValue> Tracker::Globals(const Thread& thread) const {
  std::vector<NamedValue> globals;
  for (const Id variable : source_.Statics()) {
    if (std::optional<Value> value = ValueOf(thread, variable, 0))
      globals.push_back({source_.NameOf(variable).str(), std::move(*value)});
  }
  for (const auto [index, object] : llvm::enumerate(machine_.objects)) {
    if (IsLocal(object) || NameOf(object).empty()) continue;
    const Value value = ValueIn(thread, index);
    if (value.IsScalar() || value.PartCount() != 0)
      globals.push_back({NameOf(object).str(), value});
  }
  return globals;
}

std::optional<Value> Tracker::Find(const Thread& thread, const Frame* frame, StringRef name) const {
  if (name == "$thread") return IntegerValue(static_cast<int64_t>(thread.number));
  if (name == "$wave") return IntegerValue(thread.position / machine_.wave_size);
  if (name == "$lane") return IntegerValue(thread.lane);
  if (const auto& pixels = machine_.job.pixels; pixels && (name == "$x" || name == "$y"))
    return IntegerValue(sim::PixelOf(*pixels, thread.number)[name == "$y"]);
  for (NamedValue& local : frame ? Locals(thread, *frame) : std::vector<NamedValue>()) {
    if (local.name == name) return std::move(local.value);
  }
  const std::vector<NamedValue> globals = Globals(thread);
  for (const NamedValue& global : globals) {
    if (global.name == name) return global.value;
  }
  for (const auto [index, object] : llvm::enumerate(machine_.objects)) {
    if (object.home != Object::Home::kResource) continue;
    for (const auto [number, member] : llvm::enumerate(object.resource->type->members)) {
      if (member.name == name) return ValueIn(thread, index).Part(number);
    }
  }
  return std::nullopt;
}

StringRef Tracker::Assigned(Thread& thread) const {
  const Instruction& at = *wave_->now.next;
  if (source_.info.IsDescription(at)) return source_.NameOf(source_.info.Operand(at.result, 0));
  if (at.opcode != Op::OpStore && at.opcode != Op::OpImageWrite && !sim::IsAtomic(at.opcode))
    return "";
  const Cell target = sim::Step{machine_, thread, at}.Operand(0)[0];
  return NameOf(sim::ObjectOf(
      machine_, at.opcode == Op::OpImageWrite ? sim::PointerTo(target.bits) : target));
}

}  // namespace weft::debugger
