#include "pipeline/run/order.h"

#include <cassert>
#include <optional>
#include <tuple>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/run/properties.h"

namespace weft {
namespace {

using Order = llvm::ArrayRef<const Step*>;

std::string Quoted(llvm::StringRef name) { return ("`" + name + "`").str(); }

struct Complaint {
  const Step* step;
  std::optional<Property> missing;  // or else the step gets the wrong form
  Form form;
};

// A second round shows what the end of a loop does to its start.
void Unroll(const Steps& steps, bool twice, std::vector<const Step*>& order) {
  for (const Step& step : steps) {
    if (step.run) order.push_back(&step);
    Unroll(step.body, twice, order);
    // Loops inside have had their two rounds, and more would double with each level.
    if (twice && step.rounds > 1) Unroll(step.body, /*twice=*/false, order);
  }
}

class Checker {
 public:
  Checker(Order order, PassList known, const Unit& unit)
      : unit_(unit), given_(GivenProperties(known, unit)) {
    const auto* first = llvm::find_if(order, [](const Step* it) { return !it->takes_any_form; });
    if (first != order.end()) start_ = (*first)->takes;
    if (start_ == Form::kSource) return;
    // Of the lowerings, one that the part lacks was done before it.
    for (const PropertyRow& row : PropertyTable()) {
      const auto provides = [&](const Step* it) { return it->provides.Has(row.property); };
      if (row.is_lowering && llvm::none_of(order, provides)) given_.Add({row.property});
    }
  }

  std::vector<Complaint> Check(Order order) const {
    std::vector<Complaint> complaints;
    Form form = start_;
    Properties holding = given_;
    for (const Step* step : order) {
      if (!step->takes_any_form) {
        if (form != step->takes) complaints.push_back({step, std::nullopt, form});
        form = step->gives;
      }
      if (step->pass != nullptr && !Applies(*step->pass, unit_)) continue;
      // What has been done already is not done again.
      const bool is_repeat = !step->provides.empty() && holding.HasAll(step->provides);
      for (const PropertyRow& row : PropertyTable()) {
        if (step->needs.Has(row.property) && !holding.Has(row.property)) {
          complaints.push_back({step, row.property, form});
        }
        const bool survives = row.is_lowering && (is_repeat || given_.Has(row.property));
        if (step->invalidates.Has(row.property) && !survives) holding.Remove({row.property});
      }
      holding.Add(step->provides);
    }
    return complaints;
  }

 private:
  const Unit& unit_;
  Properties given_;
  Form start_ = Form::kSource;
};

// Where to run a pass that provides `property`, before position `end`: ": run `a` before `b`".
std::string Advice(Order order, size_t end, Property property, PassList known, const Unit& unit) {
  const Checker checker(order, known, unit);
  // The fewest complaints, and then the latest place.
  std::optional<std::tuple<size_t, size_t>> best;
  const Pass* chosen = nullptr;
  const Step* spoiler = nullptr;
  size_t start = 0;
  for (size_t i = 0; i < end; ++i) {
    if (order[i]->invalidates.Has(property)) std::tie(spoiler, start) = std::pair(order[i], i + 1);
  }
  for (const Pass* pass : known) {
    if (!pass->provides.Has(property)) continue;
    const Step added = llvm::cantFail(MakeStep(*pass));
    for (size_t at = start; at <= end; ++at) {
      std::vector<const Step*> mended(order.begin(), order.end());
      mended.insert(mended.begin() + at, &added);
      const std::tuple score(checker.Check(mended).size(), end - at);
      if (!best || score < *best) std::tie(best, chosen) = std::pair(score, pass);
    }
  }
  if (chosen == nullptr) return "";
  const std::string advice = ": run " + Quoted(chosen->name);
  const size_t at = end - std::get<1>(*best);
  if (at != end) return advice + " before " + Quoted(order[at]->name);
  const bool was_undone = llvm::any_of(
      order.take_front(start), [&](const Step* step) { return step->provides.Has(property); });
  return advice + (was_undone ? " after " + Quoted(spoiler->name) : " first");
}

}  // namespace

std::string MissingProperty(Order order, const Step& step, Property property, PassList known,
                            const Unit& unit) {
  // In a loop, the step's last round is the one that has seen all the others.
  const auto last = llvm::find(llvm::reverse(order), &step);
  assert(last != order.rend());
  return Quoted(step.name) + " needs " + RowOf(property).phrase.str() +
         Advice(order, order.rend() - last - 1, property, known, unit);
}

std::string WrongForm(const Step& step, Form form, PassList known, const Unit& unit) {
  const std::string message =
      (Quoted(step.name) + " takes " + RowOf(step.takes).phrase + ", not " + RowOf(form).phrase)
          .str();
  const bool is_early = form < step.takes;
  const auto* fix = llvm::find_if(known, [&](const Pass* pass) {
    return pass->takes == (is_early ? form : step.takes) && pass->gives != pass->takes &&
           Applies(*pass, unit);
  });
  if (!is_early && step.gives != step.takes) return message + ": it can run only once";
  if (fix == known.end()) return message;
  const std::string name = Quoted((*fix)->name);
  return message + (is_early ? ": run " + name + " first" : ": run it before " + name);
}

std::vector<std::string> CheckOrder(const Steps& steps, PassList known, const Unit& unit) {
  std::vector<const Step*> order;
  Unroll(steps, /*twice=*/true, order);
  std::vector<std::string> messages;
  // Of the passes that miss one property, the first tells all.
  Properties reported;
  for (const auto& [step, missing, form] : Checker(order, known, unit).Check(order)) {
    if (missing && reported.Has(*missing)) continue;
    if (missing) reported.Add({*missing});
    const std::string message = missing ? MissingProperty(order, *step, *missing, known, unit)
                                        : WrongForm(*step, form, known, unit);
    if (!llvm::is_contained(messages, message)) messages.push_back(message);
  }
  return messages;
}

}  // namespace weft
