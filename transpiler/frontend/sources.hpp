#pragma once

#include "ir/input.hpp"

namespace inlay {

/// An entry point in the words of the source.
struct EntryDeclaration {
  std::string name;
  std::string parameters;  // with their parentheses
  Location location;
  bool lacksInstance = false;  // a template, which so gets no kernel
};

/// The parsed sources, with their configuration.
class Sources : public Bodies, public HostNames {
 public:
  [[nodiscard]] virtual const std::vector<Function*>& entryPoints() const = 0;
  [[nodiscard]] virtual const Settings& settings() const = 0;
  /// Takes the place of what the sources and the configuration said. Outdates the kernels made before.
  virtual void reconfigure(std::vector<Function*> entryPoints, Settings settings) = 0;

  virtual std::vector<EntryDeclaration> entryDeclarations() = 0;
  virtual std::string nameInConfig(const Function& function) = 0;
  /// The user's classes that have virtual functions, and their bases that do.
  virtual std::vector<Record*> polymorphicClasses() = 0;
  /// Of the user's globals that a kernel could take from the host.
  virtual std::vector<const Type*> typesOfGlobals() = 0;
  /// Like `implementations`, but asks for no more sources.
  virtual std::vector<Record*> implementationsAtHand(const Record& interface) = 0;

  /// Ends the work at once, by an exception, if it will have to be done again with more sources.
  virtual void requireAll() = 0;

  Input input() { return {{entryPoints(), settings(), *this}, *this}; }
};

}  // namespace inlay
