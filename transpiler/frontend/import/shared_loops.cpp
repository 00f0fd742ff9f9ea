// The parallel form of a loop that OpenMP shares out. It is that of a team with a thread for each iteration,
// so it is used only if no thread's own variable takes a value from one iteration to the next, or out of the
// loop.
#include "analysis/liveness.hpp"
#include "frontend/import/body.hpp"
#include "frontend/import/canonical_loop.hpp"
#include "frontend/import/outline.hpp"
#include "frontend/import/reduction_uses.hpp"
#include "frontend/library/library.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

bool isLiveAfter(const Block& body, Stmt* stmt, Variable* variable) {
  return !partsOf(liveAfter(body, {stmt})[stmt].parts, variable).empty();
}

/// The local that is assigned to, as a whole or in a member.
Variable* assignedBy(const Expr& change) {
  if (!change.is(ExprKind::Assign) && !change.is(ExprKind::Increment)) return nullptr;
  const Expr* place = change.operand();
  while (place->is(ExprKind::Member)) place = place->operand();
  return place->variable != nullptr && !place->variable->type->isReference() ? place->variable : nullptr;
}

/// Other than under a directive that makes that safe, or to set a flag.
bool assignsOuterLocal(const Block& code, const Block& body) {
  return std::ranges::any_of(code, [&](const Stmt* stmt) {
    const auto isShared = [&](const Expr* change) {
      const Variable* local = assignedBy(*change);
      return local != nullptr && !declares(body, local) &&
             (change->op != Operator::None || !constantValue(change->operand(1)));
    };
    return stmt->sharing == Sharing::Unstated &&
           (anyExpr(stmt->expr, isShared) || anyExpr(stmt->step, isShared) ||
            assignsOuterLocal(stmt->body, body) || assignsOuterLocal(stmt->orElse, body));
  });
}

}  // namespace

class BodyImporter::LoopSharer {
 public:
  LoopSharer(BodyImporter& body, const clang::Stmt* source)
      : b_(body), program_(body.program_), context_(body.context_), source_(source) {
    for (const clang::Stmt* code : llvm::reverse(body.directed_)) {
      llvm::append_range(directives_, body.importer_.unit->directives().before(code->getBeginLoc()));
      if (hasClause("parallel")) {
        team_ = code;
        break;
      }
    }
    offer_.location = body.importer_.unit->locate(directives_.front().location);
  }

  Offer run() && {
    const auto* range = dyn_cast<clang::CXXForRangeStmt>(source_);
    nest_ = findNest(source_, directives_.front().collapsedLoops());
    const auto isUncountable = std::bind_front(&LoopSharer::isUncountable, this);
    if ((nest_.empty() && range == nullptr) || llvm::any_of(nest_, isUncountable))
      return decline("inlay cannot count its iterations beforehand");
    if (hasClause("ordered")) return decline("it is 'ordered'");
    isVouched_ =
        !hasClause("if") && !hasClause("safelen") &&
        llvm::none_of(directives_, [](const Directive& one) { return one.argumentOf("num_threads") == "1"; });
    for (const CanonicalLoop& loop : nest_) addDimension(loop);
    for (const auto& [loop, counter] : counters_) {
      if (!loop->declaresCounter) originals_[loop->counter] = b_.reference(loop->counter, loop->start);
      b_.aliases_[loop->counter] = program_.place(counter);
    }
    uses_ = findUses(source_);
    findReductions();
    for (const auto& [decl, use] : uses_) privatize(decl, use);
    Stmt* start = body_.emplace_back(program_.scope({}));
    Variable* outerStack = std::exchange(b_.stack_, nullptr);
    Block iteration = range != nullptr ? rangeBody(range) : b_.block(nest_.back().source->getBody());
    // What an iteration has from alloca is its own.
    if (Variable* stack = std::exchange(b_.stack_, outerStack)) {
      const auto declaration = std::ranges::find(b_.prologue_, stack, &Stmt::variable);
      body_.insert(body_.begin(), *declaration);
      b_.prologue_.erase(declaration);
    }
    if (!offer_.obstacle.empty()) return std::move(offer_);
    const auto changesCounter = [&](const Expr* change) {
      return llvm::is_contained(llvm::make_second_range(counters_), assignedBy(*change));
    };
    const auto leaves = [&](const Stmt* jump) {
      return jump->is(StmtKind::Return) ||
             (jump->is(StmtKind::Goto) && !anyStmt(iteration, [&](const Stmt* label) {
                return label->is(StmtKind::Label) && label->label == jump->label;
              }));
    };
    if (anyExpr(iteration, changesCounter) || anyStmt(iteration, leaves) ||
        !ownJumps(iteration, StmtKind::Break).empty())
      return decline("inlay cannot count its iterations beforehand");
    append(body_, iteration);
    const bool isCritical =
        anyStmt(body_, [](const Stmt* stmt) { return stmt->sharing == Sharing::Critical; });
    shareOddReductions(iteration);
    isVouched_ &= !isCritical && !assignsOuterLocal(body_, body_);
    for (Reduced& one : reductions_) {
      if (!isVouched_) one.total = writable(one.total);
    }
    endIteration(ownJumps(iteration, StmtKind::Continue));
    for (Variable* own : mustBeSet_) {
      if (isLiveAfter(body_, start, own))
        return decline("what one iteration leaves in " + quote(own->name) + " may reach the next");
    }
    reductions_.empty() || !isVouched_ ? shareOut() : shareOutTotals();
    append(offer_.code, afterwards_);
    return std::move(offer_);
  }

 private:
  struct Dimension {
    Variable* count;
    std::function<Expr*(Expr*)> valueAt;  // of the counter, after so many iterations
  };
  struct Reduced {
    Reduction how;
    Expr* total;
    Variable* own;
    clang::QualType type;
  };

  Offer decline(std::string obstacle) {
    offer_.obstacle = std::move(obstacle);
    return std::move(offer_);
  }

  bool hasClause(llvm::StringRef name) const {
    return llvm::any_of(directives_, [&](const Directive& directive) { return directive.has(name); });
  }
  bool isListed(llvm::StringRef clause, const clang::ValueDecl* decl) const {
    return llvm::any_of(directives_,
                        [&](const Directive& one) { return one.lists(clause, decl->getNameAsString()); });
  }

  const Type* longType() { return b_.importer_.type(context_.LongTy); }
  clang::QualType clangType(const Type* integer) const {
    return context_.getIntTypeForBitwidth(integer->count, integer->isSigned ? 1 : 0);
  }
  Expr* number(Int value, const Type* type) { return program_.convert(program_.number(value), type); }

  Variable* keep(std::string name, Expr* value) {
    Variable* kept = program_.incidental(std::move(name), value->type->unqualified);
    offer_.code.push_back(program_.declare(kept, value));
    return kept;
  }

  /// Evaluates it before the loop, and gives what yields the result.
  std::function<Expr*()> once(const char* name, Expr* value) {
    if (!constantValue(value)) value = program_.value(keep(name, value));
    return [&program = program_, value] { return clone(program, value); };
  }

  /// Other than an iterator that is a pointer on the device.
  static bool countsWithObject(const CanonicalLoop& loop) {
    const clang::QualType type = loop.counter->getType();
    return type->isRecordType() && classify(type) != LibraryClass::Iterator;
  }

  bool isUncountable(const CanonicalLoop& loop) const {
    if (!countsWithObject(loop)) return false;
    const clang::QualType type = loop.counter->getType();
    return !loop.declaresCounter || hasClause("lastprivate") ||
           !type->getAsCXXRecordDecl()->hasTrivialDestructor() ||
           type->getAsCXXRecordDecl() != loop.bound->getType()->getAsCXXRecordDecl() ||
           b_.importer_.unit->builtin("steps_between", type) == nullptr ||
           mayWrite(loop.source->getBody(), loop.counter);
  }

  void addIteratorDimension(const CanonicalLoop& loop, const std::string& name) {
    const clang::QualType type = loop.counter->getType();
    Variable* first = keep("first", b_.asValue(b_.expr(loop.start)));
    Variable* bound = keep("bound", b_.asValue(b_.expr(loop.bound)));
    Expr* written = loop.step != nullptr ? program_.convert(b_.asValue(b_.expr(loop.step)), longType())
                                         : number(1, longType());
    const auto step =
        once("step", loop.isSubtracted ? program_.binary(Operator::Subtract, number(0, longType()), written)
                                       : written);
    Expr* count = call("steps_between", type,
                       {program_.place(first), program_.place(bound), step(),
                        number(loop.includesBound ? 1 : 0, longType())});
    dimensions_.push_back({keep(name + "_count", count), [=, this](Expr* done) {
                             return call("stepped", type,
                                         {program_.place(first), step(), program_.convert(done, longType())});
                           }});
  }

  void addDimension(const CanonicalLoop& loop) {
    using enum Operator;
    const Type* type = b_.importer_.type(loop.counter->getType().getUnqualifiedType());
    Variable* counter = program_.add(Variable{.name = b_.importer_.identifier(loop.counter, "i"),
                                              .type = type,
                                              .location = b_.importer_.locate(loop.counter),
                                              .isIncidental = true});
    counters_.emplace_back(&loop, counter);
    if (countsWithObject(loop)) return addIteratorDimension(loop, counter->name);
    const bool isPointer = type->is(TypeKind::Pointer);
    Expr* from = b_.asValue(b_.expr(loop.start));
    Expr* to = b_.asValue(b_.expr(loop.bound));
    const std::optional<Int> known = isPointer ? std::nullopt : constantValue(from);
    // So the count has the type that it has in a parallel_for.
    const bool staysInType = known >= 0 && loop.goesUp && !loop.isSubtracted &&
                             to->type->is(TypeKind::Integer) && to->type->count >= 32;
    const Type* index = staysInType ? b_.importer_.type(clangType(to->type)) : longType();
    if (staysInType && known == 0 && loop.step == nullptr && !loop.includesBound) {
      dimensions_.push_back(
          {keep(counter->name + "_count", program_.convert(to, index)),
           [&program = program_, type](Expr* done) { return program.convert(done, type); }});
      return;
    }
    const auto first = once("first", from);
    const auto bound = once("bound", to);
    Expr* written =
        loop.step != nullptr ? program_.convert(b_.asValue(b_.expr(loop.step)), index) : number(1, index);
    const auto stride =
        once("stride", loop.goesUp == loop.isSubtracted ? program_.binary(Subtract, number(0, index), written)
                                                        : written);
    const auto compared = [&](Expr* value) {
      return isPointer ? value : program_.convert(value, to->type->unqualified);
    };
    const auto side = [&](bool isUpper) { return isUpper == loop.goesUp ? bound() : compared(first()); };
    Expr* distance = isPointer ? program_.node(ExprKind::Binary, index, {side(true), side(false)})
                               : program_.binary(Subtract, program_.convert(side(true), index),
                                                 program_.convert(side(false), index));
    distance->op = Subtract;
    const bool startsAtZero = known == 0 && loop.goesUp;
    if (startsAtZero) distance = distance->operand();
    if (loop.step != nullptr) {
      if (!loop.includesBound) distance = program_.binary(Subtract, distance, number(1, index));
      distance = program_.binary(Divide, distance, stride());
    }
    if (loop.step != nullptr || loop.includesBound)
      distance = program_.binary(Add, distance, number(1, index));
    Expr* isEntered = program_.binary(loop.includesBound ? LessEqual : Less, side(false), side(true));
    const auto valueAt = [=, &program = program_, hasStep = loop.step != nullptr,
                          op = loop.goesUp ? Add : Subtract](Expr* done) {
      Expr* moved = program.convert(done, index);
      if (hasStep) moved = program.binary(Multiply, moved, stride());
      if (startsAtZero) return program.convert(moved, type);
      return program.convert(program.binary(op, isPointer ? first() : program.convert(first(), index), moved),
                             type);
    };
    dimensions_.push_back(
        {keep(counter->name + "_count", program_.conditional(isEntered, distance, number(0, index))),
         valueAt});
  }

  /// That of a range-for over an array or a container, which is imported as a loop that counts.
  Block rangeBody(const clang::CXXForRangeStmt* range) {
    Block imported;
    b_.rangeLoop(range, imported);
    Block& header = imported[0]->body;
    const Stmt* loop = header.back();
    Variable* position = header[header.size() - 2]->variable;
    if (!position->inLoopHeader) {
      offer_.obstacle = "inlay cannot count its iterations beforehand";
      return {};
    }
    position->inLoopHeader = false;
    append(offer_.code, {header.begin(), header.end() - 2});
    counters_.emplace_back(nullptr, position);
    dimensions_.push_back({keep("count", loop->expr->operand(1)), [](Expr* done) { return done; }});
    return loop->body;
  }

  void findReductions() {
    for (const auto& [decl, use] : uses_) {
      for (const Directive& directive : directives_) {
        const std::optional<std::string> op = directive.reductionOf(decl->getNameAsString());
        if (!op) continue;
        if (const std::optional<Reduction> how = reductionOf(decl, *op)) {
          Expr* total = b_.privatized(decl, use);
          reductions_.push_back({*how, total, b_.privateCopy(decl, false, use)->variable,
                                 decl->getType().getNonReferenceType().getUnqualifiedType()});
          body_.push_back(
              program_.declare(reductions_.back().own, b_.identityOf(*how, reductions_.back().own->type)));
        } else if (directive.isInForce && !isOnlyAddedTo(source_, decl, *op)) {
          offer_.obstacle = "the device cannot give each iteration its own " + quote(decl->getNameAsString());
        } else {
          isVouched_ = false;  // the checks make its updates atomic
        }
        reduced_.insert(decl);
        break;
      }
    }
  }

  /// Iterations cannot write a parameter of the kernel, so a local stands in for it.
  Expr* writable(Expr* total) {
    const Variable* original = total->variable;
    if (original == nullptr || original->storage != Storage::Parameter || original->type->isReference())
      return total;
    Variable* local = keep(original->name, program_.load(clone(program_, total)));
    afterwards_.push_back(program_.store(total, program_.value(local)));
    return program_.place(local);
  }

  /// Where partial results cannot simply be joined, all iterations use one variable, as in a team of one.
  void shareOddReductions(const Block& iteration) {
    const auto define = [&](Function& callee) {
      const auto [importer, decl] = b_.importer_.linker.functionDecls.at(&callee);
      importer->define(callee, decl);
    };
    std::erase_if(reductions_, [&](const Reduced& one) {
      const ReductionUse use = findReductionUse(iteration, one.own, one.how.join, define);
      if (use == ReductionUse::Updates) return false;
      isVouched_ &= use == ReductionUse::SetsFlag;
      Stmt* declaration = *std::ranges::find(body_, one.own, &Stmt::variable);
      std::erase(body_, declaration);
      if (directives_.front().isInForce) {
        afterwards_.push_back(b_.join(one.how, one.total, program_.place(one.own)));
      } else {
        one.own->type = program_.referenceTo(one.own->type);
        declaration->expr = writable(one.total);
      }
      offer_.code.push_back(declaration);
      return true;
    });
  }

  bool isDeclaredByTeam(const clang::ValueDecl* decl) const {
    const auto* braces = dyn_cast<clang::CompoundStmt>(team_);
    return braces != nullptr && llvm::any_of(braces->body(), [&](const clang::Stmt* part) {
             const auto* declaration = dyn_cast<clang::DeclStmt>(part);
             return declaration != nullptr && llvm::is_contained(declaration->decls(), decl);
           });
  }

  void leaveStale(const Expr* original) {
    if (original->variable != nullptr && !original->variable->type->isReference()) {
      offer_.stale.push_back(original->variable);
    } else {
      offer_.obstacle = "without -fopenmp the host changes the original of a private variable";
    }
  }

  void privatize(const clang::ValueDecl* decl, const clang::Expr* use) {
    if (reduced_.contains(decl) ||
        llvm::is_contained(llvm::map_range(nest_, std::mem_fn(&CanonicalLoop::counter)), decl))
      return;
    const bool isLast = isListed("lastprivate", decl);
    const bool isOfTeam = isDeclaredByTeam(decl) && !llvm::cast<clang::VarDecl>(decl)->isStaticLocal();
    const bool isCopied = isListed("firstprivate", decl) || isOfTeam;
    const bool isCounter = isInnerCounter(decl);
    if ((!isLast && !isCopied && !isCounter && !isListed("private", decl)) || !mayChange(decl)) return;
    Expr* original = b_.privatized(decl, use);
    const clang::QualType type = decl->getType().getNonReferenceType();
    const bool isScratch = isScratchSpace(type);
    const bool isInForce = directives_.front().isInForce;
    if (isOfTeam && isScratch) return redeclare(llvm::cast<clang::VarDecl>(decl));
    Stmt* own = b_.privateCopy(decl, isCopied ? isScratch : !isInForce && !type.isTrivialType(context_), use);
    if (own == nullptr || (isLast && (isCopied || !isSimple(own->variable->type) || type->isArrayType()))) {
      offer_.obstacle = "the device cannot give each iteration its own " + quote(decl->getNameAsString());
      return;
    }
    body_.push_back(own);
    // A small struct's constructor only sets it up, but a generator has a state that goes on.
    if (isLast || (!isScratch && (isCopied || !type.isTrivialType(context_))))
      mustBeSet_.push_back(own->variable);
    if (isLast) {
      lastValues_.push_back(program_.store(original, program_.value(own->variable)));
    } else if (isOfTeam || !isInForce || !isListedByLoop(decl)) {
      leaveStale(original);
    }
  }

  bool isListedByLoop(const clang::ValueDecl* decl) const {
    const std::string name = decl->getNameAsString();
    return directives_.front().lists("private", name) || directives_.front().lists("firstprivate", name);
  }

  /// Of a collapsed loop that stays in the body.
  bool isInnerCounter(const clang::ValueDecl* decl) const {
    const clang::Stmt* code = source_;
    for (int depth = directives_.front().collapsedLoops(); depth > 0; --depth) {
      const std::optional<CanonicalLoop> loop = asCanonicalLoop(code);
      if (!loop || loop->counter == decl) return loop.has_value();
      code = loop->source->getBody()->IgnoreContainers();
    }
    return false;
  }

  bool mayChange(const clang::ValueDecl* decl) const {
    return llvm::isa<clang::FieldDecl>(decl) ||
           (!decl->getType().isConstQualified() && mayWrite(source_, decl));
  }

  /// Makes the team's scratch space anew for each iteration. Nothing else may know of the team's.
  void redeclare(const clang::VarDecl* decl) {
    bool hasRun = false;
    for (const clang::Stmt* part : llvm::cast<clang::CompoundStmt>(team_)->body()) {
      if (part == source_) break;
      const bool isUsed = llvm::is_contained(llvm::make_first_range(findUses(part)), decl);
      hasRun |= !llvm::isa<clang::DeclStmt>(part) && decl->hasInit() && !findUses(decl->getInit()).empty();
      if (isUsed || hasRun) offer_.obstacle = quote(decl->getNameAsString()) + " is also used outside it";
    }
    Variable* teams = b_.locals_[decl];
    if (teams != nullptr) {
      offer_.stale.push_back(teams);
      offer_.replaced.push_back(teams);
    }
    b_.aliases_.erase(decl);
    b_.declaration(decl, body_);
  }

  void endIteration(const std::vector<Stmt*>& continues) {
    const bool hasMore = !lastValues_.empty() || (!reductions_.empty() && !isVouched_);
    auto* next = program_.add(Label{"next"});
    for (Stmt* jump : continues)
      *jump = hasMore ? *program_.labelled(StmtKind::Goto, next) : *program_.statement(StmtKind::Return);
    if (hasMore && !continues.empty()) {
      const auto start =
          std::ranges::find_if(body_, [](const Stmt* stmt) { return stmt->is(StmtKind::Scope); }) + 1;
      Stmt* own = program_.scope({start, body_.end()});
      body_.erase(start, body_.end());
      append(body_, {own, program_.labelled(StmtKind::Label, next)});
    }
    if (!isVouched_) {
      for (const Reduced& one : reductions_)
        body_.push_back(b_.join(one.how, one.total, program_.place(one.own)));
    }
    if (lastValues_.empty()) return;
    Expr* isLast = nullptr;
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
      Variable* count = dimensions_[i].count;
      Expr* last = dimensions_[i].valueAt(
          program_.binary(Operator::Subtract, program_.value(count), number(1, count->type)));
      Expr* test = program_.binary(Operator::Equal, program_.value(counters_[i].second), last);
      isLast = isLast != nullptr ? program_.binary(Operator::And, isLast, test) : test;
    }
    body_.push_back(program_.branch(isLast, lastValues_));
  }

  /// The number of iterations of the loops from `first` up to `end` together.
  Expr* countOf(std::size_t first, std::size_t end, const Type* type) {
    Expr* count = program_.convert(program_.value(dimensions_[first].count), type);
    if (first + 1 == end) return count;
    // A product of negative counts would be positive.
    Expr* isEntered = program_.binary(Operator::Greater, clone(program_, count), number(0, type));
    return program_.conditional(isEntered,
                                program_.binary(Operator::Multiply, count, countOf(first + 1, end, type)),
                                number(0, type));
  }

  /// Starts the body with the counters of those loops, from the number of their common iteration.
  void setCounters(std::size_t first, std::size_t end, Variable* iteration) {
    iteration->name = first + 1 == end ? counters_[first].second->name : "cell";
    for (std::size_t i = first; i < end; ++i) {
      Expr* done = program_.value(iteration);
      if (i + 1 < end) done = program_.binary(Operator::Divide, done, countOf(i + 1, end, done->type));
      if (i > first) done = program_.binary(Operator::Remainder, done, countOf(i, i + 1, done->type));
      const auto [loop, counter] = counters_[i];
      body_.insert(body_.begin(),
                   program_.declare(counter, program_.convert(dimensions_[i].valueAt(done), counter->type)));
      if (loop != nullptr) leaveCounter(*loop, i);
    }
  }

  /// One that is declared outside the loop.
  void leaveCounter(const CanonicalLoop& loop, std::size_t dimension) {
    if (loop.declaresCounter) return;
    const bool isKept =
        isListed("lastprivate", loop.counter) || (hasClause("simd") && dimensions_.size() == 1);
    if (directives_.front().isInForce && !isKept) return;
    Expr* original = originals_.at(loop.counter);
    if (dimensions_.size() > 1 && !isKept) return leaveStale(original);
    Variable* count = dimensions_[dimension].count;
    Expr* done = program_.conditional(
        program_.binary(Operator::Greater, program_.value(count), number(0, count->type)),
        program_.value(count), number(0, count->type));
    Stmt* last = program_.store(original, dimensions_[dimension].valueAt(done));
    // An inner loop starts only if those round it do.
    for (const auto& outer : llvm::ArrayRef(dimensions_).take_front(dimension))
      last = program_.branch(
          program_.binary(Operator::Greater, program_.value(outer.count), number(0, outer.count->type)),
          {last});
    afterwards_.push_back(last);
  }

  Expr* close(Outline& outline) {
    // As a critical section does, this has the checks prove that the iterations stay apart, or keep their
    // order.
    if (!isVouched_) body_.emplace_back(program_.scope({}))->sharing = Sharing::Critical;
    outline.function().strictness = b_.function_.strictness;
    outline.function().strictness.mayAlias |= !b_.importer_.unit->hasStrictAliasing();
    return outline.close(body_);
  }

  Expr* call(const char* name, llvm::ArrayRef<clang::QualType> types, std::vector<Expr*> arguments) {
    return program_.call(b_.importer_.function(b_.importer_.unit->builtin(name, types)), std::move(arguments),
                         offer_.location);
  }

  void shareOut() {
    const std::size_t depth = dimensions_.size();
    const bool areInts = llvm::all_of(
        dimensions_, [&](const Dimension& one) { return one.count->type == program_.intType(); });
    const clang::QualType index =
        depth == 1 || (depth == 2 && areInts) ? clangType(dimensions_[0].count->type) : context_.LongLongTy;
    const std::vector<clang::QualType> counts(std::min<std::size_t>(depth, 2), index);
    Outline outline(b_.importer_, counts, offer_.location);
    const Type* type = b_.importer_.type(index);
    std::vector<Expr*> arguments = {nullptr};
    if (depth > 1) {
      setCounters(0, depth - 1, outline.parameter(0));
      arguments.push_back(countOf(0, depth - 1, type));
    }
    setCounters(depth - 1, depth, outline.parameter(counts.size() - 1));
    arguments.push_back(countOf(depth - 1, depth, type));
    arguments[0] = close(outline);
    std::vector<clang::QualType> types = {outline.type()};
    llvm::append_range(types, counts);
    offer_.code.push_back(
        program_.evaluate(call(isVouched_ ? "share_out" : "share_out_if_apart", types, arguments)));
  }

  /// The totals are a list of pairs, which ends in the last number.
  Expr* totalIn(Variable* totals, std::size_t position) {
    Expr* place = program_.place(totals);
    for (std::size_t i = 0; i < position; ++i) place = program_.member(place, place->type->record->fields[1]);
    return position + 1 < reductions_.size() ? program_.member(place, place->type->record->fields[0]) : place;
  }

  void shareOutTotals() {
    clang::QualType totals = reductions_.back().type;
    Expr* initial = program_.load(clone(program_, reductions_.back().total));
    for (const Reduced& one : llvm::drop_begin(llvm::reverse(reductions_))) {
      totals = b_.importer_.unit->builtin("totals", {one.type, totals})->getReturnType()->getPointeeType();
      b_.importer_.unit->complete(totals);
      const Type* type = b_.importer_.type(totals);
      type->record->fields[0]->name = one.own->name;
      if (initial->is(ExprKind::Load)) type->record->fields[1]->name = reductions_.back().own->name;
      initial =
          program_.node(ExprKind::Aggregate, type, {program_.load(clone(program_, one.total)), initial});
    }
    const clang::QualType index =
        dimensions_.size() == 1 ? clangType(dimensions_[0].count->type) : context_.LongTy;
    const clang::QualType reference = context_.getLValueReferenceType(totals);
    Outline body(b_.importer_, {index, reference}, offer_.location);
    Outline join(b_.importer_, {reference, reference}, offer_.location);
    body.parameter(1)->name = "own";
    Variable* result = program_.incidental("totals", initial->type);
    Block joins;
    for (std::size_t i = 0; i < reductions_.size(); ++i) {
      const Reduced& one = reductions_[i];
      Stmt* declaration = *std::ranges::find(body_, one.own, &Stmt::variable);
      one.own->type = program_.referenceTo(one.own->type);
      one.own->isIncidental = true;
      body_.insert(std::ranges::find(body_, declaration) + 1,
                   program_.store(program_.place(one.own),
                                  std::exchange(declaration->expr, totalIn(body.parameter(1), i))));
      joins.push_back(b_.join(one.how, totalIn(join.parameter(0), i), totalIn(join.parameter(1), i)));
      afterwards_.push_back(program_.store(one.total, program_.load(totalIn(result, i))));
    }
    setCounters(0, dimensions_.size(), body.parameter(0));
    join.function().isNative = true;
    Expr* count = countOf(0, dimensions_.size(), b_.importer_.type(index));
    offer_.code.push_back(
        program_.declare(result, call("share_out_totals", {body.type(), join.type(), index, totals},
                                      {close(body), join.close(joins), count, initial})));
  }

  BodyImporter& b_;
  Program& program_;
  clang::ASTContext& context_;
  const clang::Stmt* source_;
  const clang::Stmt* team_ = nullptr;
  std::vector<Directive> directives_;  // the loop's, and then the team's
  std::vector<CanonicalLoop> nest_;
  std::vector<std::pair<const clang::ValueDecl*, const clang::Expr*>> uses_;
  std::vector<Dimension> dimensions_;
  std::vector<std::pair<const CanonicalLoop*, Variable*>> counters_;
  std::map<const clang::ValueDecl*, Expr*> originals_;  // of the counters that are declared outside
  std::vector<Reduced> reductions_;
  std::set<const clang::ValueDecl*> reduced_;
  std::vector<Variable*> mustBeSet_;  // by each iteration, before it reads them
  Block body_;
  Block lastValues_;
  Block afterwards_;
  Offer offer_;
  bool isVouched_ = true;
};

void BodyImporter::offerSharedLoop(const clang::Stmt* source) {
  const Aliases aliases = aliases_;
  auto locals = locals_;
  sharedLoops_ = SharedLoops::InParallelForm;
  importer_.linker.hasVouchedLoop = true;
  offers_.push_back(LoopSharer(*this, source).run());
  aliases_ = aliases;
  locals.merge(locals_);
  locals_ = std::move(locals);
}

// One loop's serial form may be what needs the variable that another leaves stale.
void BodyImporter::acceptOffers() {
  for (Offer& offer : offers_) {
    if (offer.obstacle.empty()) std::swap(offer.site->body, offer.code);
  }
  const auto withdraw = [&](Offer& offer) {
    const auto stale = llvm::find_if(
        offer.stale, [&](Variable* one) { return isLiveAfter(function_.body, offer.site, one); });
    if (!offer.obstacle.empty() || stale == offer.stale.end()) return false;
    offer.obstacle = "what it leaves in " + quote((*stale)->name) + " may be used afterwards";
    std::swap(offer.site->body, offer.code);
    return true;
  };
  while (llvm::any_of(offers_, withdraw)) {
  }
  for (const Offer& offer : offers_) {
    if (!offer.obstacle.empty()) {
      importer_.linker.diagnostics.remark(
          {offer.location, "one thread runs this loop, since " + offer.obstacle});
      if (offer.site->sharing == Sharing::Unstated) offer.site->sharing = Sharing::Declined;
      continue;
    }
    // Scratch space that each iteration now makes for itself.
    forEachStmt(function_.body, [&](Stmt* stmt) {
      if (llvm::is_contained(offer.replaced, stmt->variable) && !mentions(function_.body, stmt->variable))
        *stmt = *program_.scope({});
    });
  }
}

}  // namespace inlay::frontend
