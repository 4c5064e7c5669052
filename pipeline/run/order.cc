#include "pipeline/run/order.h"

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/run/properties.h"

namespace weft {
namespace {

using Order = llvm::ArrayRef<const Step*>;

constexpr size_t kMaxRearranged = 128;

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

// Tries single edits of an order, and keeps the first of those that leave the fewest complaints.
class Mender {
 public:
  Mender(Order order, PassList known, const Unit& unit)
      : order_(order), checker_(order, known, unit) {}

  // As late as it can be, up to the step at `end`.
  void TryAdding(const Pass& pass, size_t end) {
    const Step added = llvm::cantFail(MakeStep(pass));
    const std::string run = "run " + Quoted(pass.name);
    for (size_t at = end + 1; at-- > 0;) {
      std::vector<const Step*> edited = order_.vec();
      edited.insert(edited.begin() + at, &added);
      if (IsUndone(pass, at)) {
        Try(edited, run + " after " + Quoted(order_[at - 1]->name));
      } else {
        Try(edited, at == end ? run + " first" : run + " before " + Quoted(order_[at]->name));
      }
    }
  }

  // The culprit is a step with a complaint, or one that gives what such a step lacks.
  void TryRearranging() {
    const std::vector<Complaint> complaints = checker_.Check(order_);
    for (const auto [from, step] : llvm::enumerate(order_)) {
      const auto involves = [&](const Complaint& it) {
        if (it.step == step) return true;
        return it.missing ? step->provides.Has(*it.missing) || step->invalidates.Has(*it.missing)
                          : step->takes != step->gives;
      };
      if (llvm::any_of(llvm::ArrayRef(complaints).take_front(kMaxComplaints), involves))
        TryElsewhere(from);
    }
  }

  std::string advice() const { return advice_.empty() ? "" : ": " + advice_; }

 private:
  static constexpr size_t kMaxComplaints = 4;

  // Whether `pass` has run, and the step before `at` has spoilt its work.
  bool IsUndone(const Pass& pass, size_t at) const {
    const Order before = order_.take_front(at);
    return llvm::any_of(before, [&](const Step* it) { return it->pass == &pass; }) &&
           before.back()->invalidates.HasAll(pass.provides) && !pass.provides.empty();
  }

  void TryElsewhere(size_t from) {
    const Step* step = order_[from];
    const std::string name = Quoted(step->name);
    std::vector<const Step*> rest = order_.vec();
    rest.erase(rest.begin() + from);
    if (llvm::any_of(rest, [&](const Step* it) { return it->name == step->name; }) && from != 0) {
      Try(rest, "remove the " + name + " that follows " + Quoted(order_[from - 1]->name));
    }
    const auto move = [&](size_t to, const std::string& where) {
      std::vector<const Step*> edited = rest;
      edited.insert(edited.begin() + to, step);
      Try(edited, "move " + name + where);
    };
    for (size_t to = from; to-- > 0;) move(to, " before " + Quoted(rest[to]->name));
    for (size_t to = from; to < rest.size(); ++to) move(to + 1, " after " + Quoted(rest[to]->name));
  }

  void Try(Order edited, const std::string& advice) {
    const std::vector<Complaint> complaints = checker_.Check(edited);
    const std::pair<size_t, size_t> left = {
        llvm::count_if(complaints, [](const Complaint& it) { return !it.missing; }),
        complaints.size()};
    if (left >= fewest_) return;
    fewest_ = left;
    advice_ = advice;
  }

  Order order_;
  Checker checker_;
  std::pair<size_t, size_t> fewest_ = {SIZE_MAX, SIZE_MAX};  // of a wrong form, and in all
  std::string advice_;
};

// How to give `step` what the passes that `give` it do.
std::string Advice(Order order, const Step& step, llvm::function_ref<bool(const Pass&)> gives,
                   PassList known, const Unit& unit) {
  // In a loop, the step's last round is the one that has seen all the others.
  const auto last = llvm::find(llvm::reverse(order), &step);
  if (last == order.rend()) return "";
  Mender mender(order, known, unit);
  for (const Pass* pass : known) {
    if (gives(*pass) && Applies(*pass, unit)) mender.TryAdding(*pass, order.rend() - last - 1);
  }
  // The search is cubic, and a longer order is no slip of the hand.
  if (order.size() <= kMaxRearranged) mender.TryRearranging();
  return mender.advice();
}

}  // namespace

std::string MissingProperty(Order order, const Step& step, Property property, PassList known,
                            const Unit& unit) {
  const auto provides = [&](const Pass& pass) { return pass.provides.Has(property); };
  return Quoted(step.name) + " needs " + RowOf(property).phrase.str() +
         Advice(order, step, provides, known, unit);
}

std::string WrongForm(Order order, const Step& step, Form form, PassList known, const Unit& unit) {
  const auto converts = [&](const Pass& pass) {
    return form < step.takes && pass.takes == form && pass.gives != form;
  };
  std::string message =
      (Quoted(step.name) + " takes " + RowOf(step.takes).phrase + ", not " + RowOf(form).phrase)
          .str();
  // It is the unit that is in the wrong form.
  const auto* first = llvm::find_if(order, [](const Step* it) { return !it->takes_any_form; });
  if (form > step.takes && first != order.end() && *first == &step) return message;
  return message + Advice(order, step, converts, known, unit);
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
                                        : WrongForm(order, *step, form, known, unit);
    if (!llvm::is_contained(messages, message)) messages.push_back(message);
  }
  return messages;
}

}  // namespace weft
