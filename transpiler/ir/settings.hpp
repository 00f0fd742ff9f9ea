// The configuration, with its names looked up.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ir/tree.hpp"

namespace inlay {

/// The classes or functions that an interface, a member or a path stands for.
struct Binding {
  std::vector<Record*> classes = {};
  std::vector<Function*> functions = {};
  Location location = {};
  bool isSet = false;    // a list, even of one
  bool isAll = false;    // whatever the sources have
  std::string key = {};  // as it is written
  Location keyLocation = {};

  [[nodiscard]] bool isNull() const { return classes.empty() && functions.empty() && !isAll; }
};

struct Variant {
  std::string name;  // empty for the top-level bindings
  std::map<const Record*, Binding> interfaces;
  std::map<const Field*, Binding> members;
  std::map<std::string, Binding> paths;
  std::map<std::string, Binding> signatures;   // of function pointers
  std::map<const void*, Variable*> constants;  // by member or parameter
};

/// A host expression for the number of elements behind a raw pointer.
struct Extent {
  std::string expression;
  Location location;
  const Variable* global = nullptr;  // if the pointer is one
};

struct Settings {
  std::vector<Variant> variants;  // the top-level bindings come first; the others include them
  std::map<const Field*, Extent> memberExtents;
  std::map<const Variable*, Extent> parameterExtents;  // and those of globals
  std::set<const Field*> perThread;
  std::map<const Variable*, std::string> constantKeys;  // as the configuration spells them
  unsigned recursionLimit = 0;
  unsigned heapPerThread = 0;  // in bytes
  bool hasFaultyBindings = false;
  bool hasFaultyExtents = false;
};

/// The binding that decides a pointer or reference from the host, if any does. `field` is null unless it is a
/// member, and `interface` is null for a function pointer.
const Binding* findBinding(const Variant& variant, const std::vector<std::string>& paths, const Field* field,
                           const Record* interface);

/// How paths name the object of a member function, and each other parameter.
std::string pathName(const Function& entry, const Variable& parameter);

}  // namespace inlay
