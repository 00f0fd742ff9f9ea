#include "resumable/value_parameters.hpp"

#include "analysis/addresses.hpp"
#include "analysis/effects.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestValue = 128;  // in bytes

/// One reference or pointer that a call passes.
struct Passing {
  const Variable* parameter;
  std::vector<const Variable*> sources;  // the caller's parameters whose targets it may be
  bool mayChange = false;                // during the call, even if those do not
  bool isOwn = false;                    // a local or a temporary of the caller's
  bool isReadOnly = false;               // by its region, which settles the matter
  bool staysInCycle = false;
};

class Finder {
 public:
  explicit Finder(const CallGraph& graph) : addresses_(graph) {
    for (Function* caller : graph.functions()) {
      const AddressFlow flow = addresses_.flowIn(*caller);
      Usage usage(*caller, &summaries_);
      forEachExpr(*caller, [&](const Expr* call) {
        if (!call->is(ExprKind::Call) && !call->is(ExprKind::Construct)) return;
        for (std::size_t i = 0; i < call->operands.size(); ++i) {
          if (call->function->parameters[i]->type->element == nullptr) continue;
          passings_.push_back(describe(*call, i, flow, usage));
          passings_.back().staysInCycle = graph.shareCycle(caller, call->function);
        }
      });
    }
  }

  std::set<const Variable*> run() {
    const std::set<const Variable*> steady = findSteady();
    std::set<const Variable*> chosen;
    const auto isChosen = [&](const Variable* source) { return chosen.contains(source); };
    // What gets a copy passes on a local from then on.
    for (std::size_t known = SIZE_MAX; std::exchange(known, chosen.size()) != chosen.size();) {
      for (const Passing& passing : passings_) {
        if (passing.staysInCycle && (passing.isOwn || std::ranges::any_of(passing.sources, isChosen)) &&
            steady.contains(passing.parameter) && canBeCopied(*passing.parameter))
          chosen.insert(passing.parameter);
      }
    }
    return chosen;
  }

 private:
  Passing describe(const Expr& call, std::size_t position, const AddressFlow& flow, Usage& usage) {
    const Expr& argument = *call.operand(position);
    Passing passing{call.function->parameters[position], {}};
    passing.isOwn = isInTemporary(argument);
    if (passing.isOwn) return passing;
    for (const Root root : flow.arguments.at(&argument)) {
      if (root.isTarget) {
        passing.sources.push_back(root.variable);
      } else if (root.variable == nullptr) {
        passing.mayChange = true;
      } else {
        passing.isOwn = true;
        passing.mayChange |= flow.of(root).isStored;
        for (std::size_t other = 0; other < call.operands.size(); ++other) {
          const Effects effects = usage.effects(call.operand(other));
          passing.mayChange |= (flow.of(root).isWritten && !effects.isPure()) ||
                               (flow.arguments.at(call.operand(other)).contains(root) &&
                                addresses_.ofTarget(call.function->parameters[other]).mayChange());
        }
      }
    }
    passing.isReadOnly = argument.regions.isReadOnly();
    return passing;
  }

  /// The parameters whose target nothing writes while their function runs.
  std::set<const Variable*> findSteady() const {
    std::set<const Variable*> steady;
    for (const Passing& passing : passings_) {
      if (!addresses_.ofTarget(passing.parameter).mayChange()) steady.insert(passing.parameter);
    }
    const auto isSteady = [&](const Variable* source) { return steady.contains(source); };
    for (std::size_t known = SIZE_MAX; std::exchange(known, steady.size()) != steady.size();) {
      for (const Passing& passing : passings_) {
        if (!passing.isReadOnly && (passing.mayChange || !std::ranges::all_of(passing.sources, isSteady)))
          steady.erase(passing.parameter);
      }
    }
    return steady;
  }

  [[nodiscard]] bool canBeCopied(const Variable& parameter) const {
    const Type* type = parameter.type->element;
    const Record* record = type->record;
    const bool isValue = record != nullptr
                             ? record->isComplete && !record->is(RecordKind::Set) && isSimple(type)
                             : type->isScalar();
    return parameter.type->isReference() && isValue && !type->isVolatile &&
           layoutOf(type).size <= kLargestValue && addresses_.ofTarget(&parameter) == Exposure();
  }

  Addresses addresses_;
  Summaries summaries_;
  std::vector<Passing> passings_;
};

}  // namespace

void passTemporariesByValue(Program& program, const CallGraph& graph) {
  const std::set<const Variable*> chosen = Finder(graph).run();
  graph.forEachExpr([&](Expr* call) {
    for (std::size_t i = 0; call->is(ExprKind::Call) && i < call->operands.size(); ++i) {
      Expr*& argument = call->operands[i];
      if (chosen.contains(call->function->parameters[i])) argument = program.load(argument);
    }
  });
  for (const Function* function : graph.functions()) {
    for (Variable* parameter : function->parameters) {
      if (chosen.contains(parameter)) parameter->type = program.unqualified(parameter->type->element);
    }
  }
}

}  // namespace inlay
