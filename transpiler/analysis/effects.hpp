// What code reads and writes, which decides what may be moved, copied or dropped.
#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "ir/temporaries.hpp"

namespace inlay {

struct Effects {
  std::set<const Variable*> reads;
  std::set<const Variable*> writes;
  bool readsMemory = false;   // through a pointer or a reference
  bool writesMemory = false;  // likewise, or does anything else that can be noticed
  bool mayFail = false;
  /// Where those accesses may be, apart from memory that never changes.
  Regions read = {};
  Regions written = {};
  /// Of the variables among `reads` and `writes` that a pointer may lead to.
  Regions readEscaped = {};
  Regions writtenEscaped = {};

  [[nodiscard]] bool isPure() const { return writes.empty() && !writesMemory && !mayFail; }
  /// Whether it matters that this comes before `other`.
  [[nodiscard]] bool conflictsWith(const Effects& other) const;
  /// The same, if neither fails.
  [[nodiscard]] bool sharesDataWith(const Effects& other) const;
  void add(const Effects& other);
};

/// What calls do, worked out on demand. Rewriting a function keeps its answer true.
class Summaries {
 public:
  struct Summary {
    // Other than directly through a reference parameter.
    bool readsMemory = true;
    bool writesMemory = true;
    bool mayFail = false;
    bool onlyBorrows = false;  // it reads through its reference parameters and does nothing else with them
    std::set<const Variable*> written = {};   // reference parameters
    std::set<const Variable*> confined = {};  // the written ones that do not escape, other than as `returned`
    const Variable* returned = nullptr;       // the one that every return statement yields
    Regions readRegions = Regions::all();
    Regions writtenRegions = Regions::all();
  };
  const Summary& of(Function& function);
  void assumeWorst(const Function& function) { known_[&function] = {.mayFail = true}; }
  void forget(const Function& function) { known_.erase(&function); }

 private:
  std::unordered_map<const Function*, Summary> known_;
  std::set<const Function*> underWay_;  // until it calls itself
};

/// How one function uses its variables.
class Usage {
 public:
  struct Facts {
    int uses = 0;
    bool isRead = false;
    bool isModified = false;
    bool escapes = false;
  };

  /// Without `summaries`, any call may do anything.
  /// Returning `returned` does not count as letting it escape.
  Usage(Function& function, Summaries* summaries, const Variable* returned = nullptr);

  const Facts& of(const Variable* variable) { return facts_[variable]; }
  /// Takes more code into account.
  void add(const Block& block);
  /// Adjusts the counts for a copy of `expr` that was added (1) or removed (-1).
  void count(const Expr* expr, int change);

  /// Of evaluating `expr`; for a place, of finding it.
  Effects effects(const Expr* expr);
  Effects effects(const Stmt& stmt);
  /// Of the whole function, with each reference parameter taken for a variable of its own.
  Effects effects(const Function& function);
  [[nodiscard]] bool onlyBorrows(Function& callee) const {
    return summaries_ != nullptr && summaries_->of(callee).onlyBorrows;
  }

 private:
  enum class Use : std::uint8_t { Locate, Read, Write, Escape, Pass, Fail };
  /// The variable is null for memory behind a pointer.
  using Visit = std::function<void(const Variable*, Use, Regions)>;
  void walk(const Expr& expr, Use use, const Visit& visit);
  void walkCall(const Expr& expr, Use use, const Visit& visit);
  void walk(const Stmt& stmt, const Visit& visit);
  Visit noteFacts();
  Visit noteEffects(Effects& effects);

  Summaries* summaries_;
  const Variable* returned_;
  std::unordered_map<const Variable*, Facts> facts_;
};

/// Whether code that was to read a local copy of this place may read the place itself.
bool mayStandForCopy(const Expr& place);

/// At any depth. False for null.
bool hasMutableMembers(const Record* record);

bool isLargerThan(const Expr* expr, std::size_t nodes);

}  // namespace inlay
