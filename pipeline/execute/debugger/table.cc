#include "pipeline/execute/debugger/table.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"

namespace weft::debugger {
namespace {

constexpr uint64_t kMostParts = 16;  // of one array

}  // namespace

size_t Table::AddEvent(std::string place) {
  events_.push_back({.place = std::move(place)});
  return events_.size() - 1;
}

void Table::Set(size_t event, uint32_t lane, const std::string& name, const Value& value) {
  if (value.IsScalar()) {
    const uint32_t undefined = value.Scalar().undefined;
    return Set(event, lane, name,
               undefined == kUnavailable ? "-"
               : undefined != 0          ? "?"
                                         : value.Text());
  }
  const uint64_t shown =
      value.type().IsArray() ? std::min(value.PartCount(), kMostParts) : value.PartCount();
  for (uint64_t i = 0; i < shown; ++i) {
    const std::string part = value.PartName(i);
    Set(event, lane, name + (part.starts_with('[') ? "" : ".") + part, value.Part(i));
  }
  if (shown < value.PartCount()) Set(event, lane, name + "[...]", "...");
}

void Table::Set(size_t event, uint32_t lane, const std::string& name, std::string text) {
  std::vector<Row>& rows = events_[event].rows;
  auto row = std::ranges::find(rows, name, &Row::name);
  if (row == rows.end()) row = rows.insert(row, {name, {headings_.size(), "."}});
  row->cells[lane] = std::move(text);
}

void Table::Print(llvm::raw_ostream& out) const {
  size_t places = title_.size(), names = 0;
  auto widths = llvm::to_vector(llvm::map_range(headings_, [](auto& it) { return it.size(); }));
  for (const Event& event : events_) {
    places = std::max(places, event.place.size());
    for (const Row& row : event.rows) {
      names = std::max(names, row.name.size());
      for (auto [width, cell] : llvm::zip(widths, row.cells)) width = std::max(width, cell.size());
    }
  }
  const auto print = [&](llvm::StringRef place, const Row& row) {
    out << llvm::left_justify(place, places) << "  " << llvm::left_justify(row.name, names);
    for (const auto& [heading, width, cell] : llvm::zip(headings_, widths, row.cells)) {
      if (!heading.empty()) out << "  " << llvm::right_justify(cell, width);
    }
    out << "\n";
  };
  print(title_, {"", headings_});
  for (const Event& event : events_) {
    for (const Row& row : event.rows) print(&row == event.rows.data() ? event.place : "", row);
  }
}

}  // namespace weft::debugger
