// What an iteration does to a `per_thread` vector before it looks at it. The vector's own code reads the old
// size and moves the old elements, which is no use of them.
#pragma once

#include <unordered_set>

#include "analysis/algebra.hpp"

namespace inlay {

class ScratchVectors {
 public:
  ScratchVectors(Trace& trace, const std::set<const Field*>& perThread);

  /// The pointer or the size of one.
  [[nodiscard]] bool isPart(const Object& place) const;
  /// The code only makes room, or gives the vector a new size.
  static bool isHousekeeping(const Context* context, bool isOfSize = false);
  /// It makes one of the elements that `resize` adds.
  static bool fills(const Point& store);

  /// The iteration has not chosen the size that is read here, though some iteration changes it.
  bool hasOldSize(const Object& size, const Point& read);
  /// It has been emptied on every way here, so whatever it holds is the iteration's own.
  bool hasOnlyNewElements(const Object& elements, const Point& read);
  [[nodiscard]] bool isSwapped(const Object& elements) const;
  /// It changes places with another member before the iteration has sized or written it.
  bool isHandedOn(const Object& data);
  /// The test only spares a call, as in `if (v.size() != n) v.resize(n)`.
  [[nodiscard]] bool sparesResizing(const Value* test) const { return sparing_.contains(test); }

 private:
  /// The points of one member.
  struct Changes {
    std::vector<const Point*> all;
    std::vector<const Point*> sizing;
    std::vector<const Point*> emptying;
    bool endsEmpty = false;  // each iteration drains it
  };

  bool reads(const Value* value, const Object& place);
  bool reads(const Value* value, const Object& place, std::unordered_set<const Value*>& seen);
  /// The innermost test in the user's code on the way to `store`, if it looks at the size.
  const Point* testOfSize(const Point& store);
  void noteSparingTest(const Point& store, Changes& changes);
  bool drains(const Changes& changes);

  Trace& trace_;
  Algebra algebra_;
  const std::set<const Field*>& perThread_;
  std::map<const Field*, Changes> changes_;
  std::set<const Value*> sparing_;
};

}  // namespace inlay
