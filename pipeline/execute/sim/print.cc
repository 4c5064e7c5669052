// NonSemantic.DebugPrintf. Formats are C's, with %v3f for a vector; a value's type says how wide it
// is, whatever the format does.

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
};

// Takes what follows a percent sign, if it is a conversion.
std::optional<Conversion> TakeConversion(llvm::StringRef& format) {
  constexpr size_t kMaxDigits = 3;
  llvm::StringRef rest = format.ltrim("-+ #0");
  const auto skip_number = [&] {
    rest = rest.drop_front(rest.take_front(kMaxDigits).take_while(llvm::isDigit).size());
  };
  skip_number();
  if (rest.consume_front(".")) skip_number();
  const llvm::StringRef modifiers = format.drop_back(rest.size());
  if (rest.consume_front("v")) skip_number();
  rest = rest.ltrim("lh");
  if (rest.empty() || !llvm::StringRef("diouxXaAeEfFgG").contains(rest.front()))
    return std::nullopt;
  const char letter = rest.front();
  rest = rest.drop_front();
  if (letter == 'u') rest.consume_front("l");
  format = rest;
  return Conversion{modifiers.str(), letter};
}

// As on a device, a conversion that does not suit the value's type shows its bits.
void PrintValue(llvm::raw_ostream& out, const Conversion& conversion, const Row& value) {
  const char letter = conversion.letter;
  const bool is_integer = llvm::StringRef("diouxX").contains(letter);
  const std::string format = "%" + conversion.modifiers + (is_integer ? "ll" : "") + letter;
  llvm::ListSeparator comma;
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

}  // namespace

void Print(const Step& step) {
  const Machine& machine = step.machine;
  if (!machine.settings.printed || step.thread.is_helper ||
      !machine.settings.Shows(step.thread.number))
    return;
  llvm::StringRef format = spirv::StringAt(machine.definitions[step.Word(kFormat)], 0);
  format.consume_back("\n");
  llvm::raw_ostream& out = *machine.settings.printed;
  out << machine.NameThread(step.thread.number) << ": ";
  for (size_t operand = kFormat + 1; !format.empty();) {
    if (!format.consume_front("%")) {
      out << format.front();
      format = format.drop_front();
    } else if (format.consume_front("%") || operand >= step.at.operands.size()) {
      out << '%';
    } else if (const std::optional<Conversion> conversion = TakeConversion(format)) {
      PrintValue(out, *conversion, step.Operand(operand++));
    } else {
      out << '%';
    }
  }
  out << '\n';
}

}  // namespace weft::sim
