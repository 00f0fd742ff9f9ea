#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "frontend/limits.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

std::vector<std::string> commentLines(llvm::StringRef written) {
  std::string text = written.str();
  std::ranges::replace(text, '\r', '\n');
  std::vector<std::string> lines;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    line.consume_back("*/");
    line = line.starts_with("//") ? line.ltrim("/!") : line.ltrim("/").ltrim("*!");
    std::string safe = commentText(line.trim());
    // The formatter of the .cu would obey it.
    if (!safe.empty() && !safe.starts_with("clang-format o")) lines.push_back(std::move(safe));
  }
  return lines;
}

std::string unrollPragma(const clang::LoopHintAttr* hint, const clang::ASTContext& context) {
  if (hint->getOption() == clang::LoopHintAttr::UnrollCount) {
    return "#pragma unroll " + std::to_string(hint->getValue()->EvaluateKnownConstInt(context).getExtValue());
  }
  if (hint->getOption() != clang::LoopHintAttr::Unroll) return "";
  return hint->getState() == clang::LoopHintAttr::Disable ? "#pragma unroll 1" : "#pragma unroll";
}

/// Makes the `for` that ends this block parallel, and one that is all of its body.
void makeLoopParallel(Block& block) {
  if (!block.back()->is(StmtKind::Scope)) return;
  const Block& header = block.back()->body;
  Stmt* loop = header.back();
  loop->kind = StmtKind::ParallelFor;
  loop->variable = header.front()->variable;
  loop->variable->isIncidental = true;
  loop->expr = loop->expr->operand(1);
  loop->step = nullptr;
  block.back() = loop;
  makeLoopParallel(loop->body);
}

}  // namespace

void BodyImporter::importBody(const clang::FunctionDecl* definition) {
  checkNesting(*importer_.unit, *definition);
  definition_ = definition;
  const clang::FunctionDecl* pattern = definition->getTemplateInstantiationPattern();
  function_.location = importer_.locate(pattern != nullptr ? pattern : definition);
  zeroesFirst_ = importer_.linker.versions[&function_].zeroesFirst;
  self_ = function_.kind == FunctionKind::Method ? function_.parameters.front() : function_.self;
  const std::size_t first = function_.kind == FunctionKind::Method ? 1 : 0;
  for (const auto [position, parameter] : llvm::enumerate(definition->parameters())) {
    Variable* variable = locals_[parameter] = function_.parameters[first + position];
    variable->name = importer_.identifier(parameter, variable->name);
    variable->type = importer_.type(parameter->getType());
    if (Expr* refusal = checkLongDouble(parameter->getType(), importer_.locate(parameter))) {
      function_.body.push_back(program_.evaluate(refusal));
    }
  }
  const auto* method = dyn_cast<clang::CXXMethodDecl>(definition);
  if (method != nullptr && method->getParent()->isLambda()) {
    if (method->isLambdaStaticInvoker()) return callLambdaWithoutObject(method);
    method->getParent()->getCaptureFields(captures_, capturedThis_);
    if (self_ == nullptr && !function_.parameters.empty()) self_ = function_.parameters.front();
  } else if (function_.location.inUserCode()) {
    if (const clang::RawComment* comment = context_.getRawCommentForAnyRedecl(definition)) {
      function_.comment = commentLines(comment->getRawText(context_.getSourceManager()));
    }
  }
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(definition)) {
    function_.initializer = constructorInitializer(constructor);
  }
  append(function_.body, block(definition->getBody()));
  function_.body.insert(function_.body.begin(), prologue_.begin(), prologue_.end());
  checkSameForHost(definition);
  function_.strictness.mayAlias |= !importer_.unit->hasStrictAliasing();
  acceptOffers();
  if (isAnnotated(definition, "parallel_for")) makeLoopParallel(function_.body);
}

void BodyImporter::callLambdaWithoutObject(const clang::CXXMethodDecl* invoker) {
  const clang::FunctionDecl* callOperator = invoker->getParent()->getLambdaCallOperator();
  if (const clang::TemplateArgumentList* arguments = invoker->getTemplateSpecializationArgs()) {
    void* position = nullptr;
    callOperator =
        callOperator->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(), position);
  }
  // It captures nothing, so its body never looks at the object.
  function_.name = "lambda";
  importBody(importer_.unit->definition(callOperator));
}

Block BodyImporter::block(const clang::Stmt* source) {
  Block out;
  const auto* braces = llvm::dyn_cast_or_null<clang::CompoundStmt>(source);
  if (braces != nullptr && directivesOf(source).empty()) {
    compound(braces, out);
  } else {
    statement(source, out);
  }
  return out;
}

void BodyImporter::compound(const clang::CompoundStmt* source, Block& out) {
  skipWaysToFailure(source);
  clang::SourceLocation previous = source->getLBracLoc();
  bool isMoved = false;  // the previous statement declared a constant, which is printed elsewhere
  const auto commentsUpTo = [&](clang::SourceLocation next) {
    const auto first = static_cast<std::ptrdiff_t>(out.size());
    comments(previous, next, previous != source->getLBracLoc(), out);
    if (isMoved)
      out.erase(std::remove_if(out.begin() + first, out.end(), std::mem_fn(&Stmt::isTrailing)), out.end());
  };
  for (const clang::Stmt* child : source->body()) {
    commentsUpTo(child->getBeginLoc());
    const std::size_t earlier = out.size();
    statement(child, out);
    isMoved = isa<clang::DeclStmt>(child) && out.size() == earlier;
    previous = child->getEndLoc();
  }
  commentsUpTo(source->getRBracLoc());
}

void BodyImporter::comments(clang::SourceLocation after, clang::SourceLocation before, bool followsStatement,
                            Block& out) {
  const bool isUsers = function_.location.inUserCode();
  if ((!isUsers && !function_.isNative) || after.isInvalid() || before.isInvalid()) return;
  const clang::SourceManager& sources = context_.getSourceManager();
  const auto [file, begin] = sources.getDecomposedLoc(sources.getExpansionRange(after).getEnd());
  const auto [endFile, end] = sources.getDecomposedExpansionLoc(before);
  if (file != endFile || begin >= end) return;
  const llvm::StringRef text = sources.getBufferData(file);
  if (!text.slice(begin, end).contains('/')) return;
  clang::Lexer lexer(sources.getLocForStartOfFile(file), context_.getLangOpts(), text.begin(),
                     text.begin() + begin, text.end());
  lexer.SetCommentRetentionState(true);
  for (clang::Token token{};
       !lexer.LexFromRawLexer(token) && sources.getFileOffset(token.getLocation()) < end;) {
    if (token.isNot(clang::tok::comment)) continue;
    const unsigned offset = sources.getFileOffset(token.getLocation());
    const llvm::StringRef written = text.substr(offset, token.getLength());
    if (!isUsers && !written.starts_with("//!"))
      continue;  // which marks those of inlay's that are for the .cu
    const std::vector<std::string> lines = commentLines(written);
    for (const std::string& line : lines) {
      Stmt* comment = out.emplace_back(program_.comment(line));
      comment->isWritten = isUsers;
      comment->isTrailing = followsStatement && lines.size() == 1 &&
                            text.slice(begin, offset).find_first_of("\r\n") == llvm::StringRef::npos;
    }
  }
}

Stmt* BodyImporter::refuse(const clang::Stmt* source, std::string text, const std::string& advice) {
  Diagnostic problem{importer_.unit->locate(source->getBeginLoc()), std::move(text)};
  if (!advice.empty()) problem.notes.push_back({{}, advice});
  return program_.evaluate(program_.error(program_.voidType(), false, std::move(problem)));
}

Label* BodyImporter::label(const clang::LabelDecl* decl) {
  Label*& label = labels_[decl];
  if (label == nullptr) label = program_.add(Label{importer_.identifier(decl, "label"), true});
  return label;
}

void BodyImporter::statement(const clang::Stmt* source, Block& out) {
  if (source == nullptr || addFailure(source, out)) return;
  if (!directivesOf(source).empty()) return directed(source, out);
  const auto add = [&](Stmt* stmt) {
    out.emplace_back(stmt)->location = importer_.unit->locate(source->getBeginLoc());
  };
  if (const auto* value = dyn_cast<clang::Expr>(source)) {
    add(program_.evaluate(discarded(value)));
    return markDroppedLock(out);
  }
  switch (source->getStmtClass()) {
    case clang::Stmt::NullStmtClass: return;
    case clang::Stmt::CompoundStmtClass:
      add(program_.scope(block(source)));
      out.back()->isWritten = function_.location.inUserCode();
      return;
    case clang::Stmt::DeclStmtClass:
      for (const clang::Decl* decl : cast<clang::DeclStmt>(source)->decls()) {
        if (const auto* variable = dyn_cast<clang::VarDecl>(decl)) declaration(variable, out);
      }
      return;
    case clang::Stmt::IfStmtClass: return branch(cast<clang::IfStmt>(source), out);
    case clang::Stmt::WhileStmtClass: {
      const auto* loop = cast<clang::WhileStmt>(source);
      return add(this->loop(loop->getConditionVariableDeclStmt(), loop->getCond(), loop->getBody()));
    }
    case clang::Stmt::DoStmtClass: {
      if (isDebugCheck(source, context_)) return;
      Block body = block(cast<clang::DoStmt>(source)->getBody());
      return add(program_.statement(StmtKind::DoWhile, expr(cast<clang::DoStmt>(source)->getCond()),
                                    std::move(body)));
    }
    case clang::Stmt::ForStmtClass: return forLoop(cast<clang::ForStmt>(source), out);
    case clang::Stmt::CXXForRangeStmtClass: return rangeLoop(cast<clang::CXXForRangeStmt>(source), out);
    case clang::Stmt::SwitchStmtClass: {
      const auto* choice = cast<clang::SwitchStmt>(source);
      Block scope;
      statement(choice->getInit(), scope);
      statement(choice->getConditionVariableDeclStmt(), scope);
      Expr* condition = expr(choice->getCond());
      scope.push_back(program_.statement(StmtKind::Switch, condition, block(choice->getBody())));
      return add(scope.size() == 1 ? scope[0] : program_.scope(scope));
    }
    case clang::Stmt::CaseStmtClass:
    case clang::Stmt::DefaultStmtClass: {
      const auto* valued = dyn_cast<clang::CaseStmt>(source);
      if (valued != nullptr && valued->caseStmtIsGNURange())
        add(refuse(source, "a range of cases is not supported on the device"));
      Expr* value = valued != nullptr ? expr(valued->getLHS()->IgnoreImplicit()) : nullptr;
      if (value != nullptr) {
        const Type* type = importer_.type(valued->getLHS()->getType());
        value = value->is(ExprKind::Literal) ? program_.convert(value, type) : evaluated(valued->getLHS());
      }
      add(program_.statement(StmtKind::Case, value));
      return statement(cast<clang::SwitchCase>(source)->getSubStmt(), out);
    }
    case clang::Stmt::LabelStmtClass:
      add(program_.labelled(StmtKind::Label, label(cast<clang::LabelStmt>(source)->getDecl())));
      return statement(cast<clang::LabelStmt>(source)->getSubStmt(), out);
    case clang::Stmt::GotoStmtClass:
      return add(program_.labelled(StmtKind::Goto, label(cast<clang::GotoStmt>(source)->getLabel())));
    case clang::Stmt::BreakStmtClass: return add(program_.statement(StmtKind::Break));
    case clang::Stmt::ContinueStmtClass: return add(program_.statement(StmtKind::Continue));
    case clang::Stmt::ReturnStmtClass: return returnStatement(cast<clang::ReturnStmt>(source), out);
    case clang::Stmt::AttributedStmtClass:
      statement(cast<clang::AttributedStmt>(source)->getSubStmt(), out);
      for (const clang::Attr* attribute : cast<clang::AttributedStmt>(source)->getAttrs()) {
        const auto* hint = dyn_cast<clang::LoopHintAttr>(attribute);
        if (hint != nullptr)
          (out.back()->isLoop() ? out.back() : out.back()->body.back())->text = unrollPragma(hint, context_);
      }
      return;
    case clang::Stmt::CXXTryStmtClass:
      // A library's handlers only tidy up and rethrow, and on the device a throw ends the thread.
      if (function_.location.inUserCode()) {
        add(refuse(source, "'try' is not supported on the device: a throw there stops the thread",
                   "catch inlay::Error round the launch instead"));
      }
      return statement(cast<clang::CXXTryStmt>(source)->getTryBlock(), out);
    case clang::Stmt::CoroutineBodyStmtClass:
      return add(refuse(source, "a coroutine is not supported on the device"));
    case clang::Stmt::GCCAsmStmtClass: {
      const auto* assembly = cast<clang::GCCAsmStmt>(source);
      const std::string text = textOf(assembly);
      const bool isComment = (text.empty() || text.starts_with("#")) && text.find('\n') == std::string::npos;
      if (!isComment || assembly->getNumOutputs() + assembly->getNumInputs() > 0)
        add(refuse(source, "the host's assembly code cannot run on the device"));
      return;
    }
    default: return add(refuse(source, describeUnsupported(source) + " is not supported on the device"));
  }
}

void BodyImporter::declaration(const clang::VarDecl* decl, Block& out) {
  const Location location = importer_.locate(decl);
  if (importer_.isIgnored(decl->getType().getNonReferenceType()) && !decl->hasGlobalStorage()) {
    out.push_back(
        program_.evaluate(sideEffectsOf(decl->hasInit() ? decl->getInit()->IgnoreImplicit() : nullptr)));
    return markDroppedLock(out);
  }
  if (decl->hasGlobalStorage()) {
    // Its initialiser may be there only for its effects.
    const bool runsCode = decl->isStaticLocal() && decl->hasInit() && !decl->hasConstantInitialization() &&
                          decl->getInit()->HasSideEffects(context_) &&
                          !importer_.isIgnored(decl->getType()) && !importer_.isIgnored(decl);
    if (runsCode && importer_.global(decl) == nullptr) {
      if (Expr* use = reference(decl, decl->getInit()); use->is(ExprKind::Error))
        out.push_back(program_.evaluate(use));
    }
    return;
  }
  if (dropTextBuffer(decl) || declareVariableArray(decl, out)) return;
  // A pointer that stands for room for so many objects, which no constructor has run on.
  for (const Annotation& room : annotations(decl, "array")) {
    const Type* pointer = importer_.type(decl->getType());
    const Type* type = program_.intern({.kind = TypeKind::Array,
                                        .element = pointer->element,
                                        .count = static_cast<std::size_t>(room.numbers.at(0))});
    Variable* array = program_.incidental(importer_.identifier(decl, "room"), type, location);
    aliases_[decl] = program_.temporary(program_.cast(CastKind::Decay, program_.place(array), pointer));
    return out.push_back(program_.declare(array));
  }
  Variable* variable = locals_[decl] = program_.add(Variable{.name = importer_.identifier(decl, "parts"),
                                                             .type = importer_.type(decl->getType()),
                                                             .location = location,
                                                             .alignment = decl->getMaxAlignment() / 8});
  if (const auto* parts = dyn_cast<clang::DecompositionDecl>(decl);
      parts != nullptr && parts->bindings().size() <= 3) {
    std::vector<std::string> names;
    for (const clang::BindingDecl* binding : parts->bindings())
      names.push_back(importer_.identifier(binding, "part"));
    if (const std::string name = llvm::join(names, "_");
        !name.empty() && !name.starts_with('_') && name.find("__") == std::string::npos)
      variable->name = name;
  }
  variable->isIncidental =
      decl->isImplicit() || !location.inUserCode() || isa<clang::DecompositionDecl>(decl);
  Expr* value = checkLongDouble(decl->getType(), location);
  if (const Type* type = variable->type->withoutReference(); type->is(TypeKind::Opaque)) {
    value = program_.error(type, variable->type->isReference(),
                           {location, type->problem->text, type->problem->notes, type->problem->cause});
  }
  if (value != nullptr) refused_.insert(decl);
  if (value == nullptr && isSharedArray(decl->getType()->getAsCXXRecordDecl())) {
    variable->isIncidental = true;
    value = sharedArray(decl);
  }
  if (value == nullptr) value = fixedContainer(decl, out);
  if (const clang::Expr* source = decl->getInit(); value == nullptr && source != nullptr) {
    Block* outer = std::exchange(extended_, &out);
    leadingTemporary_ = leadingTemporary(source);
    const std::size_t before = out.size();
    value = expr(source);
    extended_ = outer;
    if (postponeIgnoredValue(decl, value)) {
      out.resize(before);
      out.push_back(program_.evaluate(sideEffectsOf(source)));
      return markDroppedLock(out);
    }
    // The calls in a constant's initialiser have run at compile time, where they may do what device code
    // cannot.
    const auto isCall = [](const Expr* part) {
      return part->function != nullptr || part->is(ExprKind::Error);
    };
    const auto isMarked = [&](const Expr* part) {
      const auto callee = importer_.linker.functionDecls.find(part->function);
      if (callee == importer_.linker.functionDecls.end()) return part->is(ExprKind::Intrinsic);
      const Configured marked = callee->second.importer->markings(callee->second.decl);
      return marked.intrinsic || marked.replacement;
    };
    if (!variable->type->isReference() && decl->isUsableInConstantExpressions(context_) &&
        anyExpr(value, isCall) && !anyExpr(value, isMarked) && decl->evaluateValue()) {
      if (Expr* folded = importer_.constant(*decl->evaluateValue(), decl->getType(), location))
        value = folded;
    }
    // `const T& name = T()` is simply a local.
    if (value->is(ExprKind::Variable) && !out.empty() && out.back()->variable == value->variable &&
        leadingTemporary_ != nullptr) {
      variable->type = program_.qualifiedLike(value->type, variable->type->withoutReference());
      value = out.back()->expr;
      out.pop_back();
    }
    if (variable->type->is(TypeKind::Selector)) value = asValue(value);
  }
  out.emplace_back(program_.declare(variable, value))->location = location;
  if (const auto* parts = dyn_cast<clang::DecompositionDecl>(decl)) {
    for (const clang::BindingDecl* binding : bindingsOf(parts)) {
      if (binding->getHoldingVar() != nullptr) declaration(binding->getHoldingVar(), out);
    }
  }
}

void BodyImporter::branch(const clang::IfStmt* source, Block& out) {
  Block scope;
  statement(source->getInit(), scope);
  statement(source->getConditionVariableDeclStmt(), scope);
  if (source->isConsteval()) {
    scope.push_back(
        program_.scope(block(source->isNegatedConsteval() ? source->getThen() : source->getElse())));
  } else if (const std::optional<const clang::Stmt*> taken = source->getNondiscardedCase(context_)) {
    scope.push_back(program_.scope(block(*taken)));
  } else {
    Expr* condition = expr(source->getCond());
    Block ifTrue = block(source->getThen());
    scope.push_back(
        withoutIdleTest(program_.branch(condition, std::move(ifTrue), block(source->getElse())), source));
    markDroppedLock(scope);
  }
  out.push_back(scope.size() == 1 ? scope[0] : program_.scope(scope));
}

Stmt* BodyImporter::loop(const clang::DeclStmt* conditionVariable, const clang::Expr* condition,
                         const clang::Stmt* body) {
  Stmt* loop = program_.statement(StmtKind::Loop);
  statement(conditionVariable, loop->body);
  if (condition != nullptr) loop->expr = expr(condition);
  if (conditionVariable == nullptr) {
    loop->body = block(body);
  } else {
    loop->body.push_back(program_.branch(program_.negation(std::exchange(loop->expr, nullptr)),
                                         {program_.statement(StmtKind::Break)}));
    loop->body.push_back(program_.scope(block(body)));
  }
  return loop;
}

void BodyImporter::forLoop(const clang::ForStmt* source, Block& out) {
  Block scope;
  statement(source->getInit(), scope);
  for (const Stmt* stmt : scope) {
    if (stmt->variable != nullptr) stmt->variable->inLoopHeader = true;
  }
  Stmt* loop = scope.emplace_back(
      this->loop(source->getConditionVariableDeclStmt(), source->getCond(), source->getBody()));
  loop->location = importer_.unit->locate(source->getBeginLoc());
  if (source->getInc() != nullptr) loop->step = discarded(source->getInc());
  if (source->getConditionVariable() != nullptr && loop->step != nullptr) {
    // The step sees the condition's variable, so it moves into the body.
    auto* next = program_.add(Label{"next"});
    for (Stmt* jump : ownJumps(loop->body, StmtKind::Continue))
      *jump = *program_.labelled(StmtKind::Goto, next);
    append(loop->body,
           {program_.labelled(StmtKind::Label, next), program_.evaluate(std::exchange(loop->step, nullptr))});
  }
  out.push_back(program_.scope(std::move(scope)));
}

void BodyImporter::rangeLoop(const clang::CXXForRangeStmt* source, Block& out) {
  const auto declaredBy = [](const clang::DeclStmt* stmt) {
    return cast<clang::VarDecl>(stmt->getSingleDecl());
  };
  const clang::VarDecl* rangeDecl = declaredBy(source->getRangeStmt());
  const clang::QualType rangeType = rangeDecl->getType().getNonReferenceType();
  Block scope;
  statement(source->getInit(), scope);
  auto [data, size] = variableArrayIn(source->getRangeInit());
  if (data == nullptr) {
    declaration(rangeDecl, scope);
    locals_[rangeDecl]->name = "range";
    data = program_.place(locals_[rangeDecl]);
  }
  Stmt* loop = program_.statement(StmtKind::Loop);
  loop->location = importer_.unit->locate(source->getBeginLoc());

  if (const Record* record = data->type->record; record != nullptr && record->is(RecordKind::Span)) {
    // A copy, since the loop keeps its ends even if the body assigns to the span.
    Variable* view = program_.incidental("view", importer_.spanOf(record->fields[0]->type->element));
    const auto part = [&](std::size_t position) {
      return program_.load(program_.member(program_.place(locals_[rangeDecl]), record->fields[position]));
    };
    scope.push_back(
        program_.declare(view, view->type->record == record
                                   ? program_.load(data)
                                   : program_.node(ExprKind::Aggregate, view->type, {part(0), part(1)})));
    record = view->type->record;
    data = program_.load(program_.member(program_.place(view), record->fields[0]));
    size = program_.load(program_.member(program_.place(view), record->fields[1]));
  } else if (classify(rangeType) == LibraryClass::Array && record != nullptr) {
    data = program_.member(data, record->fields[0]);
  }
  if (data->type->is(TypeKind::Array)) {
    size = program_.literal(data->type->count <= INT_MAX ? program_.intType() : program_.sizeType(),
                            data->type->count);
    data = program_.cast(CastKind::Decay, data, program_.pointerTo(data->type->element));
  }

  const clang::VarDecl* begin = declaredBy(source->getBeginStmt());
  if (size != nullptr) {
    Variable* position = program_.incidental("i", size->type);
    position->inLoopHeader = true;
    scope.push_back(
        program_.declare(position, program_.convert(program_.literal(program_.intType(), 0), size->type)));
    loop->expr = program_.binary(Operator::Less, program_.value(position), size);
    loop->step = program_.increment(program_.place(position));
    aliases_[begin] = program_.temporary(program_.binary(Operator::Add, data, program_.value(position)));
  } else {
    declaration(begin, scope);
    declaration(declaredBy(source->getEndStmt()), scope);
    locals_[begin]->name = "it";
    locals_[declaredBy(source->getEndStmt())]->name = "end";
    loop->expr = expr(source->getCond());
    loop->step = expr(source->getInc());
  }
  declaration(source->getLoopVariable(), loop->body);
  append(loop->body, block(source->getBody()));
  scope.push_back(loop);
  out.push_back(program_.scope(std::move(scope)));
}

void BodyImporter::returnStatement(const clang::ReturnStmt* source, Block& out) {
  Expr* value = source->getRetValue() != nullptr ? expr(source->getRetValue()) : nullptr;
  if (value != nullptr && value->type->is(TypeKind::Void))
    out.push_back(program_.evaluate(std::exchange(value, nullptr)));
  if (value != nullptr && value->is(ExprKind::Construct) && value->function->copiesObject) {
    value->isImplicit = source->getNRVOCandidate() != nullptr;
  }
  if (value != nullptr && !function_.result->isReference()) value = asValue(value);
  out.emplace_back(program_.statement(StmtKind::Return, value))->location =
      importer_.unit->locate(source->getBeginLoc());
}

}  // namespace inlay::frontend
