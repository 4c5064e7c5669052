#include "pipeline/debug/lineage.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"
#include "pipeline/debug/diff.h"
#include "pipeline/debug/inlined_calls.h"
#include "pipeline/debug/variable_names.h"
#include "pipeline/ir/operation_table.h"

namespace weft {
namespace {

constexpr size_t kMaxConstantText = 80;

// The lines of the code, in runs that come of one place in the source.
struct Runs {
  Runs(const Listing& listing, llvm::function_ref<bool(size_t)> counts) {
    std::vector<std::pair<size_t, size_t>> blocks;
    for (const ListedGraph& graph : listing.graphs) {
      for (const ListedBlock& block : graph.blocks)
        blocks.emplace_back(block.first_line, block.end_line);
    }
    llvm::sort(blocks);
    for (const auto& [first, end] : blocks) {
      for (size_t line = first; line < end; ++line) {
        if (counts(line)) Add(line, listing.lines[line].location, line == first);
      }
    }
  }

  void Add(size_t line, const Location& at, bool starts_block) {
    const uint64_t place =
        llvm::stable_hash_combine(llvm::xxh3_64bits(at.file), at.line, at.column);
    if (places.empty() || starts_block || (at.line != 0 && place != places.back())) {
      places.push_back(place);
      lines.emplace_back();
    }
    lines.back().push_back(static_cast<int>(line));
  }

  std::vector<uint64_t> places;
  std::vector<std::vector<int>> lines;
};

}  // namespace

const Generation& Lineage::Add(const Unit& unit) {
  Generation now = {.form = unit.form, .listing = MakeListing(unit)};
  Describe(unit, now);
  now.same.assign(now.listing.lines.size(), -1);
  now.heirs.assign(last_.listing.lines.size(), -1);
  if (last_.form == Form::kIr && now.form == Form::kIr) {
    FollowValues(now);
    FollowCopies(now);
  } else if (last_.form == Form::kIr) {
    FollowSelection(now);
  } else if (last_.form != Form::kSource) {
    FollowText(now);
    for (const auto [after, before] : llvm::enumerate(now.same)) {
      if (before >= 0) Inherit(now, before, static_cast<int>(after));
    }
  }
  last_ = std::move(now);
  Watch();
  return last_;
}

int Lineage::Intern(Site site) {
  const auto& [file, line, column] = site.location;
  const auto [entry, added] = site_numbers_.try_emplace(
      {line, column, site.caller, file, site.function}, static_cast<int>(sites_.size()));
  if (added) sites_.push_back(std::move(site));
  return entry->second;
}

int Lineage::SiteOf(const llvm::DILocation* location,
                    llvm::DenseMap<const llvm::DILocation*, int>& known) {
  llvm::SmallVector<const llvm::DILocation*> chain;
  for (; location != nullptr && !known.contains(location); location = CallerOf(*location)) {
    chain.push_back(location);
  }
  int site = known.lookup_or(location, -1);
  for (const llvm::DILocation* at : llvm::reverse(chain)) {
    if (at->getLine() != 0) {
      site = Intern(
          {{at->getFilename().str(), at->getLine(), at->getColumn()}, FunctionAt(*at).str(), site});
    }
    known[at] = site;
  }
  return site;
}

void Lineage::Describe(const Unit& unit, Generation& now) {
  const auto variables = now.form == Form::kIr ? VariableNames(*unit.ir) : VariableNameMap();
  llvm::DenseMap<const llvm::DILocation*, int> known;
  for (const ListedLine& line : now.listing.lines) {
    const auto* instruction = llvm::dyn_cast_or_null<llvm::Instruction>(line.value);
    now.sites.push_back(instruction != nullptr    ? SiteOf(instruction->getDebugLoc().get(), known)
                        : line.location.line != 0 ? Intern({.location = line.location})
                                                  : -1);
    std::string& names = now.variables.emplace_back(variables.lookup(line.value));
    if (const auto* function = llvm::dyn_cast_or_null<llvm::Function>(line.value)) {
      for (const llvm::Argument& parameter : function->args())
        names += variables.lookup(&parameter) + " ";
    }
  }
}

void Lineage::FollowText(Generation& now, const Keys& identities) const {
  for (const auto& [before, after] :
       SameLines(TextsOf(last_.listing.lines), TextsOf(now.listing.lines), identities)) {
    now.same[after] = static_cast<int>(before);
    now.heirs[before] = static_cast<int>(after);
  }
}

void Lineage::FollowValues(Generation& now) const {
  llvm::DenseMap<const llvm::Value*, int> lines;
  for (const auto [index, line] : llvm::enumerate(now.listing.lines)) {
    if (line.value != nullptr) lines[line.value] = static_cast<int>(index);
  }
  Keys identities = {std::vector<uint64_t>(watched_.size()),
                     std::vector<uint64_t>(now.same.size())};
  for (const auto [before, watched] : llvm::enumerate(watched_)) {
    const int after = lines.lookup_or(watched.value, -1);
    if (after >= 0) identities.before[before] = identities.after[after] = before + 1;
  }
  FollowText(now, identities);

  // The text's guess stands only where the handles know nothing, as after a pass of LLVM's.
  for (const auto [before, watched, heir] : llvm::enumerate(watched_, now.heirs)) {
    const llvm::Value* next = watched.value ? watched.value : watched.replacement;
    if (const auto* parameter = llvm::dyn_cast_or_null<llvm::Argument>(next))
      next = parameter->getParent();
    if (next != nullptr || (heir >= 0 && identities.after[heir] != 0))
      heir = lines.lookup_or(next, -1);
    if (heir >= 0 || !llvm::isa_and_present<llvm::Constant>(next)) continue;
    std::string text;
    llvm::raw_string_ostream stream(text);
    next->printAsOperand(stream);
    now.constants.emplace_back(before, text.substr(0, kMaxConstantText));
  }
}

// A new instruction is a copy of those of its kind that were at its site, or at that place before
// it was inlined.
void Lineage::FollowCopies(Generation& now) {
  llvm::MapVector<std::pair<int, unsigned>, Succession> kinds;
  std::vector<bool> is_old(now.same.size());
  for (const auto [before, watched, site] : llvm::enumerate(watched_, last_.sites)) {
    const bool was_replaced = !watched.value && watched.replacement;
    if (now.heirs[before] >= 0 && !was_replaced) is_old[now.heirs[before]] = true;
    if (site >= 0) kinds[{site, watched.opcode}].before.push_back(static_cast<int>(before));
  }
  for (const auto [after, line, site] : llvm::enumerate(now.listing.lines, now.sites)) {
    if (site < 0 || is_old[after]) continue;
    const unsigned opcode = llvm::cast<llvm::Instruction>(line.value)->getOpcode();
    auto* kind = kinds.find({site, opcode});
    if (kind == kinds.end()) {
      kind = kinds.find({Intern({sites_[site].location, sites_[site].function}), opcode});
    }
    if (kind != kinds.end()) kind->second.after.push_back(static_cast<int>(after));
  }
  for (Succession& kind : llvm::make_second_range(kinds)) {
    if (!kind.after.empty()) now.successions.push_back(std::move(kind));
  }
}

// Selection keeps the order of the code.
void Lineage::FollowSelection(Generation& now) const {
  const Runs ir(last_.listing, [&](size_t line) { return watched_[line].is_selected; });
  const Runs spirv(now.listing, [](size_t) { return true; });
  for (const auto& [i, j] : Align(Keys{ir.places, spirv.places})) {
    const Succession run = {ir.lines[i], spirv.lines[j]};
    if (run.before.size() != run.after.size()) {
      for (const int after : run.after) now.sites[after] = last_.sites[run.before.front()];
      now.successions.push_back(run);
      continue;
    }
    for (const auto [before, after] : llvm::zip(run.before, run.after)) Inherit(now, before, after);
  }
}

void Lineage::Inherit(Generation& now, int before, int after) const {
  now.heirs[before] = after;
  now.variables[after] = last_.variables[before];
  if (last_.sites[before] >= 0) now.sites[after] = last_.sites[before];
}

void Lineage::Watch() {
  watched_.clear();
  watched_.reserve(last_.listing.lines.size());
  for (const ListedLine& line : last_.listing.lines) {
    Watched& watched = watched_.emplace_back();
    watched.value = line.value;
    watched.replacement = line.value;
    watched.is_selected = line.value != nullptr && !line.value->getType()->isTokenTy() &&
                          !OperationOf(line.value).Has(OperationRow::kShapesIr);
    if (const auto* instruction = llvm::dyn_cast_or_null<llvm::Instruction>(line.value)) {
      watched.opcode = instruction->getOpcode();
    }
  }
}

}  // namespace weft
