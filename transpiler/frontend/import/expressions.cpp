#include "frontend/import/body.hpp"
#include "frontend/import/host_only.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/ownership.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

template <class Node>
const Node* as(const clang::Expr* source) {
  return llvm::cast<Node>(source);
}

/// What only wraps another expression, or stands for it.
const clang::Expr* unwrap(const clang::Expr* source) {
  switch (source->getStmtClass()) {
    case clang::Stmt::ParenExprClass: return as<clang::ParenExpr>(source)->getSubExpr();
    case clang::Stmt::ExprWithCleanupsClass: return as<clang::FullExpr>(source)->getSubExpr();
    case clang::Stmt::CXXBindTemporaryExprClass: return as<clang::CXXBindTemporaryExpr>(source)->getSubExpr();
    case clang::Stmt::CXXDefaultArgExprClass: return as<clang::CXXDefaultArgExpr>(source)->getExpr();
    case clang::Stmt::CXXDefaultInitExprClass: return as<clang::CXXDefaultInitExpr>(source)->getExpr();
    case clang::Stmt::PredefinedExprClass: return as<clang::PredefinedExpr>(source)->getFunctionName();
    case clang::Stmt::ChooseExprClass: return as<clang::ChooseExpr>(source)->getChosenSubExpr();
    case clang::Stmt::PackIndexingExprClass: return as<clang::PackIndexingExpr>(source)->getSelectedExpr();
    default: return nullptr;
  }
}

const clang::VarDecl* firstStream(const clang::Stmt* source) {
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(source)) {
    const auto* variable = dyn_cast<clang::VarDecl>(reference->getDecl());
    if (variable != nullptr && variable->isFileVarDecl() && variable->isInStdNamespace() &&
        classify(variable->getType()) == LibraryClass::Stream)
      return variable;
  }
  for (const clang::Stmt* child : source->children()) {
    if (const clang::VarDecl* found = child != nullptr ? firstStream(child) : nullptr) return found;
  }
  return nullptr;
}

bool mayAlias(clang::QualType type) {
  for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
       alias = alias->desugar()->getAs<clang::TypedefType>()) {
    if (alias->getDecl()->hasAttr<clang::MayAliasAttr>()) return true;
  }
  const clang::TagDecl* tag = type->getAsTagDecl();
  return tag != nullptr && tag->hasAttr<clang::MayAliasAttr>();
}

}  // namespace

Expr* BodyImporter::expr(const clang::Expr* source) {
  // Default arguments and `a ?: b` repeat what is written once.
  if (++expressions_ > limits::kFunctionNodes && definition_ != nullptr) {
    throw LimitError(function_.location, quote(function_.displayName) + " has", limits::kFunctionNodes,
                     "operations", "split it into several functions");
  }
  if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(source))
    return comparison(rewritten);
  if (const clang::Expr* inner = unwrap(source)) return expr(inner);
  const auto* named = dyn_cast<clang::DeclRefExpr>(source->IgnoreImpCasts());
  if (named != nullptr && refused_.contains(named->getDecl())) return error(source, "");
  if (const std::optional<Ending> ending = importer_.endings.ofNode(source)) return failure(*ending, source);
  if (Expr* use = useOfVariableArray(source)) return use;
  if (importer_.isIgnored(source->getType()))
    return neededThoughIgnored(source, quote(importer_.spell(source->getType().getUnqualifiedType())));
  const Type* type = importer_.type(source->getType());
  function_.strictness.mayAlias |= mayAlias(source->getType());
  if (named != nullptr) checkSameForHost(named->getDecl());
  if (const auto* alias = source->getType()->getAs<clang::TypedefType>()) checkSameForHost(alias->getDecl());
  if (const auto* access = dyn_cast<clang::MemberExpr>(source)) checkSameForHost(access->getMemberDecl());
  if (type->is(TypeKind::Opaque)) return error(source, lackOf(source, *type));
  if (Expr* refusal = checkLongDouble(source->getType(), locate(source))) {
    refusal->isPlace = source->isGLValue();
    return refusal;
  }
  Expr* result = narrowedConstant(source);
  if (result == nullptr) result = halfOperation(source);
  if (result == nullptr) result = importExpr(source, source->isGLValue() ? type : program_.unqualified(type));
  if (result->location.file == nullptr || !isa<clang::ImplicitCastExpr>(source))
    result->location = locate(source);
  return result;
}

Diagnostic BodyImporter::lackOf(const clang::Expr* object, const Type& opaque) {
  // A stream's base does not tell which kind it is.
  clang::QualType written = object->IgnoreParenImpCasts()->getType();
  if (written->isPointerType()) written = written->getPointeeType();
  if (classify(written) != LibraryClass::Stream) return *opaque.problem;
  const auto isRefused = [&](const clang::Stmt* part) {
    const auto* named = dyn_cast<clang::DeclRefExpr>(part);
    return named != nullptr && refused_.contains(named->getDecl());
  };
  if (anyPart(object, isRefused)) return {};
  if (importer_.isIgnored(written))
    return *neededThoughIgnored(object, quote(importer_.spell(written.getUnqualifiedType())))->problem;
  const clang::VarDecl* stream = firstStream(object);
  if (stream == nullptr) return *importer_.type(written.getUnqualifiedType())->problem;
  const std::string name = importer_.displayName(stream);
  return isOutputStream(stream->getType()->getAsCXXRecordDecl()) ? lackOfOutput(quote(name), name)
                                                                 : lackOfStream(name, false);
}

Expr* BodyImporter::importExpr(const clang::Expr* source, const Type* type) {
  if (const auto* node = dyn_cast<clang::CastExpr>(source)) return conversion(node, type);
  if (const auto* node = dyn_cast<clang::CallExpr>(source)) return call(node);
  if (const auto* node = dyn_cast<clang::BinaryOperator>(source)) return binary(node, type);
  if (const auto* node = dyn_cast<clang::CXXConstructExpr>(source)) return construct(node, node->getType());
  if (const auto* node = dyn_cast<clang::AbstractConditionalOperator>(source)) return conditional(node, type);
  switch (source->getStmtClass()) {
    case clang::Stmt::IntegerLiteralClass:
    case clang::Stmt::FloatingLiteralClass:
    case clang::Stmt::CharacterLiteralClass:
    case clang::Stmt::StringLiteralClass: return literal(source, type);
    case clang::Stmt::DeclRefExprClass: return reference(as<clang::DeclRefExpr>(source)->getDecl(), source);
    case clang::Stmt::MemberExprClass: return member(as<clang::MemberExpr>(source));
    case clang::Stmt::UnaryOperatorClass: return unary(as<clang::UnaryOperator>(source), type);
    case clang::Stmt::CXXThisExprClass: return program_.addressOf(self());
    case clang::Stmt::ArraySubscriptExprClass: {
      const auto* subscript = as<clang::ArraySubscriptExpr>(source);
      if (subscript->getBase() != subscript->getLHS() && subscript->getLHS()->HasSideEffects(context_)) {
        return error(source, "write the array first and the index in the brackets");
      }
      Expr* base = expr(subscript->getBase());
      return program_.index(base, expr(subscript->getIdx()));
    }
    case clang::Stmt::ConstantExprClass: {
      const auto* constant = as<clang::ConstantExpr>(source);
      Expr* value = constant->hasAPValueResult() && source->isPRValue()
                        ? importer_.constant(constant->getAPValueResult(), source->getType(), locate(source))
                        : nullptr;
      return value != nullptr ? value : expr(constant->getSubExpr());
    }
    case clang::Stmt::SubstNonTypeTemplateParmExprClass:
      return source->isPRValue() ? evaluated(source)
                                 : expr(as<clang::SubstNonTypeTemplateParmExpr>(source)->getReplacement());
    case clang::Stmt::OpaqueValueExprClass: {
      const auto alias = aliases_.find(source);
      return alias != aliases_.end() ? clone(program_, alias->second)
                                     : expr(as<clang::OpaqueValueExpr>(source)->getSourceExpr());
    }
    case clang::Stmt::MaterializeTemporaryExprClass:
      return temporary(as<clang::MaterializeTemporaryExpr>(source));
    case clang::Stmt::InitListExprClass: {
      const auto* braces = as<clang::InitListExpr>(source);
      if (braces->isTransparent() || braces->isStringLiteralInit()) return expr(braces->getInit(0));
      return list(source, braces->inits(), braces->getArrayFiller(), braces->getInitializedFieldInUnion());
    }
    case clang::Stmt::CXXParenListInitExprClass: {
      const auto* parentheses = as<clang::CXXParenListInitExpr>(source);
      return list(source, parentheses->getInitExprs(), parentheses->getArrayFiller(),
                  parentheses->getInitializedFieldInUnion());
    }
    case clang::Stmt::CXXStdInitializerListExprClass: {
      Expr* items = expr(as<clang::CXXStdInitializerListExpr>(source)->getSubExpr());
      if (items->is(ExprKind::Error)) return items;
      return program_.node(ExprKind::Aggregate, type,
                           {program_.cast(CastKind::Decay, items, program_.pointerTo(items->type->element)),
                            program_.literal(program_.sizeType(), items->type->count)});
    }
    case clang::Stmt::ImplicitValueInitExprClass:
    case clang::Stmt::CXXScalarValueInitExprClass: return blank(type, true);
    case clang::Stmt::CXXNullPtrLiteralExprClass:
    case clang::Stmt::GNUNullExprClass: return program_.literal(type, 0);
    case clang::Stmt::CXXInheritedCtorInitExprClass:
      return inheritedConstruct(as<clang::CXXInheritedCtorInitExpr>(source));
    case clang::Stmt::LambdaExprClass: return closure(as<clang::LambdaExpr>(source), type);
    case clang::Stmt::ArrayInitLoopExprClass: return arrayCopy(as<clang::ArrayInitLoopExpr>(source), type);
    case clang::Stmt::ArrayInitIndexExprClass:
      return program_.literal(program_.intType(), arrayIndices_.back());
    case clang::Stmt::CXXNewExprClass: return newObject(as<clang::CXXNewExpr>(source));
    case clang::Stmt::CXXDeleteExprClass: return deleteObject(as<clang::CXXDeleteExpr>(source));
    case clang::Stmt::AtomicExprClass: return atomic(cast<clang::AtomicExpr>(source));
    case clang::Stmt::CompoundLiteralExprClass:
      return expr(as<clang::CompoundLiteralExpr>(source)->getInitializer());
    case clang::Stmt::CXXTypeidExprClass:
      return error(source, "'typeid' is not supported on the device",
                   "use a virtual function, or dynamic_cast");
    case clang::Stmt::StmtExprClass:
      return error(source, "a statement expression is not supported on the device", "use a lambda");
    default: return evaluated(source);  // sizeof, traits, true, requires and their like
  }
}

Expr* BodyImporter::evaluated(const clang::Expr* source) {
  clang::Expr::EvalResult result;
  if (source->isPRValue() && source->EvaluateAsRValue(result, context_) && !result.HasSideEffects) {
    if (Expr* value = importer_.constant(result.Val, source->getType(), locate(source))) return value;
  }
  return error(source, describeUnsupported(source) + " is not supported on the device");
}

Expr* BodyImporter::literal(const clang::Expr* source, const Type* type) {
  if (const auto* text = dyn_cast<clang::StringLiteral>(source)) {
    if (!text->isOrdinary() && type->element->name != "char") {
      Expr* units = program_.node(ExprKind::Aggregate, program_.unqualified(type), {});
      for (unsigned i = 0; i < text->getLength(); ++i)
        units->operands.push_back(program_.literal(type->element, text->getCodeUnit(i)));
      if (!source->isGLValue()) return units;
      return program_.place(
          program_.add(Variable{.name = "text", .type = type, .storage = Storage::Constant, .value = units}));
    }
    Expr* string = program_.node(ExprKind::String, type, {});
    string->text = text->getBytes();
    string->isPlace = source->isGLValue();
    return string;
  }
  Expr* value = evaluated(source);
  const clang::SourceManager& sources = context_.getSourceManager();
  llvm::SmallString<32> buffer;
  bool isInvalid = source->getBeginLoc().isInvalid();
  const llvm::StringRef written =
      isInvalid ? ""
                : clang::Lexer::getSpelling(sources.getSpellingLoc(source->getBeginLoc()), buffer, sources,
                                            context_.getLangOpts(), &isInvalid);
  // Clang also makes literals that no token spells, and CUDA lacks the newest suffixes.
  const bool isNumber =
      !written.empty() && (llvm::isDigit(written[0]) || written[0] == '.') &&
      written.find_first_not_of("0123456789abcdefABCDEFxXpPuUlL.+-'") == llvm::StringRef::npos &&
      !source->getType()->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
  const bool isCharacter = written.starts_with("'") && type->name == "char" && llvm::isASCII(written);
  const bool isSynthesized =
      definition_ != nullptr && definition_->isDefaulted() && !isa<clang::CXXConstructorDecl>(definition_);
  if (!isInvalid && !isSynthesized && value->is(ExprKind::Literal) &&
      (isa<clang::CharacterLiteral>(source) ? isCharacter : isNumber))
    value->text = written;
  return value;
}

Expr* BodyImporter::self() {
  Expr* object = program_.place(self_);
  if (capturedThis_ == nullptr || self_ != function_.parameters.front()) return object;
  Expr* captured = program_.member(object, importer_.field(capturedThis_));
  return captured->type->is(TypeKind::Pointer) ? program_.deref(program_.load(captured)) : captured;
}

Expr* BodyImporter::reference(const clang::ValueDecl* decl, const clang::Expr* source) {
  if (const auto alias = aliases_.find(decl); alias != aliases_.end()) return clone(program_, alias->second);
  if (const auto local = locals_.find(decl); local != locals_.end()) return program_.place(local->second);
  if (const auto lack = withoutValue_.find(decl); lack != withoutValue_.end()) {
    Diagnostic problem = lack->second;
    problem.notes.insert(problem.notes.begin(), {locate(source), "it is needed here"});
    return program_.error(importer_.type(source->getType()), true, std::move(problem));
  }
  if (const clang::FieldDecl* captured = captures_.lookup(decl))
    return memberOf(program_.place(self_), captured, source);
  if (const auto* binding = dyn_cast<clang::BindingDecl>(decl)) return expr(binding->getBinding());
  if (const auto* function = dyn_cast<clang::FunctionDecl>(decl)) {
    if (importer_.isIgnored(function))
      return neededThoughIgnored(source, quote(importer_.displayName(function)));
    return program_.literal(
        program_.intern({.kind = TypeKind::Selector, .function = importer_.function(function)}), 1);
  }
  if (isa<clang::EnumConstantDecl>(decl)) return evaluated(source);
  const auto* variable = dyn_cast<clang::VarDecl>(decl);
  if (variable != nullptr && variable->hasGlobalStorage()) return globalReference(variable, source);

  // A constant of the enclosing function, which a lambda need not capture, or a class-type template argument.
  const auto* object = dyn_cast<clang::TemplateParamObjectDecl>(decl);
  const clang::APValue* known = object                            ? &object->getValue()
                                : variable && variable->hasInit() ? variable->evaluateValue()
                                                                  : nullptr;
  if (Expr* value =
          known != nullptr ? importer_.constant(*known, decl->getType(), locate(source)) : nullptr) {
    if (decl->getType()->isReferenceType()) return program_.deref(value);
    Variable* constant = locals_[decl] = program_.add(Variable{.name = importer_.identifier(decl, "argument"),
                                                               .type = program_.qualified(value->type, true),
                                                               .location = importer_.locate(decl),
                                                               .storage = Storage::Constant,
                                                               .value = value});
    return program_.place(constant);
  }
  return error(source, quote(decl->getNameAsString()) + " cannot be reached from the device");
}

Expr* BodyImporter::globalReference(const clang::VarDecl* decl, const clang::Expr* source) {
  const std::string name = quote(importer_.displayName(decl));
  if (importer_.isIgnored(decl)) return neededThoughIgnored(source, name);
  for (const auto [importer, twin] : importer_.everywhere(decl)) {
    const Configured marked = importer->markings(twin);
    if (!marked.intrinsic) continue;
    if (marked.intrinsic->kind != Intrinsic::Kind::Constant)
      return error(source, name + " is a variable, so it can only be an intrinsic constant");
    Function* constant = program_.nativeFunction(decl->getNameAsString(),
                                                 importer_.type(decl->getType().getNonReferenceType()),
                                                 importer_.locate(decl));
    constant->intrinsic = marked.intrinsic;
    constant->includes = marked.includes;
    return program_.temporary(program_.call(constant, {}, locate(source)));
  }
  if (const clang::VarDecl* alias =
          decl->getType()->isReferenceType() ? importer_.unit->definition(decl) : nullptr;
      alias && alias->hasInit() && alias->evaluateValue()) {
    if (Expr* address = importer_.constant(*alias->evaluateValue(), decl->getType(), locate(source))) {
      return address->type->is(TypeKind::Selector) ? address : program_.deref(address);
    }
  }
  Variable* variable = importer_.global(decl);
  if (variable == nullptr) return staticLocal(decl, source);
  if (variable->storage == Storage::Host && importer_.unit->isLibrary(decl) && decl->isExternC())
    return error(source, lackOfOutput(name, importer_.displayName(decl)));
  return program_.place(variable);
}

Expr* BodyImporter::objectOf(const clang::Expr* source, bool isArrow) {
  Expr* object = expr(source);
  return isArrow ? program_.deref(object) : asPlace(object);
}

void BodyImporter::checkSameForHost(const clang::Decl* decl) {
  // A function that is only named may be replaced.
  if (isa<clang::FunctionDecl>(decl) && decl != definition_) return;
  const std::optional<Unit::Divergence> found = importer_.unit->divergenceIn(decl);
  if (!found) return;
  importer_.linker.diagnostics.error(
      found->line, "device code depends on which compiler reads this line",
      "inlay reads this source as Clang, which rejects its code for the host's compiler (" + found->cause +
          "); put that code under '#ifndef INLAY_TRANSPILING'");
}

Expr* BodyImporter::after(const clang::Expr* discarded, Expr* value) {
  return discarded->HasSideEffects(context_) ? program_.comma(expr(discarded), value) : value;
}

Expr* BodyImporter::member(const clang::MemberExpr* source) {
  if (const auto own = aliases_.find(source->getMemberDecl());
      own != aliases_.end() && source->isImplicitAccess())
    return clone(program_, own->second);
  const auto* field = dyn_cast<clang::FieldDecl>(source->getMemberDecl());
  if (field == nullptr) return after(source->getBase(), reference(source->getMemberDecl(), source));
  if (importer_.isIgnored(field)) return neededThoughIgnored(source, quote(importer_.displayName(field)));
  return memberOf(objectOf(source->getBase(), source->isArrow()), field, source);
}

Expr* BodyImporter::memberOf(Expr* object, const clang::FieldDecl* decl, const clang::Expr* source) {
  if (classify(dyn_cast<clang::CXXRecordDecl>(decl->getParent())) == LibraryClass::Iterator) return object;
  if (aliasedNumber(decl->getParent()) != nullptr) return object;
  if (object->type->is(TypeKind::Opaque)) return error(source, *object->type->problem);
  if (const LibraryClass kind = classify(dyn_cast<clang::CXXRecordDecl>(decl->getParent()));
      hasNodes(kind) || kind == LibraryClass::NodeIterator) {
    return error(source, "this operation on a list, deque, map or set is not supported on the device",
                 "write a loop over its elements, or use a std::vector");
  }
  Field* field = importer_.field(decl);
  if (field == nullptr || object->type->record == nullptr)
    return error(source, quote(importer_.displayName(decl)) + " does not exist on the device");
  if (isUnread(importer_, decl))
    return error(source,
                 quote(importer_.displayName(decl)) +
                     " is left out of the copies that device code makes, as no other code reads it",
                 "also use it in a function that is not only called through a pointer from the host");
  // threadIdx.x is a constant of its own, so that the .cu needs no uint3.
  if (const Function* whole = object->is(ExprKind::Temporary) ? object->operand()->function : nullptr;
      whole != nullptr && whole->intrinsic && whole->intrinsic->isPure() &&
      isIdentifier(whole->intrinsic->text) && object->type->record->intrinsic) {
    Function* part = program_.nativeFunction(field->name, field->type, whole->location);
    part->intrinsic = whole->intrinsic;
    part->intrinsic->text += "." + field->name;
    return program_.temporary(program_.call(part, {}, locate(source)));
  }
  Expr* place = program_.member(object, field);
  place->location = locate(source);
  return field->isReference ? program_.deref(program_.load(place)) : place;
}

Expr* BodyImporter::asValue(Expr* place) {
  if (!place->isPlace) return place;
  const Variable* variable = place->variable;
  const bool isLibraryNumber = variable != nullptr && variable->storage == Storage::Constant &&
                               !variable->location.inUserCode() && place->type->isIntegral();
  if (const std::optional<Int> value = isLibraryNumber ? constantValue(variable->value) : std::nullopt) {
    return program_.literal(place->type, *value, place->location);
  }
  return program_.load(place);
}

Expr* BodyImporter::error(const clang::Expr* source, Diagnostic problem) {
  problem.location = locate(source);
  return program_.error(importer_.type(source->getType()), source->isGLValue(), std::move(problem));
}

Expr* BodyImporter::error(const clang::Expr* source, std::string text, const std::string& advice) {
  Diagnostic problem{{}, std::move(text)};
  if (!advice.empty()) problem.notes.push_back({{}, advice});
  return error(source, std::move(problem));
}

}  // namespace inlay::frontend
