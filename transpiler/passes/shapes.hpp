// The type inference behind binding.
//
// In the source, a `Base*` may point to any derived class. Such types are open, as are function pointers and
// whatever contains one of them. Binding gives each a shape: the same type with the complete class, or the
// function, filled in. A record gets one copy for each combination of its members' shapes.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "ast/program.hpp"

namespace inlay {

class Shapes {
 public:
  explicit Shapes(Program& program) : program_(program) {}

  bool isOpen(const Type* source);
  /// Whether pointers to this class keep the class of the complete object instead of converting.
  bool keepsCompleteClass(const Record& record);
  /// For a base that is cast back down.
  void track(const Record& record);

  /// The record with these shapes for its bases and then its fields.
  Record* specialise(Record& source, const std::vector<const Type*>& parts);
  /// For records that contain themselves: `fill` completes what `reserve` made.
  Record* reserve(Record& source);
  void fill(Record& reserved, const std::vector<const Type*>& parts);
  std::vector<const Type*> partsOf(const Record& record);
  Record& sourceOf(Record& record) const;

  /// An Opaque type that is the same each time that this declaration has this problem, so that shapes stay
  /// equal.
  const Type* refusal(const void* declaration, Diagnostic problem);

  /// A place in the program: a node, and the function instance that it is in.
  using Site = std::pair<const void*, std::size_t>;
  /// The shape of a null or uninitialised value, which later stores into it decide.
  const Type* undecided(const Type* source, Site site);
  /// `source` with the shape of `actual`.
  const Type* adopt(const Type* source, const Type* actual);
  /// Makes the two shapes the same from the next round on. False if they name different classes.
  bool unify(const Type* left, const Type* right);
  const Type* resolve(const Type* shape);

  /// A Selector's shape names one of a group of functions that some pointer chooses between.
  const Type* selectorFor(Function* function);
  std::vector<Function*> targetsOf(const Type* selector);
  /// The value of a Selector that points to `function`.
  Int numberOf(Function* function);

  /// Whether anything was learnt since the last call, which outdates the shapes given out before.
  bool takeProgress() { return std::exchange(hasProgressed_, false); }

 private:
  bool reachesOpen(const Type* source, std::set<const Record*>& seen);
  const Type* undecided(const Type* source, Site site, std::size_t& ordinal);
  bool holdsUnknown(const Type* shape, const Type* unknown, std::set<const Record*>& seen);
  bool unify(const Type* left, const Type* right, std::set<std::pair<const Record*, const Record*>>& assumed);
  Function* leaderOf(Function* function);

  Program& program_;
  std::unordered_map<const Type*, bool> isOpen_;
  std::set<const Record*> tracked_;
  std::map<std::pair<const Record*, std::vector<const Type*>>, Record*> specialised_;
  std::unordered_map<const Record*, Record*> sources_;
  std::set<const Record*> settled_;  // cannot hold an Unknown
  std::map<std::pair<Site, std::size_t>, std::size_t> unknowns_;
  std::map<std::size_t, const Type*> solutions_;
  std::map<std::pair<const void*, std::string>, const Type*> refusals_;
  std::vector<Function*> functions_;
  std::unordered_map<const Function*, Function*> leaders_;
  bool hasProgressed_ = false;
};

}  // namespace inlay
