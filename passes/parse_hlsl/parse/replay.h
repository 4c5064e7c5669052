// Reads kept tokens when sema asks for them.

#ifndef PASSES_PARSE_HLSL_PARSE_REPLAY_H_
#define PASSES_PARSE_HLSL_PARSE_REPLAY_H_

#include "passes/parse_hlsl/sema/replayer.h"

namespace weft::hlsl {

struct Parser;

class Replay final : public Replayer {
 public:
  explicit Replay(Parser& parser) : p_(parser) {}

  TemplateArgument ReadArgument(Deferred tokens, bool in_pattern) override;
  TemplateArguments ReadArguments(Deferred tokens) override;
  const Type* ReadSpecifiers(Deferred tokens) override;
  const Type* ReadAlias(Deferred tokens, bool in_pattern) override;
  Function* ReadSignature(Deferred tokens, const Template& generic, bool in_pattern) override;
  Variable* ReadVariable(Deferred tokens, const Template& generic, const Name* name,
                         bool in_pattern) override;
  Expr* ReadInitializer(Deferred tokens, const Type* type) override;
  void ReadDeclaration(Deferred tokens) override;
  void ReadMembers(Deferred tokens, UserRecord& record) override;
  void ReadBody(Deferred tokens, Function& function) override;

 private:
  class Detour;

  Parser& p_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_REPLAY_H_
