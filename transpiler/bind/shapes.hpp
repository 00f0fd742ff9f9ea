// The type inference behind binding.
//
// In the source, a `Base*` may point to any derived class. Such types are open, as are function pointers and
// whatever contains one of them. Binding gives each a shape: the same type with the complete class, or the
// function, filled in. A record gets one copy for each combination of its members' shapes. Where the class is
// chosen at run time, a set stands in its place.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "ir/kernel.hpp"
#include "ir/program.hpp"
#include "ir/record_sizes.hpp"

namespace inlay {

/// What changes the shapes of the host's objects too, so that binding must start again when it grows.
struct Discoveries {
  std::set<const Record*> tracked;     // bases that are cast back down
  std::set<const Record*> reassigned;  // interfaces to which a pointer in the host's objects is changed
  std::set<const Record*> mixed;       // interfaces of which one pointer may hold several classes
  std::unordered_map<const Function*, Function*>
      leaders;  // of the groups of functions that one pointer chooses between
  std::map<std::vector<Function*>, Function*> lists;  // a stand-in for each list that a pointer is bound to
  std::map<const Function*, std::vector<Function*>> listed;  // by the stand-in
  std::set<const Variable*> sizing;                          // parameters that give shared memory its size
  std::set<const Variable*> varying;  // parameters for which recursion passes ever other classes
  std::map<const Function*, Function*> dispatching;  // for a virtual entry point, a function that calls it
  bool hasGrown = false;
};

class Shapes {
 public:
  Shapes(Program& program, Discoveries& discoveries) : program_(program), discoveries_(discoveries) {}

  bool isOpen(const Type* source);
  /// Whether pointers to this class keep the class of the complete object instead of converting.
  bool keepsCompleteClass(const Record& record);
  /// Its objects cannot stand in the place of the pointers to them.
  [[nodiscard]] bool isReassigned(const Record& interface) const {
    return discoveries_.reassigned.contains(&interface);
  }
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
  /// Like `unify` for each pair, but it only solves Unknowns, and solves none unless all pairs then agree.
  bool tryMatch(const std::vector<const Type*>& left, const std::vector<const Type*>& right);
  const Type* resolve(const Type* shape);
  /// Whether the two differ only in having their own copies of sets, and of records that contain themselves.
  bool areAlike(const Type* left, const Type* right);

  /// A Selector's shape names one of a group of functions that some pointer chooses between.
  const Type* selectorFor(Function* function);
  /// For a list, which does not make other pointers to its functions choose too.
  const Type* selectorFor(const std::vector<Function*>& functions, bool isSet = false);
  /// Whether a call through it needs a switch, and so tests for null.
  bool isSet(const Type* selector);
  std::vector<Function*> targetsOf(const Type* selector);
  /// The value of a Selector that points to `function`.
  Int numberOf(Function* function);

  /// Gives each case of a set its tag.
  FunctionChoices publish();

  // shapes_sets.cpp
  /// A set of which `cases` will be filled in.
  Record* newSet(const Record& interface);
  /// A set of one class needs no record of its own, but unlike a single binding its pointers may be null.
  void noteSetOfOne(const Record* only) { setsOfOne_.insert(only); }
  [[nodiscard]] bool isSetOfOne(const Record* record) const { return setsOfOne_.contains(record); }
  /// The set that every pointer to this interface points to, if it is mixed.
  Record* mixedSet(const Record* interface);
  /// Adds to a mixed set the classes that an object of this shape may have.
  void admit(Record& set, Record& object);
  /// The cases that derive from `base`.
  std::vector<Record*> casesOf(Record& set, const Record& base);
  /// The set whose switch serves a call of `function` on `set`. For a mixed set, that is a set of the host's
  /// with all its classes, if `entry` makes the same call on one.
  Record& switchFor(Record& set, const Function& function, const Function* entry);
  /// The literal by which the device knows this class.
  Expr* tagOf(Record& object);
  const Type* tagType();
  /// Marks as mixed the interfaces in `source` for which the two shapes differ. False if none is new.
  bool mix(const Type* source, const Type* left, const Type* right);
  /// If the object that `outer` leads to has a pointer to that of `inner`, at any depth, the class that the
  /// source declares for that pointer.
  const Record* wrappedAs(const Type* outer, const Type* inner);
  /// Makes every pointer to this class point to one set, whether or not it has virtual functions.
  void mix(const Record& interface);

  /// Whether anything was learnt since the last call, which outdates the shapes given out before.
  bool takeProgress() { return std::exchange(hasProgressed_, false); }

 private:
  bool reachesOpen(const Type* source, std::set<const Record*>& seen);
  const Type* undecided(const Type* source, Site site, std::size_t& ordinal);
  bool holdsUnknown(const Type* shape, const Type* unknown, std::set<const Record*>& seen);
  bool unify(const Type* left, const Type* right, std::set<std::pair<const Record*, const Record*>>& assumed);
  bool match(const Type* left, const Type* right, std::vector<std::size_t>& solved);
  bool areAlike(const Type* left, const Type* right,
                std::set<std::pair<const Record*, const Record*>>& assumed);
  Function* leaderOf(Function* function);

  const Record* wrappedAs(Record& outer, const Record& inner, std::set<const Record*>& seen);
  bool mix(const Type* source, const Type* left, const Type* right,
           std::set<std::pair<const Record*, const Record*>>& seen);

  Program& program_;
  Discoveries& discoveries_;
  RecordSizes sizes_;
  std::unordered_map<const Type*, bool> isOpen_;
  std::map<std::pair<const Record*, std::vector<const Type*>>, Record*> specialised_;
  std::unordered_map<const Record*, Record*> sources_;
  std::set<const Record*> settled_;  // cannot hold an Unknown
  std::map<std::pair<Site, std::size_t>, std::size_t> unknowns_;
  std::map<std::size_t, const Type*> solutions_;
  std::map<std::pair<const void*, std::string>, const Type*> refusals_;
  std::vector<Function*> functions_;
  std::unordered_map<const Record*, Record*> mixedSets_;
  std::set<const Record*> setsOfOne_;
  std::unordered_map<const Record*, unsigned> tags_;
  std::vector<Record*> sets_;
  std::set<std::pair<const Record*, const Record*>> admitted_;
  std::map<std::pair<const Function*, const Function*>, std::vector<Record*>>
      switches_;  // by entry and callee
  const Type* tagType_ = nullptr;
  bool hasProgressed_ = false;
};

}  // namespace inlay
