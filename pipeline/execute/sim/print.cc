// NonSemantic.DebugPrintf, and OpenCL's printf. Formats are C's, with %v3f for a vector. In a
// shader a value's type says how wide it is, whatever the format does.

#include <optional>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "pipeline/execute/sim/machine.h"

namespace weft::sim {
namespace {

constexpr size_t kFormat = 2;  // the operand, after the set and the number

struct Conversion {
  std::string modifiers;  // flags, width and precision
  char letter;
  uint32_t width;  // that the length says an integer has
};

// Takes what follows a percent sign, if it is a conversion.
std::optional<Conversion> TakeConversion(llvm::StringRef& format, bool is_kernel) {
  constexpr size_t kMaxDigits = 3;
  llvm::StringRef rest = format.ltrim("-+ #0");
  const auto skip_number = [&] {
    rest = rest.drop_front(rest.take_front(kMaxDigits).take_while(llvm::isDigit).size());
  };
  skip_number();
  if (rest.consume_front(".")) skip_number();
  const llvm::StringRef modifiers = format.drop_back(rest.size());
  if (rest.consume_front("v")) skip_number();
  const uint32_t width = rest.starts_with("hh")                             ? 8
                         : rest.starts_with("h") && !rest.starts_with("hl") ? 16
                                                                            : 64;
  rest = rest.ltrim(is_kernel ? "lhzt" : "lh");
  const llvm::StringRef letters = is_kernel ? "diouxXaAeEfFgGcsp" : "diouxXaAeEfFgG";
  if (rest.empty() || !letters.contains(rest.front())) return std::nullopt;
  const char letter = rest.front();
  rest = rest.drop_front();
  if (letter == 'u' && !is_kernel) rest.consume_front("l");
  format = rest;
  return Conversion{modifiers.str(), letter, width};
}

// As on a device, a conversion that does not suit the value's type shows its bits.
void PrintValue(llvm::raw_ostream& out, const Conversion& conversion, const Row& value,
                llvm::StringRef separator) {
  const char letter = conversion.letter;
  const bool is_integer = llvm::StringRef("diouxX").contains(letter);
  const std::string format = "%" + conversion.modifiers + (is_integer ? "ll" : "") + letter;
  llvm::ListSeparator comma(separator);
  for (size_t i = 0; i < value.size(); ++i) {
    out << comma;
    if (value[i].undefined != 0) {
      out << "undefined";
    } else if (!is_integer) {
      out << llvm::format(format.c_str(), value.width < 16 ? value.Unsigned(i) : value.Float(i));
    } else if ((letter == 'd' || letter == 'i') && value.width > 1) {
      out << llvm::format(format.c_str(), static_cast<long long>(value.Signed(i)));
    } else {
      out << llvm::format(format.c_str(), static_cast<unsigned long long>(value.Unsigned(i)));
    }
  }
}

std::string StringAt(const Step& step, Cell pointer) {
  const Type byte = {.opcode = Op::OpTypeInt, .width = 8, .size = 1, .scalars = 1};
  std::string text;
  for (Cell cell;; pointer = Advance(pointer, 1)) {
    Load(step, pointer, byte, {&cell, 1});
    if (cell.bits == 0) return text;
    text += static_cast<char>(cell.bits);
  }
}

void PrintAsKernel(llvm::raw_ostream& out, const Step& step, Conversion conversion, Row value) {
  if (conversion.letter == 's' || conversion.letter == 'c') {
    const std::string text = conversion.letter == 's'
                                 ? StringAt(step, value[0])
                                 : std::string(1, static_cast<char>(value[0].bits));
    out << llvm::format(("%" + conversion.modifiers + "s").c_str(), text.c_str());
    return;
  }
  if (conversion.letter == 'p') conversion = {"#" + conversion.modifiers, 'x', 64};
  llvm::SmallVector<Cell, 16> cells(value.cells.begin(), value.cells.end());
  if (llvm::StringRef("diouxX").contains(conversion.letter)) {
    value = {cells, std::min(value.width, conversion.width)};
    for (size_t i = 0; i < cells.size(); ++i) value.SetInteger(i, cells[i].bits);
  }
  PrintValue(out, conversion, value, ",");
}

bool IsShown(const Step& step) {
  const Settings& settings = step.machine.settings;
  return settings.printed && !step.thread.is_helper && settings.Shows(step.thread.number);
}

void PrintAll(llvm::raw_ostream& out, const Step& step, llvm::StringRef format) {
  const bool is_kernel = step.machine.is_kernel;
  for (size_t operand = kFormat + 1; !format.empty();) {
    if (!format.consume_front("%")) {
      out << format.front();
      format = format.drop_front();
      continue;
    }
    const bool is_plain = format.consume_front("%") || operand >= step.at.operands.size();
    const std::optional<Conversion> conversion =
        is_plain ? std::nullopt : TakeConversion(format, is_kernel);
    if (!conversion) {
      out << '%';
    } else if (is_kernel) {
      PrintAsKernel(out, step, *conversion, step.Operand(operand++));
    } else {
      PrintValue(out, *conversion, step.Operand(operand++), ", ");
    }
  }
}

}  // namespace

void Print(const Step& step) {
  if (!IsShown(step)) return;
  const Machine& machine = step.machine;
  llvm::StringRef format = spirv::StringAt(machine.definitions[step.Word(kFormat)], 0);
  format.consume_back("\n");
  llvm::raw_ostream& out = *machine.settings.printed;
  out << machine.NameThread(step.thread.number) << ": ";
  PrintAll(out, step, format);
  out << '\n';
}

void PrintInKernel(const Step& step) {
  if (!IsShown(step)) return;
  PrintAll(*step.machine.settings.printed, step, StringAt(step, step.Operand(kFormat)[0]));
}

}  // namespace weft::sim
