#include "frontend/host/extents.hpp"

#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

const clang::Expr* bare(const clang::Expr* value) {
  value = value->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto* fallback = dyn_cast<clang::CXXDefaultInitExpr>(value)) return bare(fallback->getExpr());
  if (const auto* braces = dyn_cast<clang::InitListExpr>(value);
      braces != nullptr && braces->getNumInits() == 1)
    return bare(braces->getInit(0));
  const auto* wrapper = dyn_cast<clang::CXXConstructExpr>(value);
  return wrapper != nullptr && wrapper->getNumArgs() == 1 ? bare(wrapper->getArg(0)) : value;
}

const clang::ValueDecl* ownMember(const clang::Expr* place) {
  const auto* member = dyn_cast<clang::MemberExpr>(place->IgnoreParenImpCasts());
  return member != nullptr && isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
             ? member->getMemberDecl()
             : nullptr;
}

bool isSizeOf(const clang::Expr* value) { return isa<clang::UnaryExprOrTypeTraitExpr>(bare(value)); }

/// The `n` of `new T[n]`, `std::make_unique<T[]>(n)`, `calloc(n, sizeof(T))` or any `allocate(n *
/// sizeof(T))`.
const clang::Expr* countIn(const clang::Expr* value) {
  if (const auto* made = dyn_cast<clang::CXXNewExpr>(value)) return made->getArraySize().value_or(nullptr);
  const auto* call = dyn_cast<clang::CallExpr>(value);
  if (call == nullptr || call->getNumArgs() == 0) return nullptr;
  if (classify(call->getType()) == LibraryClass::SmartPointer && call->getArg(0)->getType()->isIntegerType())
    return call->getArg(0);
  if (call->getNumArgs() == 2 && isSizeOf(call->getArg(1))) return call->getArg(0);
  for (const clang::Expr* argument : call->arguments()) {
    const auto* bytes = dyn_cast<clang::BinaryOperator>(bare(argument));
    if (bytes == nullptr || bytes->getOpcode() != clang::BO_Mul) continue;
    if (isSizeOf(bytes->getRHS())) return bytes->getLHS();
    if (isSizeOf(bytes->getLHS())) return bytes->getRHS();
  }
  return nullptr;
}

/// What one member function stores in its object's members.
class Stores {
 public:
  explicit Stores(const clang::FunctionDecl& function) : function(function) {
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
      for (const clang::CXXCtorInitializer* part : constructor->inits())
        add(part->getMember(), part->getInit());
    }
    anyPart(function.getBody(), [&](const clang::Stmt* part) { return look(part), false; });
  }

  /// In terms of the members, which it adds to `used`. Empty if they do not tell.
  std::string spell(const clang::Expr* count, std::set<const clang::ValueDecl*>& used) const {
    count = bare(count);
    const clang::ASTContext& context = function.getASTContext();
    if (const auto number = count->getIntegerConstantExpr(context)) return llvm::toString(*number, 10);
    const clang::ValueDecl* holder = ownMember(count);
    for (const auto& [member, value] : all) {
      if (holder == nullptr && profileOf(value) == profileOf(count)) holder = member;
    }
    if (const auto* call = dyn_cast<clang::CXXMemberCallExpr>(count);
        holder == nullptr && call != nullptr && call->getNumArgs() == 0 &&
        ownMember(call->getCallee()) != nullptr && call->getMethodDecl()->isConst())
      return call->getMethodDecl()->getNameAsString() + "()";
    if (holder != nullptr) return used.insert(holder), holder->getNameAsString();
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(count)) {
      const auto* local = dyn_cast<clang::VarDecl>(name->getDecl());
      const bool isAlias = local != nullptr && local->isLocalVarDecl() && local->hasInit() &&
                           !mayWrite(function.getBody(), local) &&
                           !anyPart(local->getInit(), [&](const clang::Stmt* part) { return part == name; });
      return isAlias ? spell(local->getInit(), used) : "";
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(count);
    if (binary == nullptr ||
        (!binary->isAdditiveOp() && !binary->isMultiplicativeOp() && !binary->isShiftOp()))
      return "";
    std::vector<std::string> sides;
    for (const clang::Expr* side : {binary->getLHS(), binary->getRHS()}) {
      const std::string text = spell(side, used);
      if (text.empty()) return "";
      const bool isRun = side == binary->getLHS() && isa<clang::BinaryOperator>(side->IgnoreImpCasts());
      sides.push_back(text.find(' ') != std::string::npos && !isRun ? "(" + text + ")" : text);
    }
    return join(sides, " " + binary->getOpcodeStr().str() + " ");
  }

  const clang::FunctionDecl& function;
  std::vector<std::pair<const clang::ValueDecl*, const clang::Expr*>> all;

 private:
  void add(const clang::ValueDecl* member, const clang::Expr* value) {
    if (member != nullptr) all.emplace_back(member, bare(value));
  }

  void look(const clang::Stmt* part) {
    if (const auto* store = dyn_cast<clang::BinaryOperator>(part);
        store != nullptr && store->getOpcode() == clang::BO_Assign)
      add(ownMember(store->getLHS()), store->getRHS());
    if (const auto* store = dyn_cast<clang::CXXOperatorCallExpr>(part);
        store != nullptr && store->getOperator() == clang::OO_Equal)
      add(ownMember(store->getArg(0)), store->getArg(1));
    if (const auto* reset = dyn_cast<clang::CXXMemberCallExpr>(part);
        reset != nullptr && reset->getNumArgs() == 1 && reset->getMethodDecl() != nullptr &&
        simpleName(reset->getMethodDecl()) == "reset")
      add(ownMember(reset->getImplicitObjectArgument()), reset->getArg(0));
  }

  [[nodiscard]] llvm::FoldingSetNodeID profileOf(const clang::Expr* value) const {
    llvm::FoldingSetNodeID profile;
    value->Profile(profile, function.getASTContext(), false);
    return profile;
  }
};

/// It is empty, or what the same member of another object held.
bool bringsNoSize(const clang::Expr* value, const clang::FieldDecl* pointer, clang::ASTContext& context) {
  const auto* wrapper = dyn_cast<clang::CXXConstructExpr>(value);
  if ((wrapper != nullptr && wrapper->getNumArgs() == 0) ||
      isa<clang::CXXDefaultArgExpr, clang::ImplicitValueInitExpr, clang::InitListExpr>(value) ||
      value->isNullPointerConstant(context, clang::Expr::NPC_ValueDependentIsNull) !=
          clang::Expr::NPCK_NotNull)
    return true;
  const auto* call = dyn_cast<clang::CallExpr>(value);
  const bool isMoved = call != nullptr && call->getDirectCallee() != nullptr &&
                       call->getDirectCallee()->isInStdNamespace() &&
                       llvm::is_contained({"move", "exchange"}, simpleName(call->getDirectCallee()));
  const auto* other = dyn_cast<clang::MemberExpr>(isMoved ? bare(call->getArg(0)) : value);
  return other != nullptr && other->getMemberDecl()->getNameAsString() == pointer->getName();
}

std::vector<Found<clang::FunctionDecl>> definedMethods(Importer& importer,
                                                       const clang::CXXRecordDecl* owner) {
  std::vector<Found<clang::FunctionDecl>> found;
  for (const clang::FunctionDecl* method : owner->methods()) {
    if (!method->isUserProvided() || llvm::cast<clang::CXXMethodDecl>(method)->isConst()) continue;
    const auto twins = importer.everywhere(method);
    const auto defined = llvm::find_if(twins, [](const auto& twin) { return twin.decl->hasBody(); });
    if (defined == twins.end()) importer.want(Topic::Definitions, method);
    if (defined != twins.end()) found.push_back({defined->importer, defined->decl->getDefinition()});
  }
  return found;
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

}  // namespace

Addition proposeExtent(Importer& importer, const clang::FieldDecl* pointer) {
  const auto* owner = llvm::cast<clang::CXXRecordDecl>(pointer->getParent());
  const std::string scope = importer.displayName(owner) + "::";
  if (const auto range = rangeOf(pointer)) {
    const std::string first = range->first->getNameAsString();
    return {"extents", scope + first, range->second->getNameAsString() + " - " + first,
            "check that they mark a range"};
  }
  std::set<std::string> counts;  // an empty one is unknown
  std::set<std::string> used;
  std::vector<const clang::FunctionDecl*> others;
  Location place;
  for (const auto [home, method] : definedMethods(importer, owner)) {
    const Stores stores(*method);
    bool setsPointer = false;
    for (const auto& [member, value] : stores.all) {
      if (member->getName() != pointer->getName()) continue;
      setsPointer = true;
      if (bringsNoSize(value, pointer, home->context())) continue;
      std::set<const clang::ValueDecl*> members;
      counts.insert(countIn(value) != nullptr ? stores.spell(countIn(value), members) : "");
      for (const clang::ValueDecl* one : members) used.insert(one->getNameAsString());
      if (place.file == nullptr) place = home->unit->locate(value->getBeginLoc());
    }
    if (!setsPointer && !isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method))
      others.push_back(method);
  }
  // A member that changes by itself, as a cursor does, no longer tells the size.
  const bool drifts = llvm::any_of(others, [&](const clang::FunctionDecl* method) {
    return llvm::any_of(
        llvm::cast<clang::CXXMethodDecl>(method)->getParent()->fields(), [&](const clang::FieldDecl* field) {
          return used.contains(field->getNameAsString()) && mayWrite(method->getBody(), field);
        });
  });
  const std::string key = scope + pointer->getNameAsString();
  if (counts.size() == 1 && !counts.contains("") && !drifts)
    return {"extents", key, *counts.begin(), "as allocated at " + place.brief()};
  counts.erase("");
  for (const clang::FieldDecl* field : owner->fields()) {
    if (place.file == nullptr || used.empty()) {
      if (field->getType()->isIntegerType() && !field->getType()->isBooleanType() &&
          !field->getType()->isEnumeralType())
        counts.insert(field->getNameAsString());
    }
  }
  constexpr std::size_t kMostGuesses = 4;
  const bool hasGuess = !counts.empty() && counts.size() <= kMostGuesses;
  return {"extents", key, Addition::kUnknown,
          "the number of elements" +
              (hasGuess ? ", perhaps " + join({counts.begin(), counts.end()}, " or ") : "")};
}

}  // namespace inlay::frontend
