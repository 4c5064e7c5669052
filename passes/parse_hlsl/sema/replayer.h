// Templates, default arguments and the bodies of methods are kept as tokens. When one is needed,
// sema asks the grammar to read it, through this: the only way from sema/ back to parse/.

#ifndef PASSES_PARSE_HLSL_SEMA_REPLAYER_H_
#define PASSES_PARSE_HLSL_SEMA_REPLAYER_H_

#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

// Each method reads from `tokens.start` in `tokens.scope`, and leaves the cursor where it was.
class Replayer {
 public:
  virtual ~Replayer() = default;

  // `in_pattern` says that the scope binds parameters that are still unknown.
  virtual TemplateArgument ReadArgument(Deferred tokens, bool in_pattern) = 0;
  virtual TemplateArguments ReadArguments(Deferred tokens) = 0;
  // The type of a template's value parameter.
  virtual const Type* ReadSpecifiers(Deferred tokens) = 0;
  virtual const Type* ReadAlias(Deferred tokens, bool in_pattern) = 0;
  // These give null after a syntax error.
  virtual Function* ReadSignature(Deferred tokens, const Template& generic, bool in_pattern) = 0;
  virtual Variable* ReadVariable(Deferred tokens, const Template& generic, const Name* name,
                                 bool in_pattern) = 0;
  virtual Expr* ReadInitializer(Deferred tokens, const Type* type) = 0;
  virtual void ReadDeclaration(Deferred tokens) = 0;
  virtual void ReadMembers(Deferred tokens, UserRecord& record) = 0;
  virtual void ReadBody(Deferred tokens, Function& function) = 0;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_REPLAYER_H_
