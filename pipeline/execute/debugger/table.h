// The table of one wave: a column for each lane, and for each event a row for each scalar.

#ifndef PIPELINE_EXECUTE_DEBUGGER_TABLE_H_
#define PIPELINE_EXECUTE_DEBUGGER_TABLE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/execute/debugger/value.h"

namespace weft::debugger {

class Table {
 public:
  // A lane without a heading is not shown.
  Table(std::string title, std::vector<std::string> headings)
      : title_(std::move(title)), headings_(std::move(headings)) {}

  // Gives the event's number. Its lanes are inactive until they are set.
  size_t AddEvent(std::string place);
  void Set(size_t event, uint32_t lane, const std::string& name, const Value& value);
  void Set(size_t event, uint32_t lane, const std::string& name, std::string text);

  bool empty() const { return events_.empty(); }
  void Print(llvm::raw_ostream& out) const;

 private:
  struct Row {
    std::string name;
    std::vector<std::string> cells;
  };
  struct Event {
    std::string place;
    std::vector<Row> rows;
  };

  std::string title_;
  std::vector<std::string> headings_;
  std::vector<Event> events_;
};

}  // namespace weft::debugger

#endif  // PIPELINE_EXECUTE_DEBUGGER_TABLE_H_
