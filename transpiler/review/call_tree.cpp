#include "review/call_tree.hpp"

#include "analysis/call_graph.hpp"
#include "emit/cuda/function_printer.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// What the finished code still has of one chain of calls.
struct Trace {
  using Site = std::tuple<const SourceFile*, unsigned, unsigned, const Function*>;
  static Site siteOf(Location call, const Function* callee) {
    return {call.file, call.line, call.column, callee};
  }

  std::map<Site, std::unique_ptr<Trace>> below;
  std::set<const Function*> homes;  // the printed functions that hold the call or its code
  bool isKept = false;
};

class Tracer {
 public:
  /// The functions whose code it has met.
  std::set<const Function*> callees;

  void add(Function& home, Trace& root) {
    home_ = &home;
    forEachExpr(home, [&](const Expr* expr) {
      Trace& around = follow(root, expr->inlining);
      if (expr->function != nullptr && !expr->is(ExprKind::Intrinsic))
        enter(around, expr->location, expr->function).isKept = true;
    });
  }

 private:
  Trace& enter(Trace& from, Location call, const Function* callee) {
    std::unique_ptr<Trace>& next = from.below[Trace::siteOf(call, callee)];
    if (next == nullptr) next = std::make_unique<Trace>();
    next->homes.insert(home_);
    callees.insert(callee);
    return *next;
  }

  Trace& follow(Trace& from, const Inlining* inlining) {
    if (inlining == nullptr) return from;
    Trace*& end = known_[{&from, inlining}];
    if (end == nullptr)
      end = &follow(enter(follow(from, inlining->outer), inlining->call, inlining->callee), inlining->inner);
    return *end;
  }

  const Function* home_ = nullptr;
  std::map<std::pair<const Trace*, const Inlining*>, Trace*> known_;
};

struct Line;
using Lines = std::vector<Line>;

struct Line {
  std::string name;
  std::string fate;
  std::string decision;
  std::string phases;
  const Lines* below = nullptr;  // equal lists are one object. Null if they would only repeat those above
  std::set<std::pair<std::string, unsigned>> places = {};

  [[nodiscard]] auto meaning() const { return std::tie(name, fate, decision, phases, below); }
  bool operator<(const Line& other) const {
    return meaning() != other.meaning() ? meaning() < other.meaning() : places < other.places;
  }
};

std::string printedName(const Function& function) {
  const Record* owner = ownerOf(function);
  const std::string scope = owner != nullptr ? owner->name + "::" : "";
  if (function.self != nullptr)
    return scope + (function.kind == FunctionKind::Destructor ? "~" : "") + owner->name;
  return scope + (function.symbol.empty() ? function.name : "operator" + function.symbol);
}

std::string titleOf(const Function& callee) {
  if (callee.isDispatcher) return "switch for " + callee.displayName;
  const bool isLambda = callee.displayName == "lambda" && !callee.isLibrary();
  const bool isConversion = isLambda && callee.origin->name == "convert";
  return (isConversion ? "pointer to " : "") + callee.displayName +
         (isLambda ? " (" + callee.location.brief() + ")" : "");
}

std::string placesOf(const Line& line) {
  std::vector<std::string> places;
  const std::string* last = nullptr;
  for (const auto& [file, number] : line.places) {
    places.push_back((last != nullptr && *last == file ? "" : file + ":") + std::to_string(number));
    last = &file;
  }
  return places.empty() ? "" : " at " + join(places);
}

class TreePrinter {
 public:
  TreePrinter(const Kernel& kernel, const BoundCalls& calls, const InlineDecisions& decisions)
      : kernel_(kernel), calls_(calls), decisions_(decisions), graph_(kernel.functions()) {
    const std::vector<Function*> parts = kernel.functions();
    for (Function* function : graph_.functions()) {
      Tracer tracer;
      tracer.add(*function, traces_[std::ranges::count(parts, function) != 0 ? kernel.function : function]);
      for (const Function* callee : tracer.callees) looped_.emplace(function, callee);
    }
  }

  std::vector<std::string> print() {
    print(*linesIn(nullptr, &traces_.at(kernel_.function)), "", "");
    for (const Function* function : graph_.functions()) {
      if (function != kernel_.function && traces_.contains(function) && !named_.contains(function))
        out_.push_back(titleOf(*function) + ": kept as " + printedName(*function) +
                       " (inlay adds its calls)");
    }
    return std::move(out_);
  }

 private:
  /// `trace` is null if no code is left.
  const Lines* linesIn(const void* context, const Trace* trace) {
    const auto [known, isNew] = built_.try_emplace({context, trace});
    if (!isNew) return known->second;  // still null in a recursion
    Lines lines;
    if (const auto found = calls_.find(context); found != calls_.end()) {
      for (const BoundCall& call : found->second) add(call, trace, lines);
    }
    return known->second = &*lists_.insert(std::move(lines)).first;
  }

  void add(const BoundCall& call, const Trace* around, Lines& lines) {
    const Function& callee = *call.callee;
    const Trace* trace = nullptr;
    if (around != nullptr) {
      const auto found = around->below.find(Trace::siteOf(call.location, &callee));
      if (found != around->below.end()) trace = found->second.get();
    }
    // No node calls a destructor.
    const bool isDestructor = callee.kind == FunctionKind::Destructor;
    if (isDestructor && (around == nullptr || !traces_.contains(&callee))) return;
    const bool isKept = isDestructor || (trace != nullptr && trace->isKept);
    const bool isFirst = isKept && named_.insert(&callee).second;
    // Spelling out each way round a cycle would say little, at great length.
    const bool isKnownCycle = isKept && !isFirst && (callee.isDispatcher || graph_.isRecursive(&callee));
    const bool isJump = !isKept && (&callee == current_ || isJumpedTo(call, trace));
    const Function* caller = std::exchange(current_, isKept ? &callee : current_);
    const Lines* below = isJump         ? &*lists_.emplace().first
                         : isKnownCycle ? nullptr
                                        : linesIn(call.context, isKept ? &traces_.at(&callee) : trace);
    current_ = caller;
    Lines made = {{titleOf(callee), fateOf(call, trace, isKept), call.decision, phasesOf(trace), below}};
    if (!isKept && isDetail(call, trace)) {
      made = below != nullptr ? *below : Lines();
      for (Line& line : made) {
        if (!call.decision.empty()) line.decision = call.decision;
      }
    }
    if (callee.isDispatcher && made.size() == 1 && below != nullptr) made[0].below = asCases(*below);
    for (Line& line : made) {
      if (line.places.empty() && call.location.inUserCode()) {
        const std::string place = call.location.brief();
        line.places.emplace(place.substr(0, place.rfind(':')), call.location.line);
      }
      const auto same = std::ranges::find(lines, line.meaning(), &Line::meaning);
      same != lines.end() ? same->places.merge(line.places) : lines.push_back(std::move(line));
    }
  }

  /// The switch has said where the call is, and what decides it.
  const Lines* asCases(Lines lines) {
    for (Line& line : lines) {
      line.name = "case " + line.name;
      line.decision.clear();
      line.places.clear();
    }
    return &*lists_.insert(std::move(lines)).first;
  }

  /// Of a call that is not kept: only what it leads to is worth a line.
  static bool isDetail(const BoundCall& call, const Trace* trace) {
    const Function& callee = *call.callee;
    if (callee.isReplaced) return false;
    if (callee.isNative) return !call.leadsToLoop || !call.location.inUserCode();
    return callee.isLibrary() && !callee.isDispatcher && (!call.location.inUserCode() || trace == nullptr);
  }

  /// Its code is in the loop that took the place of its recursion, by way of another call.
  bool isJumpedTo(const BoundCall& call, const Trace* trace) const {
    return trace == nullptr && call.isRecursive && current_ != nullptr &&
           looped_.contains({current_, call.callee});
  }

  std::string fateOf(const BoundCall& call, const Trace* trace, bool isKept) const {
    const Function& callee = *call.callee;
    const auto found = decisions_.find({&callee, call.isDispatched});
    const InlineDecision decision = found != decisions_.end() ? found->second : InlineDecision();
    if (isKept) return "kept as " + printedName(callee) + " (" + decision.whyNot + ")";
    if (callee.isReplaced) return "replaced";
    if (&callee == current_) return "a jump back to the start of " + printedName(callee);
    if (isJumpedTo(call, trace)) return "a jump within the loop of " + printedName(*current_);
    if (trace != nullptr && !decision.isInlined) return "inlined (its recursion becomes a loop)";
    if (trace == nullptr)
      return decision.isInlined ? "inlined, and no code of its own is left" : "dropped (nothing needs it)";
    return callee.isNative ? "runs in parallel" : "inlined (" + std::string(decision.why) + ")";
  }

  /// The kernels that hold the code, if the entry point has several.
  std::string phasesOf(const Trace* trace) const {
    if (trace == nullptr || kernel_.loops.empty()) return "";
    std::vector<std::string> names;
    for (const Function* part : kernel_.functions()) {
      if (trace->homes.contains(part)) names.push_back(part->name);
    }
    return join(names);
  }

  void print(const Lines& lines, const std::string& indent, const std::string& phases) {
    for (const Line& line : lines) {
      std::vector<std::string> facts = {line.fate};
      if (!line.decision.empty()) facts.push_back(line.decision);
      if (!line.phases.empty() && line.phases != phases) facts.push_back("in " + line.phases);
      const bool isRepeated =
          line.below == nullptr || (!line.below->empty() && !printed_.insert(line.below).second);
      if (isRepeated) facts.emplace_back("its calls are above");
      out_.push_back(indent + line.name + placesOf(line) + ": " + join(facts, "; "));
      if (!isRepeated) print(*line.below, indent + "  ", line.phases);
    }
  }

  const Kernel& kernel_;
  const BoundCalls& calls_;
  const InlineDecisions& decisions_;
  CallGraph graph_;
  const Function* current_ = nullptr;        // the kept function whose calls are being listed
  std::map<const Function*, Trace> traces_;  // the loops of a kernel share its own
  std::map<std::pair<const void*, const Trace*>, const Lines*> built_;
  std::set<std::pair<const Function*, const Function*>>
      looped_;  // a kept function, and one whose code it holds
  std::set<Lines> lists_;
  std::set<const Function*> named_;
  std::set<const Lines*> printed_;
  std::vector<std::string> out_;
};

}  // namespace

std::vector<std::string> describeCalls(const Kernel& kernel, const BoundCalls& calls,
                                       const InlineDecisions& decisions) {
  return TreePrinter(kernel, calls, decisions).print();
}

}  // namespace inlay
