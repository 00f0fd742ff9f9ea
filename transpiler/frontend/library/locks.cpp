#include "frontend/library/locks.hpp"

#include "frontend/import/linking.hpp"
#include "frontend/import/write_access.hpp"
#include "frontend/library/library.hpp"

namespace inlay::frontend {
namespace {

bool isLockOrThreadNumber(const clang::FunctionDecl& function) {
  static const std::set<llvm::StringRef> kNames = {"lock",
                                                   "try_lock",
                                                   "lock_shared",
                                                   "test_and_set",
                                                   "mtx_lock",
                                                   "omp_set_lock",
                                                   "omp_set_nest_lock",
                                                   "omp_test_lock",
                                                   "pthread_mutex_lock",
                                                   "pthread_mutex_trylock",
                                                   "pthread_rwlock_rdlock",
                                                   "pthread_rwlock_wrlock",
                                                   "pthread_spin_lock",
                                                   "sem_wait",
                                                   "sem_trywait",
                                                   "flockfile",
                                                   "__atomic_test_and_set",
                                                   "get_id",
                                                   "omp_get_thread_num",
                                                   "pthread_self"};
  // A semaphore's, and those of which a spinlock is made.
  static const std::set<llvm::StringRef> kMembers = {"acquire", "try_acquire", "exchange",
                                                     "compare_exchange_weak", "compare_exchange_strong"};
  const llvm::StringRef name = simpleName(&function);
  return kNames.contains(name) || name.starts_with("__sync_lock_") || name.contains("_compare_and_swap") ||
         (kMembers.contains(name) && function.isCXXInstanceMember() && isOfToolchain(function));
}

class LockFinder {
 public:
  explicit LockFinder(Foreign foreign) : foreign_(foreign) {}

  bool finds(Importer& importer, const clang::FunctionDecl* function) {
    if (function == nullptr || isLockOrThreadNumber(*function)) return true;
    if (function->isTrivial() || !seen_.insert(function).second) return false;
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(function);
    const bool isLibrary = importer.unit->isLibrary(function);
    if (method != nullptr && method->isVirtual() && !isLibrary &&
        !llvm::isa<clang::CXXDestructorDecl>(method) && findsInOverriders(importer, *method))
      return true;
    if (method != nullptr && classify(method->getParent()) == LibraryClass::Function &&
        method->getOverloadedOperator() == clang::OO_Call)
      return true;
    if (const clang::FunctionDecl* definition = function->getDefinition())
      return findsIn(importer, *definition);
    if (isOfToolchain(*function) || function->getBuiltinID() != 0 || function->isPureVirtual()) return false;
    if (isLibrary) return foreign_ == Foreign::MayLock;
    for (const auto [home, twin] : importer.everywhere(function)) {
      if (twin->isDefined()) return finds(*home, twin);
    }
    want(importer, Topic::Definitions, function);
    return !function->isExternC() || foreign_ == Foreign::MayLock;
  }

 private:
  static void want(Importer& importer, Topic topic, const clang::NamedDecl* decl) {
    if (importer.linker.wants != nullptr)
      importer.linker.wants->onLocks.emplace(topic, importer.unit->linkName(decl));
  }

  /// Without any, the class that runs is not in the sources.
  bool findsInOverriders(Importer& importer, const clang::CXXMethodDecl& method) {
    want(importer, Topic::Implementations, method.getParent());
    const std::vector<Found<clang::FunctionDecl>> overriders = overridersOf(importer, method);
    return overriders.empty() || llvm::any_of(overriders, [&](const Found<clang::FunctionDecl>& overrider) {
             return finds(*overrider.importer, overrider.decl);
           });
  }

  bool findsIn(Importer& importer, const clang::FunctionDecl& definition) {
    const auto callsOne = [&](const clang::Stmt* part) {
      if (const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(part))
        return finds(importer, made->getConstructor());
      if (const auto* atomic = llvm::dyn_cast<clang::AtomicExpr>(part))
        return atomic->getOpAsString().contains("exchange") && !isOfToolchain(definition);
      const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
      if (call == nullptr || call->isTypeDependent() ||
          llvm::isa<clang::CXXPseudoDestructorExpr>(call->getCallee()))
        return false;
      // The standard library's own pointers lead to manipulators and the like.
      return (call->getDirectCallee() != nullptr || !isOfToolchain(definition)) &&
             finds(importer, call->getDirectCallee());
    };
    const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&definition);
    return anyPart(definition.getBody(), callsOne) ||
           (constructor != nullptr && llvm::any_of(constructor->inits(), [&](const auto* init) {
              return anyPart(init->getInit(), callsOne);
            }));
  }

  Foreign foreign_;
  std::set<const clang::FunctionDecl*> seen_;
};

}  // namespace

bool keepsThreadsApart(Importer& importer, const clang::FunctionDecl* function, Foreign foreign) {
  return LockFinder(foreign).finds(importer, function);
}

}  // namespace inlay::frontend
