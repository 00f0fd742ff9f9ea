// What the sources offer to a configuration.
#pragma once

#include <string>
#include <vector>

#include "frontend/sources.hpp"

namespace inlay {

/// A class with virtual functions, a std::function or a pointer to a function.
struct Bindable {
  const Record* record = nullptr;  // null for a pointer
  std::string key;                 // as a configuration names it
  Binding candidates;

  [[nodiscard]] bool isCallable() const { return record == nullptr || record->isCallable; }
  /// False for a class that only stands for itself.
  [[nodiscard]] bool isInterface() const {
    return isCallable() || candidates.classes.size() != 1 || candidates.classes[0] != record;
  }
};

/// The user's polymorphic classes, and the callables that they, the entry points' parameters and globals
/// hold.
std::vector<Bindable> findBindables(Sources& sources);

/// What --list shows. It holds only text, so the sources need not all be parsed at once.
class Listing {
 public:
  explicit Listing(Sources& linked);

  /// Adds the classes of one more source.
  void add(std::size_t position, Sources& source);
  [[nodiscard]] std::string text() const;

 private:
  struct Group {
    std::string identity;
    std::string head;
    std::vector<std::string> candidates;
    bool isCallable;
    bool isInterface;
  };

  std::string entries_;
  std::map<std::size_t, std::vector<Group>> groups_;  // by their source's position
};

}  // namespace inlay
