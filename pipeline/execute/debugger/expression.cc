#include "pipeline/execute/debugger/expression.h"

#include <cmath>
#include <utility>

#include "llvm/ADT/StringExtras.h"

namespace weft::debugger {
namespace {

using llvm::StringRef;
using spv::Op;
using Kind = Expression::Kind;

constexpr size_t kMaxLength = 1000;  // which also bounds the depth

// Longer spellings come before their prefixes.
constexpr struct {
  char text[3];
  int precedence;
} kOperators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
                  {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
                  {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

llvm::Error Failure(const llvm::Twine& message) { return llvm::createStringError(message); }

class Parser {
 public:
  explicit Parser(StringRef text) : whole_(text), rest_(text) {}

  llvm::Expected<Expression> Run() {
    Expression expression = Binary(1);
    if (!rest_.trim().empty()) Expected("an operator");
    if (!error_.empty()) return Failure(error_);
    return expression;
  }

 private:
  bool Take(StringRef token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(token);
  }

  void Expected(const llvm::Twine& what) {
    if (error_.empty()) {
      const char* place = rest_.empty() ? " at the end of '" : " in '";
      error_ = ("expected " + what + place + whole_ + "'").str();
    }
    rest_ = "";
  }

  std::string TakeWord() {
    rest_ = rest_.ltrim();
    const bool is_number = !rest_.empty() && (llvm::isDigit(rest_[0]) || rest_[0] == '.');
    const bool has_exponent = is_number && !rest_.starts_with_insensitive("0x");
    size_t size = 0;
    for (; size < rest_.size(); ++size) {
      const char c = rest_[size];
      const bool is_sign =
          has_exponent && (c == '-' || c == '+') && llvm::toLower(rest_[size - 1]) == 'e';
      if (!llvm::isAlnum(c) && c != '_' && c != '$' && !(is_number && c == '.') && !is_sign) break;
    }
    const StringRef word = rest_.take_front(size);
    rest_ = rest_.drop_front(size);
    if (word.empty()) Expected("a name or a number");
    return word.str();
  }

  Expression Enclosed(StringRef closing) {
    Expression inner = Binary(1);
    if (!Take(closing)) Expected("'" + closing + "'");
    return inner;
  }

  Expression Primary() {
    if (Take("(")) return Enclosed(")");
    const std::string word = TakeWord();
    const bool is_literal =
        word == "true" || word == "false" || llvm::isDigit(word[0]) || word[0] == '.';
    return {is_literal ? Kind::kLiteral : Kind::kName, word};
  }

  Expression Unary() {
    for (const char* sign : {"-", "!", "~"}) {
      if (Take(sign)) return {Kind::kUnary, sign, {Unary()}};
    }
    for (Expression value = Primary();;) {
      if (Take(".")) {
        value = {Kind::kMember, TakeWord(), {std::move(value)}};
      } else if (Take("[")) {
        value = {Kind::kSubscript, "", {std::move(value), Enclosed("]")}};
      } else {
        return value;
      }
    }
  }

  Expression Binary(int weakest) {
    for (Expression left = Unary();;) {
      const auto* found = llvm::find_if(
          kOperators, [&](const auto& it) { return rest_.ltrim().starts_with(it.text); });
      if (found == std::end(kOperators) || found->precedence < weakest) return left;
      Take(found->text);
      left = {Kind::kBinary, found->text, {std::move(left), Binary(found->precedence + 1)}};
    }
  }

  StringRef whole_;
  StringRef rest_;
  std::string error_;
};

struct IntegerType {
  // What the low bits of `value` are in this type.
  int64_t Wrap(uint64_t value) const {
    if (width == 0) return static_cast<int64_t>(value);
    return is_signed ? llvm::SignExtend64(value, width)
                     : static_cast<int64_t>(value & llvm::maskTrailingOnes<uint64_t>(width));
  }

  uint32_t width = 0;  // 0 for a literal, which takes the type that it meets
  bool is_signed = true;
};

IntegerType Common(IntegerType a, IntegerType b) {
  if (a.width != b.width) return a.width > b.width ? a : b;
  return {a.width, a.is_signed && b.is_signed};
}

constexpr uint32_t kIntegerWidths[] = {0, 8, 16, 32, 64};

const Type& TypeOf(IntegerType integer) {
  static const auto kTypes = [] {
    std::array<std::array<Type, 2>, std::size(kIntegerWidths)> types;
    for (const auto [index, width] : llvm::enumerate(kIntegerWidths)) {
      for (const bool is_signed : {false, true}) {
        types[index][is_signed] = {.opcode = Op::OpTypeInt,
                                   .width = width != 0 ? width : 64,
                                   .is_signed = is_signed,
                                   .scalars = 1};
      }
    }
    return types;
  }();
  const size_t index =
      llvm::lower_bound(kIntegerWidths, std::min(integer.width, 64U)) - std::begin(kIntegerWidths);
  return kTypes[index][integer.is_signed];
}

// A scalar while it is computed with.
struct Number {
  double Real() const {
    if (width != 0) return real;
    return type.is_signed ? static_cast<double>(integer)
                          : static_cast<double>(static_cast<uint64_t>(integer));
  }
  bool IsTrue() const { return Real() != 0; }

  int64_t integer = 0;
  double real = 0;
  uint32_t width = 0;  // if it is a float
  bool is_bool = false;
  uint32_t undefined = 0;
  IntegerType type = {};
};

Number Bool(bool value) { return {.integer = value, .is_bool = true}; }

Value ValueOf(const Number& number) {
  static const Type kBool = {.opcode = Op::OpTypeBool, .width = 1, .scalars = 1};
  static const Type kFloat = {.opcode = Op::OpTypeFloat, .width = 32, .scalars = 1};
  static const Type kDouble = {.opcode = Op::OpTypeFloat, .width = 64, .scalars = 1};
  if (number.width == 0) {
    const Type& type = number.is_bool ? kBool : TypeOf(number.type);
    return {type,
            Cell{number.integer & llvm::maskTrailingOnes<uint64_t>(type.width), number.undefined}};
  }
  const Type& type = number.width == 64 ? kDouble : kFloat;
  return {type, Cell{spirv::FloatBits(number.real, type.width), number.undefined}};
}

llvm::Expected<Number> NumberOf(const Expression& expression, Expression::Lookup lookup) {
  llvm::Expected<Value> value = expression.Evaluate(lookup);
  if (!value) return value.takeError();
  if (!value->IsScalar()) return Failure("expected a scalar, not " + value->TypeName());
  const Type& type = value->type();
  const Cell cell = value->Scalar();
  if (type.Is(Op::OpTypeFloat)) {
    return Number{.real = spirv::FloatValue(cell.bits, type.width),
                  .width = type.width,
                  .undefined = cell.undefined};
  }
  const bool has_own_type = type.Is(Op::OpTypeInt) && &type != &TypeOf({});
  const IntegerType integer =
      has_own_type ? IntegerType{type.width, type.is_signed} : IntegerType{};
  return Number{.integer = integer.Wrap(cell.bits), .undefined = cell.undefined, .type = integer};
}

// As in HLSL, one with a point is a float.
llvm::Expected<Number> Literal(StringRef text) {
  if (text == "true" || text == "false") return Bool(text == "true");
  if (uint64_t bits = 0; !text.rtrim("uUlL").getAsInteger(0, bits)) {
    const bool is_unsigned = text.contains_insensitive('u'),
               is_long = text.contains_insensitive("ll");
    const uint32_t width = is_long || !llvm::isUInt<32>(bits) ? 64 : 32;
    return Number{
        .integer = static_cast<int64_t>(bits),
        .type = is_unsigned || is_long ? IntegerType{width, !is_unsigned} : IntegerType{}};
  }
  if (double real = 0; llvm::to_float(text.rtrim("fFhHlL"), real))
    return Number{.real = real, .width = text.ends_with_insensitive("l") ? 64U : 32U};
  return Failure("'" + text + "' is not a number");
}

template <typename T>
std::optional<bool> Compare(StringRef operation, T a, T b) {
  if (operation == "==" || operation == "!=") return (a == b) == (operation == "==");
  if (operation == "<") return a < b;
  if (operation == ">") return a > b;
  if (operation == "<=") return a <= b;
  if (operation == ">=") return a >= b;
  return std::nullopt;
}

llvm::Expected<Number> CombineFloats(StringRef operation, double a, double b, uint32_t width) {
  if (const std::optional<bool> holds = Compare(operation, a, b)) return Bool(*holds);
  const size_t index = StringRef("+-*/%").find(operation);
  if (index == StringRef::npos) return Failure("'" + operation + "' takes integers");
  return Number{.real = std::array{a + b, a - b, a * b, a / b, std::fmod(a, b)}[index],
                .width = width};
}

llvm::Expected<Number> CombineIntegers(StringRef operation, const Number& left,
                                       const Number& right) {
  const bool is_shift = operation == "<<" || operation == ">>";
  const IntegerType type = is_shift ? left.type : Common(left.type, right.type);
  const int64_t a = type.Wrap(left.integer), b = type.Wrap(right.integer);
  const uint64_t x = a, y = b;
  const auto result = [&](uint64_t bits) {
    return Number{.integer = type.Wrap(bits), .type = type};
  };
  if (const std::optional<bool> holds =
          type.is_signed ? Compare(operation, a, b) : Compare(operation, x, y))
    return Bool(*holds);
  if (operation == "/" || operation == "%") {
    if (b == 0) return Failure("division by zero");
    if (!type.is_signed) return result(operation == "/" ? x / y : x % y);
    if (b == -1) return result(operation == "/" ? 0 - x : 0);
    return result(operation == "/" ? a / b : a % b);
  }
  const uint64_t shift = y % (type.width != 0 ? type.width : 64);
  const uint64_t down = type.is_signed ? static_cast<uint64_t>(a >> shift) : x >> shift;
  const std::array<uint64_t, 8> results = {x + y, x - y, x * y,      x & y,
                                           x | y, x ^ y, x << shift, down};
  return result(results[StringRef("+-*&|^<>").find(operation.front())]);
}

llvm::Expected<Number> Compute(const Expression& it, Expression::Lookup lookup) {
  if (it.kind == Kind::kLiteral) return Literal(it.text);
  llvm::Expected<Number> a = NumberOf(it.operands[0], lookup);
  if (!a) return a;
  if (it.kind == Kind::kUnary) {
    if (it.text == "~" && a->width != 0) return Failure("'~' takes an integer");
    const uint64_t bits = a->integer;
    Number result = it.text == "!"
                        ? Bool(!a->IsTrue())
                        : Number{.integer = a->type.Wrap(it.text == "~" ? ~bits : 0 - bits),
                                 .real = -a->real,
                                 .width = a->width,
                                 .type = a->type};
    result.undefined = a->undefined;
    return result;
  }
  const bool is_logical = it.text == "&&" || it.text == "||";
  if (is_logical && a->undefined == 0 && a->IsTrue() == (it.text == "||")) return Bool(a->IsTrue());
  llvm::Expected<Number> b = NumberOf(it.operands[1], lookup);
  if (!b) return b;
  if (a->undefined != 0 || b->undefined != 0)
    return Number{.undefined = std::max(a->undefined, b->undefined)};
  if (is_logical) return Bool(b->IsTrue());
  const uint32_t width = std::max(a->width, b->width);
  return width != 0 ? CombineFloats(it.text, a->Real(), b->Real(), width)
                    : CombineIntegers(it.text, *a, *b);
}

llvm::Expected<Value> MemberOf(const Value& whole, StringRef name) {
  for (const auto [index, member] : llvm::enumerate(whole.type().members)) {
    if (member.name == name) return whole.Part(index);
  }
  llvm::SmallVector<uint32_t, 4> components;
  for (const char letter : name) {
    const size_t index = StringRef("xyzwrgba").find(letter);
    if (!whole.type().Is(Op::OpTypeVector) || index == StringRef::npos ||
        index % 4 >= whole.PartCount())
      return Failure(whole.TypeName() + " has no member '" + name + "'");
    components.push_back(index % 4);
  }
  return whole.Swizzle(components);
}

}  // namespace

Value IntegerValue(int64_t value) { return ValueOf({value}); }

llvm::Expected<Expression> Expression::Parse(StringRef text) {
  if (text.size() > kMaxLength) return Failure("the expression is too long");
  return Parser(text).Run();
}

llvm::Expected<Value> Expression::Evaluate(Lookup lookup) const {
  if (kind == Kind::kName) {
    if (std::optional<Value> value = lookup(text)) return std::move(*value);
    return Failure("there is no variable '" + text + "' here");
  }
  if (kind != Kind::kMember && kind != Kind::kSubscript) {
    llvm::Expected<Number> number = Compute(*this, lookup);
    if (!number) return number.takeError();
    return ValueOf(*number);
  }
  llvm::Expected<Value> whole = operands[0].Evaluate(lookup);
  if (!whole) return whole;
  if (kind == Kind::kMember) return MemberOf(*whole, text);
  llvm::Expected<Number> index = NumberOf(operands[1], lookup);
  if (!index) return index.takeError();
  if (index->undefined != 0 || index->width != 0) return Failure("the index is no defined integer");
  if (static_cast<uint64_t>(index->integer) >= whole->PartCount())
    return Failure(whole->TypeName() + " has no element " + llvm::Twine(index->integer));
  return whole->Part(index->integer);
}

llvm::Expected<bool> Expression::Holds(Lookup lookup) const {
  llvm::Expected<Number> number = NumberOf(*this, lookup);
  if (!number) return number.takeError();
  return number->undefined == 0 && number->IsTrue();
}

StringRef Expression::Root() const {
  if (kind == Kind::kMember || kind == Kind::kSubscript) return operands[0].Root();
  return kind == Kind::kName ? StringRef(text) : "";
}

}  // namespace weft::debugger
