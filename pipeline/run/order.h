// What is wrong with an order of passes, going by their contracts alone, and how to mend it.
// `pipeline:check()` and the runner both take their words from here.

#ifndef PIPELINE_RUN_ORDER_H_
#define PIPELINE_RUN_ORDER_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "pipeline/core/unit.h"
#include "pipeline/run/steps.h"

namespace weft {

// All that a run could refuse about the order, on some unit with the options, language and target
// of `unit`. An order that starts past the source is taken for a part of a longer one.
std::vector<std::string> CheckOrder(const Steps& steps, PassList known, const Unit& unit);

// "`b` needs ...: run `a` first". The advice is the one pass to add, move or remove that leaves the
// least wrong with `order`.
std::string MissingProperty(llvm::ArrayRef<const Step*> order, const Step& step, Property property,
                            PassList known, const Unit& unit);

// "`b` takes LLVM IR, not ...: move `b` before `a`", likewise.
std::string WrongForm(llvm::ArrayRef<const Step*> order, const Step& step, Form form,
                      PassList known, const Unit& unit);

}  // namespace weft

#endif  // PIPELINE_RUN_ORDER_H_
