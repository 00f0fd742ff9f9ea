// What the stages may ask about the user's sources. The frontend answers on demand.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/settings.hpp"

namespace inlay {

/// What binding asks for as it follows calls.
class Bodies {
 public:
  virtual ~Bodies() = default;

  /// Imports the body, or sets `function.problem`.
  virtual void define(Function& function) = 0;
  /// What a virtual call of `method` runs on an object of this class: several if that depends on the
  /// subobject.
  virtual std::vector<Function*> overriders(const Record& record, const Function& method) = 0;
  /// The classes that derive from `interface`, or are it, and are not abstract.
  virtual std::vector<Record*> implementations(const Record& interface) = 0;

  /// What the sources convert to a std::function, given its interface, or to a Selector.
  virtual Binding callables(const Type& holder) = 0;
  /// The class that implements a std::function's interface with this target. Null if the target does not fit.
  virtual Record* holderOf(const Record& interface, const Record& functor) = 0;
  virtual Record* holderOf(const Record& interface, const Function& function) = 0;
  /// The function that a lambda converts to, if there is one.
  virtual Function* functionOf(const Record& closure) = 0;
};

/// How host code spells a type or a declaration, and which source's glue can do so.
struct HostName {
  std::string spelling;  // empty if it is local to a function, or to a source that has no glue
  std::size_t source = 0;
  bool isInternal = false;   // other sources may use the name for something else
  bool isMember = false;     // and so perhaps private
  std::string mangled = {};  // of a class, as glue::identityOf gives it; empty if nothing identifies it
};

/// The host's side of a member, parameter or global, which the tree's types abstract from.
struct HostType {
  enum class Kind : std::uint8_t {
    Value,
    Array,
    Reference,
    Pointer,
    SmartPointer,
    Container,
    Function,
    NodeIterator
  };
  /// Where a Container has its elements. Slots are the hash table that a launch makes for it.
  enum class Storage : std::uint8_t { Contiguous, Nodes, Bits, Slots };
  Kind kind = Kind::Value;
  Storage storage = Storage::Contiguous;
  HostName name;
  std::string standIn;  // for a type without a name, one that is laid out alike, if there is one
  std::size_t size = 0;
  std::vector<HostType> element;   // one, unless it is a Value
  const Record* record = nullptr;  // of a Value that is a polymorphic class
};

/// How the glue takes the address of a function or a member.
struct HostAddress {
  HostName name;
  std::string pointerType;
  bool isFunction = true;
  std::string constant = {};  // spells an enumerator or a static const integer, which may have no address
  bool isBitField = false;
};

/// What the preprocessor knows at the end of a source.
struct HostMacros {
  std::vector<std::string> defined;  // by the user's files
  /// The compiler's own integers that those files have asked for, with their values if they have any.
  std::map<std::string, std::optional<std::string>> consulted;
  bool dependsOnCompiler = false;  // through those, or otherwise
};

/// How the host's compiler sees what the tree holds.
class HostNames {
 public:
  virtual ~HostNames() = default;

  virtual HostType hostType(const Field& field) = 0;
  /// For a parameter of an entry point, or a global.
  virtual HostType hostType(const Variable& variable) = 0;
  /// For a holder, that of its target.
  virtual HostName hostName(const Record& record) = 0;
  /// Sees to it that the host's closure has its captures where the record says, if that can be done.
  virtual bool fixLayout(const Record& closure) = 0;
  /// Where a base lies in a complete object of a class.
  virtual std::size_t offsetOfBase(const Record& whole, const Record& base) = 0;
  /// The std::function that a holder stands for.
  virtual HostName hostOwner(const Record& holder) = 0;
  virtual HostName hostName(const Variable& global) = 0;

  virtual HostAddress hostFunction(const Function& function) = 0;
  /// How the runtime knows a lambda's function, or an instance of map or reduce, that glue cannot name. Empty
  /// if it cannot.
  virtual std::string hostIdentity(const Function& function) = 0;
  /// What the host compiles in the place of a source whose lambdas the above have needed.
  virtual std::optional<std::string> rewrittenSource(std::size_t source) = 0;
  /// A source that was not needed has nothing to name, and must not be asked about.
  [[nodiscard]] virtual bool isLinked(std::size_t source) const = 0;
  /// Definitions of the intrinsics that it declares and that no source gives a body.
  virtual std::vector<std::string> bodilessIntrinsics(std::size_t source) = 0;
  /// What to say under `extents` of this pointer.
  virtual Addition proposeExtent(const Field& field) = 0;
  /// The members that an extent's expression may name, each with its pointer type.
  virtual std::map<std::string, HostAddress> hostMembers(const Record& record,
                                                         const std::vector<std::string>& names) = 0;
  [[nodiscard]] virtual const HostMacros& macros(std::size_t source) const = 0;
  /// Where #include looks, in order, for this source.
  [[nodiscard]] virtual std::vector<std::string> includeDirectories(std::size_t source) const = 0;
};

/// What binding needs.
struct BindInput {
  const std::vector<Function*>& entryPoints;
  const Settings& settings;
  Bodies& bodies;
};

struct Input : BindInput {
  HostNames& host;
};

}  // namespace inlay
