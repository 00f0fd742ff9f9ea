// Statements under OpenMP's directives. One thread runs them, as a team of one would.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "ir/clone.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using Names = std::set<std::string_view>;

/// Each part of what is under one of these runs once, however many threads meet it.
const Names kSharingWork = {"for", "loop", "sections", "single", "master", "masked"};

/// The other directives and clauses that a team of one can follow.
const Names kFollowed = {
    "parallel", "simd",     "section", "critical",     "ordered",     "atomic",    "barrier", "flush",
    "unroll",   "tile",     "private", "firstprivate", "lastprivate", "shared",    "default", "reduction",
    "schedule", "collapse", "nowait",  "num_threads",  "if",          "proc_bind", "order",   "bind",
    "aligned",  "safelen",  "simdlen", "nontemporal",  "hint",        "threads",   "full",    "partial",
    "sizes",    "read",     "write",   "update",       "capture",     "compare",   "seq_cst", "acq_rel",
    "acquire",  "release",  "relaxed"};

bool sharesWork(const Directive& directive) {
  return llvm::any_of(directive.words, [](const auto& word) { return kSharingWork.contains(word.name); });
}

std::vector<std::string> namesIn(const Directive& directive, llvm::StringRef clause) {
  std::vector<std::string> names;
  for (const Directive::Word& word : directive.words) {
    if (word.name == clause) llvm::append_range(names, identifiersIn(word.arguments));
  }
  return names;
}

/// The first use of each variable or member that is declared outside.
void findUses(const clang::Stmt* code, std::set<const clang::Decl*>& seen,
              std::vector<std::pair<const clang::ValueDecl*, const clang::Expr*>>& uses) {
  if (code == nullptr) return;
  if (const auto* declaration = dyn_cast<clang::DeclStmt>(code))
    seen.insert(declaration->decl_begin(), declaration->decl_end());
  const auto* variable = dyn_cast<clang::DeclRefExpr>(code);
  const auto* member = dyn_cast<clang::MemberExpr>(code);
  const clang::ValueDecl* named = variable != nullptr                               ? variable->getDecl()
                                  : member != nullptr && member->isImplicitAccess() ? member->getMemberDecl()
                                                                                    : nullptr;
  if (named != nullptr && seen.insert(named).second) uses.emplace_back(named, llvm::cast<clang::Expr>(code));
  const auto* lambda = dyn_cast<clang::LambdaExpr>(code);
  for (const clang::Stmt* child : code->children()) {
    if (lambda == nullptr || child != lambda->getBody()) findUses(child, seen, uses);
  }
}

/// Other than as what `+=`, `-=` or an increment changes.
bool isReadOtherwise(const clang::Stmt* code, const clang::ValueDecl* decl, bool isChanged = false) {
  if (code == nullptr) return false;
  const auto* variable = dyn_cast<clang::DeclRefExpr>(code);
  const auto* member = dyn_cast<clang::MemberExpr>(code);
  if ((variable != nullptr && variable->getDecl() == decl) ||
      (member != nullptr && member->getMemberDecl() == decl))
    return !isChanged;
  const auto* unary = dyn_cast<clang::UnaryOperator>(code);
  const auto* binary = dyn_cast<clang::BinaryOperator>(code);
  const bool changes = (binary != nullptr && llvm::is_contained({clang::BO_AddAssign, clang::BO_SubAssign},
                                                                binary->getOpcode())) ||
                       (unary != nullptr && unary->isIncrementDecrementOp());
  const bool passesOn =
      llvm::isa<clang::ArraySubscriptExpr, clang::ImplicitCastExpr, clang::ParenExpr, clang::MemberExpr>(
          code);
  return llvm::any_of(code->children(), [&](const clang::Stmt* part) {
    return isReadOtherwise(part, decl, part == *code->child_begin() && (changes || (isChanged && passesOn)));
  });
}

/// Those that a loop sets without declaring them, and of which OpenMP gives each thread its own.
std::vector<std::string> countersOf(const Directive& directive, const clang::Stmt* code) {
  if (!directive.has("for") || directive.has("simd")) return {};
  const auto collapse = std::ranges::find(directive.words, "collapse", &Directive::Word::name);
  int depth = 1;
  if (collapse != directive.words.end()) llvm::to_integer(llvm::StringRef(collapse->arguments).trim(), depth);
  std::vector<std::string> names;
  for (const auto* loop = dyn_cast<clang::ForStmt>(code); loop != nullptr && depth-- > 0;
       loop = dyn_cast<clang::ForStmt>(loop->getBody()->IgnoreContainers())) {
    const auto* start = llvm::dyn_cast_or_null<clang::BinaryOperator>(loop->getInit());
    if (const auto* counter = start != nullptr ? dyn_cast<clang::DeclRefExpr>(start->getLHS()) : nullptr)
      names.push_back(counter->getDecl()->getNameAsString());
  }
  return names;
}

}  // namespace

llvm::ArrayRef<Directive> BodyImporter::directivesOf(const clang::Stmt* source) const {
  if (!directed_.empty() && directed_.back()->getBeginLoc() == source->getBeginLoc()) return {};
  return importer_.unit->directives().before(source->getBeginLoc());
}

std::optional<std::string> BodyImporter::objectionTo(const Directive& directive,
                                                     const clang::Stmt* source) const {
  for (const Directive::Word& word : directive.words) {
    const bool hidesPrivates = word.name == "default" && llvm::StringRef(word.arguments).contains("private");
    if (hidesPrivates || (!kFollowed.contains(word.name) && !kSharingWork.contains(word.name)))
      return "OpenMP's " +
             quote(hidesPrivates ? "default(" + llvm::StringRef(word.arguments).trim().str() + ")"
                                 : word.name) +
             " is not supported on the device";
  }
  const auto anyBefore = [&](const clang::Stmt* code, const auto& test) {
    return llvm::any_of(importer_.unit->directives().before(code->getBeginLoc()), test);
  };
  const auto startsTeam = [&](const clang::Stmt* code) {
    return anyBefore(code, [](const Directive& outer) { return outer.has("parallel"); });
  };
  if (sharesWork(directive) && llvm::none_of(directed_, startsTeam))
    return "this OpenMP directive shares work among the threads of a team that the caller may have started";
  if (!directive.has("parallel") || anyBefore(source, sharesWork)) return std::nullopt;
  const auto runsOnce = [&](const clang::Stmt* part) {
    const auto isIdle = [&](const clang::Decl* decl) {
      const auto* variable = dyn_cast<clang::VarDecl>(decl);
      return variable == nullptr || !variable->hasInit() || !variable->getInit()->HasSideEffects(context_);
    };
    const auto* declaration = dyn_cast<clang::DeclStmt>(part);
    return anyBefore(part, sharesWork) ||
           (declaration != nullptr && llvm::all_of(declaration->decls(), isIdle));
  };
  const auto* braces = dyn_cast<clang::CompoundStmt>(source);
  if (braces != nullptr && llvm::all_of(braces->body(), runsOnce)) return std::nullopt;
  return "every thread of OpenMP's team runs this block, which the device would run once";
}

void BodyImporter::shadow(const clang::ValueDecl* decl, bool isCopied, const clang::Expr* use, Block& out) {
  const clang::QualType declared = decl->getType().getNonReferenceType();
  const Type* type = program_.unqualified(importer_.type(declared));
  const bool isMade =
      isCopied ? isSimple(type) && !type->is(TypeKind::Array) && classify(declared) == LibraryClass::None
               : declared.isTrivialType(context_);
  if (!isMade || !llvm::isa<clang::VarDecl>(decl)) {
    return out.push_back(
        refuse(use, "the device cannot make OpenMP's private copy of " + quote(decl->getNameAsString()),
               "declare a local in the loop's body"));
  }
  Variable* own = program_.add(Variable{
      .name = importer_.identifier(decl, "own"), .type = type, .location = locate(use), .inlineDepth = 1});
  out.push_back(program_.declare(own, isCopied ? program_.load(reference(decl, use)) : nullptr));
  aliases_[decl] = program_.place(own);
}

/// Gives the code a copy that starts from the identity of `op`, and returns what joins that with the
/// variable.
Stmt* BodyImporter::shadowForReduction(const clang::ValueDecl* decl, const std::string& op,
                                       const clang::Expr* use, Block& out) {
  using enum Operator;
  static const std::map<std::string, std::pair<Operator, int>> kOperators = {
      {"+", {Add, 0}},    {"-", {Add, 0}},  {"*", {Multiply, 1}}, {"&", {BitAnd, -1}},    {"|", {BitOr, 0}},
      {"^", {BitXor, 0}}, {"&&", {And, 1}}, {"||", {Or, 0}},      {"max", {Greater, -1}}, {"min", {Less, 1}}};
  const auto known = kOperators.find(op);
  if (known == kOperators.end() || !llvm::isa<clang::VarDecl>(decl) || !use->getType()->isRealType() ||
      use->getType()->isEnumeralType()) {
    if (op != "+" || isReadOtherwise(directed_.back(), decl))
      out.push_back(
          refuse(use, "the device cannot make OpenMP's private copy of " + quote(decl->getNameAsString()),
                 "reduce over a local number with one of OpenMP's own operators, or only add to an array"));
    return nullptr;
  }
  const auto [join, identity] = known->second;
  Expr* target = reference(decl, use);
  const Type* type = target->type->unqualified;
  const Type* computed = join == And || join == Or ? program_.boolType() : type;
  shadow(decl, true, use, out);
  Expr*& start = out.back()->expr = program_.convert(program_.number(identity), type);
  if (isComparison(join)) {
    const Int greatest = type->is(TypeKind::Bool)
                             ? 1
                             : (Int{1} << (std::min<std::size_t>(type->count, 64) - type->isSigned)) - 1;
    start = program_.literal(type, type->is(TypeKind::Floating) ? 0
                                   : identity > 0               ? greatest
                                   : type->isSigned             ? -greatest - 1
                                                                : 0);
    start->floating = type->is(TypeKind::Floating) ? identity * std::numeric_limits<double>::infinity() : 0;
  }
  Expr* before = program_.convert(program_.load(clone(program_, target)), computed);
  Expr* own = program_.convert(program_.load(reference(decl, use)), computed);
  if (isComparison(join))
    return program_.branch(program_.binary(join, own, before),
                           {program_.store(target, clone(program_, own))});
  Expr* joined = program_.node(join == And || join == Or ? ExprKind::Logical : ExprKind::Binary, computed,
                               {before, own});
  joined->op = join;
  return program_.store(target, program_.convert(joined, type));
}

void BodyImporter::directed(const clang::Stmt* source, Block& out) {
  const llvm::ArrayRef<Directive> directives = directivesOf(source);
  const auto outerAliases = aliases_;
  directed_.push_back(source);
  std::set<const clang::Decl*> seen;
  std::vector<std::pair<const clang::ValueDecl*, const clang::Expr*>> uses;
  findUses(source, seen, uses);
  Block block;
  Block joins;
  Sharing sharing = Sharing::Unstated;
  for (const Directive& directive : directives) {
    if (std::optional<std::string> objection = objectionTo(directive, source)) {
      Diagnostic problem{importer_.unit->locate(directive.location),
                         std::move(*objection),
                         {{{}, "write '#pragma omp parallel for' on a loop, or use inlay::parallel_for"}}};
      block.push_back(program_.evaluate(program_.error(program_.voidType(), false, std::move(problem))));
    }
    if (directive.has("atomic")) sharing = Sharing::Atomic;
    if (directive.has("critical")) sharing = Sharing::Critical;
    for (const auto& [decl, use] : uses) {
      const std::string name = decl->getNameAsString();
      const auto isIn = [&](const char* clause) {
        return llvm::is_contained(namesIn(directive, clause), name);
      };
      const bool isOwn =
          isIn("private") || isIn("firstprivate") || llvm::is_contained(countersOf(directive, source), name);
      for (const Directive::Word& word : directive.words) {
        const auto [op, names] = llvm::StringRef(word.arguments).split(':');
        const auto isNamed = [&](llvm::StringRef item) { return item.split('[').first.trim() == name; };
        if (word.name != "reduction" || llvm::none_of(llvm::split(names, ','), isNamed)) continue;
        if (Stmt* join = shadowForReduction(decl, op.trim().str(), use, block))
          joins.insert(joins.begin(), join);
      }
      if (isOwn && !isIn("lastprivate")) shadow(decl, isIn("firstprivate"), use, block);
    }
  }
  const bool declares = !block.empty();
  statement(source, block);
  llvm::append_range(block, joins);
  if (declares || (sharing != Sharing::Unstated && block.size() != 1))
    block = {program_.scope(std::move(block))};
  if (sharing != Sharing::Unstated) {
    block[0]->sharing = sharing;
    block[0]->location = importer_.unit->locate(source->getBeginLoc());
  }
  llvm::append_range(out, block);
  directed_.pop_back();
  for (const auto& [decl, use] : uses) aliases_.erase(decl);
  aliases_.insert(outerAliases.begin(), outerAliases.end());
}

}  // namespace inlay::frontend
