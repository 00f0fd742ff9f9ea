#include "review/calls.hpp"

#include "analysis/points_to.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

class CallFinder final : public AccessListener {
 public:
  CallFinder(const Kernel& kernel, const HostData& data)
      : data_(data), graph_({kernel.function}), parallel_(graph_.reaching(hasParallelLoop)) {}

  void call(const CallEdge& edge) override {
    std::vector<BoundCall>& siblings = calls_[edge.from];
    if (!known_.emplace(edge.from, &edge.expr, &edge.callee).second) return;
    const bool isCallOfIt = edge.expr.function == &edge.callee;  // not of the result's destructor
    if (isCallOfIt && (edge.expr.dispatch >= Dispatch::Virtual || edge.callee.isDispatcher))
      choices_.emplace_back(edge, siblings.size());
    siblings.push_back({edge.to, &edge.callee, edge.expr.location, isCallOfIt && edge.expr.isDispatched(),
                        parallel_.contains(&edge.callee), graph_.isRecursive(&edge.callee), ""});
  }

  /// Once the walk has ended, when it is known what each object may be.
  BoundCalls take() {
    for (const auto& [edge, position] : choices_) {
      std::set<std::string> decisions;
      if (edge.expr.dispatch == Dispatch::Virtual || edge.callee.isDispatcher) {
        for (const Object* object : edge.object) decisions.merge(decide(*object, *edge.expr.operand()));
      } else {
        decisions = decide(edge.callee);
      }
      calls_[edge.from][position].decision = join({decisions.begin(), decisions.end()}, ", or ");
    }
    return std::move(calls_);
  }

 private:
  std::set<std::string> decide(const Function& target) const {
    const std::set<std::string> found = data_.decisions([&](const Transfer& transfer) {
      return transfer.form == Form::Choice &&
             std::ranges::count(transfer.choices, target.origin, &FunctionChoice::function) != 0;
    });
    return !found.empty() ? found : std::set<std::string>{"no binding: device code names the function"};
  }

  std::set<std::string> decide(const Object& object, const Expr& operand) const {
    if (object.argument == nullptr) return {"no binding: device code makes the object"};
    const Transfer* holder = holderOf(object);
    std::set<std::string> found =
        data_.decisions([&](const Transfer& transfer) { return &transfer == holder; });
    // One object stands for all of a set's, and for all the pointers to them.
    const Record* set = setIn(operand.type);
    if (holder == nullptr && object.parent == nullptr && set != nullptr) {
      found = data_.decisions([&](const Transfer& transfer) { return setIn(transfer.type) == set; });
      const auto isMixedIn = [&](const Transfer& transfer) {
        return transfer.form == Form::Set &&
               std::ranges::find_first_of(setIn(transfer.type)->cases, set->cases) !=
                   setIn(transfer.type)->cases.end();
      };
      if (found.empty()) found = data_.decisions(isMixedIn);
    }
    return !found.empty() ? found : std::set<std::string>{"no binding: the class is evident"};
  }

  /// The pointer or reference that leads to the object, unless that is part of another.
  static const Transfer* holderOf(const Object& object) {
    if (object.embedded != nullptr &&
        (object.parent == nullptr || object.parent->embedded != object.embedded))
      return object.embedded;
    if (object.parent != nullptr) return nullptr;
    return object.upload != nullptr     ? object.upload
           : object.variable != nullptr ? object.argument->transfer
                                        : nullptr;
  }

  const HostData& data_;
  CallGraph graph_;
  std::set<const Function*> parallel_;
  BoundCalls calls_;
  std::set<std::tuple<const void*, const Expr*, const Function*>> known_;
  std::vector<std::pair<CallEdge, std::size_t>> choices_;
};

}  // namespace

BoundCalls findCalls(const Kernel& kernel, const HostData& data) {
  CallFinder finder(kernel, data);
  const PointsTo objects = followAccesses(kernel, finder);  // to which the finder refers
  return finder.take();
}

}  // namespace inlay
