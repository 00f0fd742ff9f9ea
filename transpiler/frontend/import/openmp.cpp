// Statements under OpenMP's directives, as a team of one would run them. A loop that the team shares out is
// also handed to shared_loops.cpp.
#include "frontend/import/body.hpp"
#include "frontend/import/canonical_loop.hpp"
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

/// Those that a loop sets without declaring them, and of which OpenMP gives each thread its own.
bool isCounter(const Directive& directive, const clang::Stmt* code, const clang::ValueDecl* decl) {
  if (!directive.has("for")) return false;
  int depth = directive.collapsedLoops();
  for (const auto* loop = dyn_cast<clang::ForStmt>(code); loop != nullptr && depth-- > 0;
       loop = dyn_cast<clang::ForStmt>(loop->getBody()->IgnoreContainers())) {
    const auto* start = llvm::dyn_cast_or_null<clang::BinaryOperator>(loop->getInit());
    const auto* counter = start != nullptr ? dyn_cast<clang::DeclRefExpr>(start->getLHS()) : nullptr;
    if (counter != nullptr && counter->getDecl() == decl) return true;
  }
  return false;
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
    if (llvm::isa<clang::NullStmt>(part)) return true;
    const auto isIdle = [&](const clang::Decl* decl) {
      const auto* variable = dyn_cast<clang::VarDecl>(decl);
      if (variable == nullptr || !variable->hasInit()) return true;
      const auto hasEffects = [&](const clang::Expr* value) { return value->HasSideEffects(context_); };
      const auto* made = dyn_cast<clang::CXXConstructExpr>(variable->getInit()->IgnoreImplicit());
      const auto isGiven = [&](const clang::Expr* value) {
        return !value->isDefaultArgument() && hasEffects(value);
      };
      return made != nullptr && isScratchSpace(variable->getType())
                 ? llvm::none_of(made->arguments(), isGiven)
                 : !hasEffects(variable->getInit());
    };
    const auto* declaration = dyn_cast<clang::DeclStmt>(part);
    return anyBefore(part, sharesWork) ||
           (declaration != nullptr && llvm::all_of(declaration->decls(), isIdle));
  };
  const auto* braces = dyn_cast<clang::CompoundStmt>(source);
  if (braces != nullptr && llvm::all_of(braces->body(), runsOnce)) return std::nullopt;
  return "every thread of OpenMP's team runs this block, which the device would run once";
}

Stmt* BodyImporter::privateCopy(const clang::ValueDecl* decl, bool isCopied, const clang::Expr* use) {
  const clang::QualType declared = decl->getType().getNonReferenceType().getUnqualifiedType();
  const Type* type = importer_.type(declared);
  const bool isBitwise = isCopied ? isSimple(type) && classify(declared) != LibraryClass::Vector
                                  : declared.isTrivialType(context_);
  const char* maker = isCopied ? "private_copy" : "private_object";
  if (!isBitwise && importer_.unit->builtin(maker, declared) == nullptr) return nullptr;
  Variable* own = program_.add(Variable{
      .name = importer_.identifier(decl, "own"), .type = type, .location = locate(use), .inlineDepth = 1});
  Expr* original = isCopied ? privatized(decl, use) : nullptr;
  Stmt* declaration = program_.declare(own);
  if (!isBitwise) {
    declaration->expr =
        callBuiltin(maker, declared, isCopied ? std::vector{original} : std::vector<Expr*>(), use);
  } else if (isCopied && type->is(TypeKind::Array)) {
    own->type = importer_.wrapped(type);
    declaration->expr = program_.load(
        program_.cast(CastKind::Reinterpret, original, program_.qualified(own->type, true), false));
    declaration->expr->operand()->isPlace = true;
  } else if (isCopied) {
    declaration->expr = program_.load(original);
  }
  aliases_[decl] = own->type != type ? program_.member(program_.place(own), own->type->record->fields[0])
                                     : program_.place(own);
  return declaration;
}

std::optional<BodyImporter::Reduction> BodyImporter::reductionOf(const clang::ValueDecl* decl,
                                                                 const std::string& op) {
  using enum Operator;
  static const std::map<std::string, Reduction> kOperators = {
      {"+", {Add, 0}},    {"-", {Add, 0}},  {"*", {Multiply, 1}}, {"&", {BitAnd, -1}},    {"|", {BitOr, 0}},
      {"^", {BitXor, 0}}, {"&&", {And, 1}}, {"||", {Or, 0}},      {"max", {Greater, -1}}, {"min", {Less, 1}}};
  const auto known = kOperators.find(op);
  const clang::QualType type = decl->getType().getNonReferenceType();
  if (known == kOperators.end() || !type->isRealType() || type->isEnumeralType()) return std::nullopt;
  return known->second;
}

Expr* BodyImporter::identityOf(Reduction reduction, const Type* type) {
  if (!isComparison(reduction.join)) return program_.convert(program_.number(reduction.identity), type);
  const Int greatest = type->is(TypeKind::Bool)
                           ? 1
                           : (Int{1} << (std::min<std::size_t>(type->count, 64) - type->isSigned)) - 1;
  Expr* start = program_.literal(type, type->is(TypeKind::Floating) ? 0
                                       : reduction.identity > 0     ? greatest
                                       : type->isSigned             ? -greatest - 1
                                                                    : 0);
  start->floating =
      type->is(TypeKind::Floating) ? reduction.identity * std::numeric_limits<double>::infinity() : 0;
  return start;
}

Stmt* BodyImporter::join(Reduction reduction, Expr* total, Expr* part) {
  using enum Operator;
  const Type* type = total->type->unqualified;
  const bool isLogical = reduction.join == And || reduction.join == Or;
  const Type* computed = isLogical ? program_.boolType() : type;
  Expr* before = program_.convert(program_.load(clone(program_, total)), computed);
  Expr* own = program_.convert(program_.load(part), computed);
  if (isComparison(reduction.join))
    return program_.branch(program_.binary(reduction.join, own, before),
                           {program_.store(total, clone(program_, own))});
  Expr* joined = program_.node(isLogical ? ExprKind::Logical : ExprKind::Binary, computed, {before, own});
  joined->op = reduction.join;
  return program_.store(total, program_.convert(joined, type));
}

Expr* BodyImporter::privatized(const clang::ValueDecl* decl, const clang::Expr* use) {
  return llvm::isa<clang::FieldDecl>(decl) ? expr(use) : reference(decl, use);
}

/// Gives the code its own variables in the place of those that the directive lists.
void BodyImporter::followClauses(const Directive& directive, const clang::Stmt* source, Block& before,
                                 Block& after) {
  for (const auto& [decl, use] : findUses(source)) {
    const std::string name = decl->getNameAsString();
    const auto refuseCopy = [&](const char* advice) {
      before.push_back(refuse(use, "the device cannot make OpenMP's private copy of " + quote(name), advice));
    };
    if (const std::optional<std::string> op = directive.reductionOf(name)) {
      if (const std::optional<Reduction> reduction = reductionOf(decl, *op)) {
        Expr* total = privatized(decl, use);
        before.push_back(privateCopy(decl, false, use));
        before.back()->expr = identityOf(*reduction, total->type->unqualified);
        after.insert(after.begin(), join(*reduction, total, privatized(decl, use)));
      } else if (!isOnlyAddedTo(source, decl, *op)) {
        refuseCopy("reduce over a number with one of OpenMP's own operators, or only add to an array");
      }
    }
    const bool isCopied = directive.lists("firstprivate", name);
    const bool isOwn = isCopied || directive.lists("private", name) ||
                       (isCounter(directive, source, decl) && !directive.has("simd"));
    if (!isOwn || directive.lists("lastprivate", name)) continue;
    Stmt* own = privateCopy(decl, isCopied, use);
    own != nullptr ? before.push_back(own) : refuseCopy("declare a local in the loop's body");
  }
}

void BodyImporter::directed(const clang::Stmt* source, Block& out) {
  const llvm::ArrayRef<Directive> directives = directivesOf(source);
  const auto outerAliases = aliases_;
  directed_.push_back(source);
  const auto isFollowed = [&](const clang::Stmt* code) {
    return llvm::none_of(
        importer_.unit->directives().before(code->getBeginLoc()),
        [&](const Directive& directive) { return objectionTo(directive, code).has_value(); });
  };
  const bool isShared =
      llvm::any_of(directives, [](const Directive& directive) { return directive.has("for"); }) &&
      sharedLoops_ == SharedLoops::Wanted && llvm::all_of(directed_, isFollowed);
  const SharedLoops outerLoops = sharedLoops_;
  if (isShared) {
    offerSharedLoop(source);
    sharedLoops_ = SharedLoops::InSerialForm;
  }
  const std::size_t offer = offers_.size();

  Block block;
  Block joins;
  Sharing sharing = Sharing::Unstated;
  for (const Directive& directive : directives) {
    if (directive.has("atomic")) sharing = Sharing::Atomic;
    if (directive.has("critical")) sharing = Sharing::Critical;
    std::optional<std::string> objection = objectionTo(directive, source);
    Diagnostic problem{importer_.unit->locate(directive.location), objection.value_or("")};
    if (objection && directive.isInForce) {
      problem.notes = {{{}, "write '#pragma omp parallel for' on a loop, or use inlay::parallel_for"}};
      block.push_back(program_.evaluate(program_.error(program_.voidType(), false, std::move(problem))));
    } else if (objection && directive.has("parallel")) {
      problem.text += ", so one thread runs it, as on the host";
      importer_.linker.diagnostics.remark(problem);
    } else if (directive.isInForce || sharedLoops_ == SharedLoops::InParallelForm) {
      followClauses(directive, source, block, joins);
    }
  }
  const bool declares = !block.empty();
  statement(source, block);
  llvm::append_range(block, joins);
  if (declares || isShared || (sharing != Sharing::Unstated && block.size() != 1))
    block = {program_.scope(std::move(block))};
  if (sharing != Sharing::Unstated) {
    block[0]->sharing = sharing;
    block[0]->location = importer_.unit->locate(source->getBeginLoc());
  }
  if (isShared) offers_[offer - 1].site = block[0];
  llvm::append_range(out, block);
  sharedLoops_ = outerLoops;
  directed_.pop_back();
  restoreAliases(source, outerAliases);
}

void BodyImporter::restoreAliases(const clang::Stmt* code, const Aliases& outer) {
  for (const auto& [decl, use] : findUses(code)) aliases_.erase(decl);
  aliases_.insert(outer.begin(), outer.end());
}

}  // namespace inlay::frontend
