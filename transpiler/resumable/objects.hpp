// The part of `spellOutLifetimes` that rewrites expressions.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "resumable/destructors.hpp"

namespace inlay {

/// Each method that takes `out` rewrites a full expression. It declares there the storage of the temporaries,
/// and returns an expression that ends by destroying them.
class ObjectBuilder {
 public:
  /// The first parameter of each of `builders` is the place of its result. Their calls do not pass it yet.
  ObjectBuilder(Program& program, const std::set<const Function*>& builders, const Destructors& destructors)
      : program_(program), builders_(builders), destructors_(destructors) {}

  Expr* evaluate(Expr* root, Block& out);
  Expr* discard(Expr* root, Block& out);
  Expr* initialise(Expr* place, Expr* value, Block& out);
  /// Appends a statement for each base and member.
  void initialiseMembers(Expr* object, Expr* value, Block& out);

  /// Declares bytes for an object, and returns its place in them.
  Expr* storageFor(const std::string& name, const Type* type, std::size_t alignment, Block& out);
  Expr* destroy(const Expr* place) { return sequence(destructors_.stepsToDestroy(place)); }

 private:
  /// Of the full expression that is being rewritten.
  struct Temporaries {
    Block* declarations;
    std::vector<Expr*> resets = {};  // of the flags of those that are made under a condition
    std::vector<Expr*> cleanups = {};
    int conditions = 0;
  };

  Expr* rewrite(Expr* expr);
  Expr* rewriteOperands(Expr* expr);
  Expr* underCondition(const std::function<Expr*()>& rewriting);
  Expr* destroyExplicitly(Expr* place);
  Expr* materialise(Expr* value);
  Expr* construct(Expr* place, Expr* value);
  Expr* withCleanups(Expr* effects);
  Expr* sequence(const std::vector<Expr*>& effects);

  Program& program_;
  const std::set<const Function*>& builders_;
  const Destructors& destructors_;
  std::map<const Type*, const Type*> storageTypes_;
  Temporaries temporaries_{nullptr};
};

}  // namespace inlay
