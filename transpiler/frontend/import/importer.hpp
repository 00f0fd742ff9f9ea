#pragma once

#include <llvm/ADT/StringSet.h>

#include <map>
#include <unordered_map>

#include "frontend/host/lambdas.hpp"
#include "frontend/import/endings.hpp"
#include "frontend/index.hpp"
#include "frontend/project/selection.hpp"
#include "frontend/sources.hpp"
#include "frontend/unit.hpp"
#include "ir/program.hpp"
#include "ir/record_sizes.hpp"

namespace inlay::frontend {

/// A declaration together with the source that it is in.
template <class Declaration>
struct Found {
  Importer* importer = nullptr;
  const Declaration* decl = nullptr;
  explicit operator bool() const { return decl != nullptr; }
};

template <class Declaration>
Found(Importer*, const Declaration*) -> Found<Declaration>;

/// One constructor in the source may be up to four functions in the tree.
struct ConstructorVersion {
  bool zeroesFirst = false;  // as value-initialisation does
  bool buildsBase = false;   // leaves the virtual bases to the derived class, and is told where they are
};

/// What the sources share: through it, one entity that several of them declare becomes one node.
struct Linker {
  Program& program;
  Diagnostics& diagnostics;
  Wants* wants = nullptr;  // if there are other sources than these
  const llvm::StringSet<>* namesElsewhere = nullptr;
  std::vector<std::unique_ptr<Importer>> importers = {};

  std::map<std::string, Record*> records = {};
  std::map<std::string, const Type*> enums = {};
  std::map<std::string, Function*> functions = {};
  std::map<std::string, Variable*> globals = {};
  std::map<const Type*, Record*> spans = {};
  std::map<const Type*, Record*> vectors = {};  // by the type of a span
  std::map<const Type*, Record*> complexes = {};
  std::map<const Type*, const Type*> wrappedArrays = {};
  std::map<const Record*, Record*> baseForms = {};
  RecordSizes recordSizes = {};
  unsigned outlinedBodies = 0;
  bool hasVouchedLoop = false;  // by OpenMP, an execution policy or `independent`
  /// The types of which device code gives objects to a smart pointer, and their bases.
  std::set<std::string> owned = {};
  std::set<std::string> copiedFunctions = {};  // types of std::function
  std::set<std::string> reshaped = {};         // types of elements
  std::set<std::string> unread = {};           // members
  Record* placeholder = nullptr;               // their type

  std::unordered_map<const Record*, Found<clang::CXXRecordDecl>> recordDecls = {};
  std::unordered_map<const Field*, Found<clang::ValueDecl>> fieldDecls = {};
  std::unordered_map<const Function*, Found<clang::FunctionDecl>> functionDecls = {};
  std::unordered_map<const Variable*, Found<clang::ValueDecl>> variableDecls = {};
  std::unordered_map<const Function*, ConstructorVersion> versions = {};
};

/// What the configuration says of a declaration.
struct Configured {
  std::optional<Intrinsic> intrinsic;
  std::vector<Include> includes;
  Found<clang::FunctionDecl> replacement;
  Location location;
  bool isConstant = false;  // a member
  bool isIgnored = false;   // a global, a member, a class or a function
};

/// Imports the types and declarations of one source.
class Importer {
 public:
  Importer(Linker& linker, Unit& unit, const Index& index)
      : linker(linker), program(linker.program), unit(&unit), index(index) {}

  // types.cpp
  const Type* type(clang::QualType type);
  Record* record(const clang::CXXRecordDecl* decl);
  Field* field(const clang::FieldDecl* decl);
  /// The record as a base of another: with pointers in the place of its virtual bases, if it has any.
  Record* asBase(Record* record);
  const Type* spanOf(const Type* element);
  const Type* vectorOf(clang::QualType element);
  /// The class of builtins/ that the function template of this name, such as "vector", points to.
  [[nodiscard]] clang::QualType builtinClass(const std::string& name, clang::QualType element) const;
  /// A record whose one member is an array of this type, since an array cannot be a temporary by itself.
  const Type* wrapped(const Type* array);

  // declarations.cpp
  Function* function(const clang::FunctionDecl* decl, ConstructorVersion version = {});
  void define(Function& function, const clang::FunctionDecl* decl);
  /// The attributes and the configuration's entries for `decl`.
  Configured markings(const clang::NamedDecl* decl);

  // ignored.cpp
  bool isIgnored(const clang::ValueDecl* decl) const;
  [[nodiscard]] bool isIgnored(clang::QualType type) const;

  // linking.cpp
  /// Asks for the sources that have this to say about `decl`.
  void want(Topic topic, const clang::NamedDecl* decl, bool onlyIfFailed = false);
  /// The declarations of the same entity in each source that has one, those with glue first.
  template <class Declaration>
  std::vector<Found<Declaration>> everywhere(const Declaration* decl) {
    std::vector<Found<Declaration>> found;
    for (const auto [importer, twin] : twinsOf(decl))
      found.push_back({importer, llvm::cast<Declaration>(twin)});
    return found;
  }

  // constants.cpp
  /// Null for a static local whose value is not constant.
  Variable* global(const clang::VarDecl* decl);
  /// Null if the value has no form in the tree.
  Expr* constant(const clang::APValue& value, clang::QualType type, Location location);

  // statics.cpp
  /// Gives a function that only hands out what it has set up once the body of one that reads its result from
  /// the host.
  bool defineAsAccessor(Function& function, const clang::FunctionDecl* definition);

  // callables.cpp
  /// The interface that a std::function of this type points to.
  Record* callableOf(clang::QualType function);
  /// The instances of std::function.
  std::vector<clang::QualType> functionTypes();
  /// The functors and functions that this source converts to one.
  std::vector<const clang::NamedDecl*> targetsOf(clang::QualType function);
  /// Those whose address is taken, and the lambdas that become pointers.
  std::vector<const clang::FunctionDecl*> pointedFunctions();
  /// The std::function that this interface stands for, if this source has it.
  clang::QualType functionTypeOf(const Record& interface);
  /// Null if `target` cannot be called so.
  Record* holderOf(clang::QualType function, clang::QualType target);
  /// Device code copies that std::function, and the user's code would run to copy or destroy this target.
  [[nodiscard]] bool hasObservableCopies(clang::QualType function, clang::QualType target,
                                         int depth = 0) const;
  /// Imports a function so that a Selector can be bound to it.
  Function* boundFunction(const clang::FunctionDecl* decl);
  /// Adds what this source converts to the std::function or the Selector.
  void addCallables(const Type& holder, Binding& found);
  [[nodiscard]] std::string signatureOf(clang::QualType function) const;

  // names.cpp
  [[nodiscard]] std::string displayName(const clang::NamedDecl* decl) const;
  [[nodiscard]] std::string spell(clang::QualType type) const;
  [[nodiscard]] std::string identifier(const clang::NamedDecl* decl, const std::string& fallback) const;
  [[nodiscard]] std::string argumentHint(const clang::CXXRecordDecl* decl) const;
  [[nodiscard]] std::string qualifiedName(const clang::NamedDecl* decl) const;

  [[nodiscard]] clang::ASTContext& context() const { return unit->context(); }
  [[nodiscard]] Location locate(const clang::Decl* decl) const { return unit->locate(decl->getLocation()); }

  const Survey& survey() { return survey_ ? *survey_ : survey_.emplace(takeSurvey(index)); }

  Linker& linker;
  Program& program;
  Unit* const unit;
  const Index& index;
  std::unordered_map<const clang::Decl*, Configured> configured;
  std::set<const clang::Decl*> independent;  // the functions under that key
  Lambdas lambdas{*this};
  Endings endings{*this};

 private:
  const Type* unqualifiedType(clang::QualType type);
  const Type* storedType(clang::QualType type);
  const Type* builtinType(const clang::BuiltinType* type);
  const Type* enumType(const clang::EnumDecl* decl);
  const Type* classType(clang::QualType type);
  const Type* unsupported(clang::QualType type, const std::string& why, const std::string& advice = "");
  void completeRecord(Record& record, const clang::CXXRecordDecl* decl);
  bool isListedAsIgnored(const clang::Decl* decl) const;
  void checkSameDefinition(const clang::CXXRecordDecl* decl);
  void forwardTo(Function& function, const Configured& markings);
  std::vector<Found<clang::NamedDecl>> twinsOf(const clang::NamedDecl* decl);
  Expr* address(const clang::APValue& value, clang::QualType type, Location location);

  std::optional<Survey> survey_;
  std::unordered_map<const clang::Type*, const Type*> types_;
  std::unordered_map<const clang::Decl*, Function*> functions_;
};

/// Why such a target is refused.
Diagnostic observableCopies();

/// The call of a device function that computes the C library's or the compiler's function of this name.
std::optional<Intrinsic> builtinIntrinsic(llvm::StringRef name);

}  // namespace inlay::frontend
