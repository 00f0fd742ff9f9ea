#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "bind/bind.hpp"
#include "bind/shapes.hpp"

namespace inlay {

/// Collects which members the code uses, and in objects of which classes. The bound tree cannot tell: it has
/// lost the tests that were folded away, and reaches an inherited member through a base that classes share.
class MemberUses {
 public:
  explicit MemberUses(Shapes& shapes) : shapes_(shapes) {}

  void noteField(const Function& user, const Field& bound) { uses_[&user].fields.push_back(&bound); }
  /// `pointer` is as it was imported.
  void noteNullTest(const Function& user, const Type& pointer);
  /// `object` is the complete object, or one of a set.
  void noteAccess(const Function& user, const Expr& object, const Field& field);
  /// This base of `object`, or all of it, is copied or otherwise parted from the class that it belongs to.
  void noteSlice(Record& object, const Record& base) { slices_.emplace(&object, base.origin); }
  /// Only objects of these classes get to this call in a switch.
  void noteSharedCase(const Expr& call, const std::vector<Record*>& classes);
  /// The value of this call is known, so it may vanish from the tree.
  void noteConstantCall(const Function& caller, const Expr& call) {
    uses_[&caller].constantCalls.push_back(&call);
  }

  MembersUsed ofKernel(Function& kernel);

 private:
  using Classes = std::set<const Record*>;  // as imported
  /// The classes that may be passed for each parameter that refers to a set.
  using Arguments = std::map<const Variable*, Classes>;

  struct Access {
    const Expr* object;
    const Field* field;
  };
  struct Uses {
    std::vector<const Field*> fields;
    std::vector<Access> accesses;
    std::vector<const Expr*> constantCalls;
    std::vector<std::string> testedForNull;
  };

  Arguments followArguments(const std::vector<const Expr*>& calls);
  static Classes classesOf(const Expr& object, const Arguments& arguments);
  static Classes classesOf(const Record& object);

  Shapes& shapes_;
  std::unordered_map<const Function*, Uses> uses_;
  std::set<std::pair<Record*, const Record*>> slices_;
  std::unordered_map<const Expr*, Classes> sharedCases_;
};

}  // namespace inlay
