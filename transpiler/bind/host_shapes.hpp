#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "bind/shapes.hpp"
#include "ir/kernel.hpp"

namespace inlay {

/// The shapes of what the host passes in, as one variant's bindings decide them.
///
/// A bound object is embedded: it stands in the place of the pointer that leads to it. A pointer that is
/// bound to a list stays a pointer, to a set. One that is bound to null becomes Null. One that cannot be
/// bound becomes Opaque, which is an error only if a kernel uses it.
class HostShapes {
 public:
  HostShapes(Program& program, const BindInput& input, Shapes& shapes, const Variant& variant,
             const AddressedObjects& addressed)
      : program_(program), input_(input), shapes_(shapes), variant_(variant), addressed_(addressed) {}

  const Type* ofParameter(const Function& entry, const Variable& parameter);
  const Type* ofGlobal(const Variable& global);
  /// Of an object that no bound path leads through.
  const Type* ofClass(Record& source) { return record(source, {}); }

  /// Takes from `top` the classes that pass the test, and the sets of those. One object then has the same tag
  /// in both, and the same functions serve it.
  void shareWith(HostShapes& top, std::function<bool(Record&)> isUnchanged) {
    top_ = &top;
    isUnchanged_ = std::move(isUnchanged);
  }

  /// Whether an Opaque type's problem is that an interface has no binding.
  [[nodiscard]] bool isUnbound(const Diagnostic* problem) const { return unbound_.contains(problem); }
  /// The paths that were met on the way to those that are bound, each with its interface, or null for a
  /// function pointer.
  [[nodiscard]] const std::map<std::string, const Record*>& paths() const { return paths_; }

 private:
  struct Holder {
    const void* declaration;
    const Field* field;
    Location location;
    std::string name;
    std::vector<std::string> paths;  // its spellings, while a bound path may start with one
    bool hasExtent;
    bool takesAnyFunction = false;  // unless it is bound
    bool mayBeAny = false;          // the object of a virtual entry point, which needs no binding
  };

  const Type* shapeOfParameter(const Function& entry, const Variable& parameter);
  const Type* shape(const Type* source, const Holder& holder);
  struct Bound {
    const Type* object;
    bool isInSet = false;
  };

  Bound boundObject(Record& interface, const Holder& holder);
  Bound boundCallable(Record& interface, const Holder& holder, const Binding& written);
  const Type* boundFunction(const Type& pointer, const Holder& holder);
  /// The one object, or the set of several. `shapeOf` gives their shapes, and may come back to the same set.
  const Type* objectOrSet(const Record& interface, const Binding& binding,
                          const std::vector<std::string>& paths,
                          const std::function<const Type*(Record&)>& shapeOf);
  const Type* unbound(const Holder& holder, const std::string& what, const std::string& key,
                      const Binding& candidates);
  const Type* constant(const void* declaration, const Type* source);
  std::vector<std::string> stillBound(std::vector<std::string> paths) const;
  const Type* record(Record& source, const std::vector<std::string>& paths);
  std::vector<const Type*> partsOf(const Record& source, const std::vector<std::string>& paths,
                                   const Record* whole);
  /// `interface` is null for a function pointer.
  const Binding* bindingFor(const Record* interface, const Holder& holder);
  const Type* refuse(const Holder& holder, std::string text, std::vector<Note> notes, std::string cause = {});

  Program& program_;
  const BindInput& input_;
  Shapes& shapes_;
  const Variant& variant_;
  const AddressedObjects& addressed_;
  HostShapes* top_ = nullptr;
  std::function<bool(Record&)> isUnchanged_;
  std::map<const Record*, Record*> records_;
  std::map<std::tuple<const Record*, std::vector<Record*>, std::vector<Function*>, std::vector<std::string>>,
           Record*>
      sets_;
  std::map<const Variable*, const Type*> roots_;  // so that each round gets the same
  std::set<const Record*> selfReferring_;
  std::set<const Diagnostic*> unbound_;
  std::map<std::string, const Record*> paths_;
};

}  // namespace inlay
