#include "frontend/host/extents.hpp"

#include "frontend/host/stores.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// By name, which is the same in every source.
using Members = std::set<std::string>;

bool isNull(const clang::Expr* value, clang::ASTContext& context) {
  value = bareValue(value);
  return !value->isValueDependent() && !value->isTypeDependent() &&
         value->isNullPointerConstant(context, clang::Expr::NPC_NeverValueDependent) !=
             clang::Expr::NPCK_NotNull;
}

/// The `n` of `new T[n]`, `std::make_unique<T[]>(n)`, `calloc(n, sizeof(T))` or any `allocate(n *
/// sizeof(T))`.
const clang::Expr* countIn(const Store& store) {
  clang::ASTContext& context = store.member->getASTContext();
  const clang::QualType pointer = store.member->getType();
  if (pointer->isDependentType() && !pointer->isPointerType()) return nullptr;
  const clang::QualType element =
      pointer->isPointerType() ? pointer->getPointeeType() : context.getBaseElementType(elementOf(pointer));
  const auto isElement = [&](clang::QualType type) {
    if (type->isDependentType() || element->isDependentType()) return isSameUnqualifiedType(type, element);
    return !element->isIncompleteType() && context.getTypeSize(type) == context.getTypeSize(element);
  };
  const auto isItsSize = [&](const clang::Expr* factor) {
    const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(bareValue(factor));
    return size != nullptr && size->getKind() == clang::UETT_SizeOf && isElement(size->getTypeOfArgument());
  };
  const clang::Expr* value = store.value;
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value)) {
    if (isNull(choice->getFalseExpr(), context)) value = bareValue(choice->getTrueExpr());
    if (isNull(choice->getTrueExpr(), context)) value = bareValue(choice->getFalseExpr());
  }
  if (const auto* made = dyn_cast<clang::CXXNewExpr>(value))
    return isElement(made->getAllocatedType()) ? made->getArraySize().value_or(nullptr) : nullptr;
  const auto* call = dyn_cast<clang::CallExpr>(value);
  if (call == nullptr || call->getNumArgs() == 0 || call->getDirectCallee() == nullptr) return nullptr;
  const llvm::StringRef name = simpleName(call->getDirectCallee());
  if (name.starts_with("make_unique") || name.starts_with("make_shared") ||
      (name.contains("calloc") && call->getNumArgs() == 2 && isItsSize(call->getArg(1))))
    return call->getArg(0);
  // A second number may be a factor too.
  const auto mayCount = [&](const clang::Expr* argument) {
    const auto number =
        argument->isValueDependent() ? std::nullopt : argument->getIntegerConstantExpr(context);
    return argument->getType()->isIntegerType() &&
           (!number || (*number != 1 && !name.contains("align") && name != "_mm_malloc"));
  };
  if (llvm::count_if(call->arguments(), mayCount) > 1) return nullptr;
  for (const clang::Expr* argument : call->arguments()) {
    const auto* bytes = dyn_cast<clang::BinaryOperator>(bareValue(argument));
    if (bytes == nullptr || bytes->getOpcode() != clang::BO_Mul) continue;
    if (isItsSize(bytes->getRHS())) return bytes->getLHS();
    if (isItsSize(bytes->getLHS())) return bytes->getRHS();
  }
  return nullptr;
}

bool isSameText(const clang::Expr* one, const clang::Expr* other, const clang::ASTContext& context) {
  llvm::FoldingSetNodeID first;
  llvm::FoldingSetNodeID second;
  one->Profile(first, context, false);
  other->Profile(second, context, false);
  return first == second;
}

/// Writes an allocation's count in terms of the members, as they are when its function ends.
class Speller {
 public:
  Speller(const Stores& stores, const Store& allocation, Members& used)
      : stores_(stores), allocation_(allocation), context_(allocation.member->getASTContext()), used_(used) {}

  /// Empty if the members do not tell.
  std::string spell(const clang::Expr* count) {
    isWide_ = false;
    if (const auto number =
            count->isValueDependent() ? std::nullopt : count->getIntegerConstantExpr(context_))
      return llvm::toString(*number, 10);
    if (mayNarrow(count, context_)) return "";
    count = bareValue(count);
    if (count->isValueDependent() &&
        !llvm::isa<clang::MemberExpr, clang::DeclRefExpr, clang::BinaryOperator>(count))
      return "";
    if (const clang::ValueDecl* holder = holderOf(count)) {
      isWide_ = isWide(holder->getType());
      return *used_.insert(holder->getNameAsString()).first;
    }
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(count)) {
      const auto* local = dyn_cast<clang::VarDecl>(name->getDecl());
      const bool isAlias = local != nullptr && local->isLocalVarDecl() && local->hasInit() &&
                           isSteady(count) && isSteady(local->getInit()) &&
                           !anyPart(local->getInit(), [&](const clang::Stmt* part) { return part == name; });
      return isAlias ? spell(local->getInit()) : "";
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(count);
    if (binary == nullptr || !binary->getType()->isIntegerType() ||
        (!binary->isAdditiveOp() && !binary->isMultiplicativeOp() && !binary->isShiftOp()))
      return "";
    divides_ |= !binary->isAdditiveOp() && binary->getOpcode() != clang::BO_Mul;
    std::vector<std::string> sides;
    bool hasWideSide = false;
    for (const clang::Expr* side : {binary->getLHS(), binary->getRHS()}) {
      const std::string text = spell(side);
      if (text.empty()) return "";
      hasWideSide |= isWide_;
      const bool isRun = side == binary->getLHS() && isa<clang::BinaryOperator>(side->IgnoreImpCasts());
      sides.push_back(llvm::is_contained(text, ' ') && !isRun ? "(" + text + ")" : text);
    }
    // Narrower members than the count's own operands could overflow in a product.
    isWide_ = hasWideSide || (isWide(binary->getType()) && !binary->isAdditiveOp());
    if (isWide_ && !hasWideSide)
      sides[0] = (binary->getType()->isSignedIntegerType() ? "long(" : "std::size_t(") + sides[0] + ")";
    return join(sides, " " + binary->getOpcodeStr().str() + " ");
  }

 private:
  [[nodiscard]] bool isWide(clang::QualType type) const {
    return !type->isDependentType() && context_.getTypeSize(type) > 32;
  }

  /// Only the class's own functions are searched for changes, and a base's member may be hidden.
  [[nodiscard]] bool mayHold(const clang::ValueDecl* member) const {
    const auto* field = dyn_cast<clang::FieldDecl>(member);
    return field != nullptr && !field->isBitField() &&
           field->getDeclContext() == allocation_.member->getDeclContext();
  }

  const clang::ValueDecl* holderOf(const clang::Expr* count) const {
    if (const clang::ValueDecl* own = ownMember(count)) {
      const Store* last = stores_.lastTo(own->getName());
      return mayHold(own) && (last == nullptr || last < &allocation_) ? own : nullptr;
    }
    for (const Store& store : stores_.all) {
      const clang::QualType type = store.member->getType();
      if (!mayHold(store.member) || store.isNarrowed || !type->isIntegerType() ||
          !count->getType()->isIntegerType() ||
          (divides_ && type->isSignedIntegerType() != count->getType()->isSignedIntegerType()) ||
          context_.getTypeSize(type) < std::min<std::uint64_t>(context_.getTypeSize(count->getType()), 32))
        continue;
      if (&store == stores_.lastTo(store.member->getName()) && store.run == allocation_.run &&
          isSameText(store.value, count, context_) && isSteady(count))
        return store.member;
    }
    return nullptr;
  }

  /// It has one value throughout the function.
  [[nodiscard]] bool isSteady(const clang::Expr* value) const {
    return !anyPart(value, [&](const clang::Stmt* part) {
      const auto* name = dyn_cast<clang::DeclRefExpr>(part);
      const auto* call = dyn_cast<clang::CXXMemberCallExpr>(part);
      return isa<clang::CXXThisExpr>(part) || (name != nullptr && stores_.mayChange(name->getDecl())) ||
             (call != nullptr && call->HasSideEffects(context_, false));
    });
  }

  const Stores& stores_;
  const Store& allocation_;
  const clang::ASTContext& context_;
  Members& used_;
  bool isWide_ = false;   // what was spelled last has 64 bits
  bool divides_ = false;  // so that a member of another signedness would give another count
};

bool isEmpty(const Store& store) {
  const auto* wrapper = dyn_cast<clang::CXXConstructExpr>(store.value);
  return (wrapper != nullptr && wrapper->getNumArgs() == 0) ||
         isa<clang::CXXDefaultArgExpr, clang::ImplicitValueInitExpr, clang::InitListExpr>(store.value) ||
         isNull(store.value, store.member->getASTContext());
}

/// The other object whose same member it takes, or null.
const clang::Expr* donorOf(const Store* store) {
  if (store == nullptr) return nullptr;
  const auto* call = dyn_cast<clang::CallExpr>(store->value);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  const bool isMoved = callee != nullptr && callee->isInStdNamespace() &&
                       llvm::is_contained({"move", "exchange"}, simpleName(callee));
  const auto* other = dyn_cast<clang::MemberExpr>(isMoved ? bareValue(call->getArg(0)) : store->value);
  const bool takes =
      other != nullptr && other->getMemberDecl() == store->member && ownMember(other) == nullptr;
  return takes ? other->getBase()->IgnoreParenImpCasts() : nullptr;
}

/// Those that may change a member. Nothing if one is a template whose body is elsewhere.
std::optional<std::vector<Found<clang::FunctionDecl>>> definedMethods(Importer& importer,
                                                                      const clang::CXXRecordDecl* owner) {
  std::vector<Found<clang::FunctionDecl>> found;
  for (const clang::Decl* member : owner->decls()) {
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(member->getAsFunction());
    if (method == nullptr || !method->isUserProvided() || (method->isConst() && !owner->hasMutableFields()))
      continue;
    if (const clang::FunctionTemplateDecl* pattern = method->getDescribedFunctionTemplate()) {
      while (pattern->getInstantiatedFromMemberTemplate() != nullptr)
        pattern = pattern->getInstantiatedFromMemberTemplate();
      if (!pattern->getTemplatedDecl()->hasBody()) return std::nullopt;
      found.push_back({&importer, pattern->getTemplatedDecl()->getDefinition()});
      continue;
    }
    const auto twins = importer.everywhere<clang::FunctionDecl>(method);
    const auto defined = llvm::find_if(twins, [](const auto& twin) { return twin.decl->hasBody(); });
    const clang::FunctionDecl* pattern = method->getTemplateInstantiationPattern();
    if (defined == twins.end() && pattern != nullptr && pattern->hasBody()) {
      found.push_back({&importer, pattern->getDefinition()});
    } else if (defined == twins.end()) {
      importer.want(Topic::Definitions, method);
    }
    if (defined != twins.end()) found.push_back({defined->importer, defined->decl->getDefinition()});
  }
  return found;
}

/// Whether this member function leaves the pointer's count as `used` tell it.
bool keepsCount(const clang::FunctionDecl& method, const Stores& stores, const std::string& pointer,
                const Members& used) {
  if (isa<clang::CXXDestructorDecl>(method)) return true;
  if (const clang::Expr* donor = donorOf(stores.lastTo(pointer))) {
    return llvm::all_of(used, [&](const std::string& member) {
      const clang::Expr* other = donorOf(stores.lastTo(member));
      return other != nullptr && isSameText(donor, other, method.getASTContext());
    });
  }
  for (const clang::FieldDecl* field : llvm::cast<clang::CXXMethodDecl>(method).getParent()->fields()) {
    // Before a template is instantiated, reading through the pointer looks like a change.
    const bool matters = field->getName() == pointer ? !field->getType()->isDependentType()
                                                     : used.contains(field->getNameAsString());
    if (matters && stores.mayChange(field)) return false;
  }
  return llvm::all_of(stores.all, [&](const Store& store) {
    const auto goesWithIt = [&](const Store& other) {
      return other.member->getName() == pointer && other.run == store.run &&
             other.followsCall >= store.followsCall;
    };
    return !used.contains(store.member->getNameAsString()) || llvm::any_of(stores.all, goesWithIt) ||
           (isa<clang::CXXConstructorDecl>(method) && !store.followsCall);
  });
}

/// As a friend, a derived class or the user of a public member can.
bool isWrittenOutside(Importer& importer, const clang::FieldDecl* pointer, Members members) {
  importer.want(Topic::Writes, pointer->getParent());
  members.insert(pointer->getNameAsString());
  return llvm::any_of(
      importer.everywhere(llvm::cast<clang::CXXRecordDecl>(pointer->getParent())), [&](const auto& twin) {
        return llvm::any_of(writtenFromOutside(twin.importer->index), [&](const clang::FieldDecl* field) {
          return clang::declaresSameEntity(field->getParent(), twin.decl) &&
                 members.contains(field->getNameAsString());
        });
      });
}

/// Of two pointers that mark a range, the first has the extent.
std::optional<std::pair<const clang::FieldDecl*, const clang::FieldDecl*>> rangeOf(
    const clang::FieldDecl* pointer) {
  const clang::FieldDecl* first = nullptr;
  for (const clang::FieldDecl* last : pointer->getParent()->fields()) {
    if (first != nullptr && (first == pointer || last == pointer) &&
        isSameUnqualifiedType(first->getType(), last->getType()) &&
        (last->getName().contains_insensitive("end") || last->getName().contains_insensitive("last")))
      return std::pair(first, last);
    first = last;
  }
  return std::nullopt;
}

Addition unknownExtent(const std::string& key, const clang::CXXRecordDecl* owner, Members guesses) {
  guesses.erase("");
  const bool hasNone = guesses.empty();
  for (const clang::FieldDecl* field : owner->fields()) {
    const clang::QualType type = field->getType();
    if (hasNone && type->isIntegerType() && !type->isBooleanType() && !type->isEnumeralType())
      guesses.insert(field->getNameAsString());
  }
  constexpr std::size_t kMostGuesses = 4;
  const bool hasGuess = !guesses.empty() && guesses.size() <= kMostGuesses;
  return {"extents", key, Addition::kUnknown,
          "the number of elements" +
              (hasGuess ? ", perhaps " + join({guesses.begin(), guesses.end()}, " or ") : "")};
}

}  // namespace

Addition proposeExtent(Importer& importer, const clang::FieldDecl* pointer) {
  const auto* owner = llvm::cast<clang::CXXRecordDecl>(pointer->getParent());
  const std::string scope = importer.displayName(owner) + "::";
  const std::string name = pointer->getNameAsString();
  if (const auto range = rangeOf(pointer)) {
    const std::string first = range->first->getNameAsString();
    return unknownExtent(scope + first, owner, {range->second->getNameAsString() + " - " + first});
  }
  const auto methods = definedMethods(importer, owner);
  const clang::QualType element = pointer->getType()->getPointeeType();
  const bool mayBeText = !element.isNull() && element.isConstQualified() && element->isCharType() &&
                         !element->isUnsignedIntegerType();
  const auto unknown = [&](const Members& guesses) {
    Addition extent = unknownExtent(scope + name, owner, guesses);
    if (mayBeText) extent.remark = "the number of elements; of a C string, std::strlen(" + name + ") + 1";
    return extent;
  };
  if (!methods) return unknown({});
  std::vector<std::pair<const clang::FunctionDecl*, Stores>> storesIn;
  std::set<std::string> counts;  // an empty one is unknown
  Members used;
  Location place;
  for (const auto [home, method] : *methods) {
    const Stores& stores = storesIn.emplace_back(method, Stores(*method)).second;
    for (const Store& store : stores.all) {
      if (store.member->getName() != name || isEmpty(store) || donorOf(&store) != nullptr) continue;
      const clang::Expr* count = countIn(store);
      counts.insert(count != nullptr ? Speller(stores, store, used).spell(count) : "");
      if (place.file == nullptr) place = home->unit->locate(store.value->getBeginLoc());
    }
  }
  if (counts.size() != 1 || counts.contains("") ||
      !llvm::all_of(storesIn,
                    [&](const auto& one) { return keepsCount(*one.first, one.second, name, used); }) ||
      isWrittenOutside(importer, pointer, used))
    return unknown(counts);
  return {"extents", scope + name, *counts.begin(), "as allocated at " + place.brief()};
}

}  // namespace inlay::frontend
