// What a kernel takes from the host, and which binding decided each part.
#pragma once

#include <functional>
#include <map>
#include <queue>
#include <set>
#include <string>
#include <vector>

#include "ir/kernel.hpp"

namespace inlay {

/// "file.cpp:12", or the option that a setting came from.
std::string placeOf(Location location);

/// Made once the kernel is bound, since pruning later forgets the members that it drops.
class HostData {
 public:
  /// An argument, a member, or the objects of one class in a set.
  struct Value {
    std::string path;
    const Argument* argument = nullptr;
    std::vector<const Transfer*> chain =
        {};  // from the value to the object at its end; empty if it is unused
    const Value* owner = nullptr;
    const Transfer::Member* member = nullptr;
    const Type* interface = nullptr;  // or the pointer to a function, if it is bound
    std::string decision = {};        // why it has its class, in words
    const Value* twin = nullptr;      // an earlier value whose members are the same
  };

  HostData(const Kernel& kernel, const Settings& settings);

  [[nodiscard]] const std::vector<std::unique_ptr<Value>>& values() const { return values_; }
  /// Of the values that pass through a transfer that passes `test`.
  [[nodiscard]] std::set<std::string> decisions(const std::function<bool(const Transfer&)>& test) const;
  /// A line for each value, once the kernel is finished.
  [[nodiscard]] std::vector<std::string> describe() const;

 private:
  /// A class of a set. It waits its turn, so that the members of each object stay together.
  struct Case {
    const Value* set;
    const Transfer* pointer;
    std::vector<std::string> paths;
  };

  Value& add(Value value, const Transfer* transfer);
  void visit(Value& value, const Type* declared, const std::vector<std::string>& paths);
  void visitMembers(Value& value, const std::string& prefix, const std::vector<std::string>& paths);
  void decide(Value& value, const Type* declared, const std::vector<std::string>& paths) const;

  const Kernel& kernel_;
  const Settings& settings_;
  const Variant& variant_;
  std::vector<std::unique_ptr<Value>> values_;
  std::map<const Transfer*, const Value*> listed_;
  std::queue<Case> cases_;
};

}  // namespace inlay
