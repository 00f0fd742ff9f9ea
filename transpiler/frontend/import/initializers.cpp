// Everything that makes an object: constructors, braces, closures and temporaries.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/plain_values.hpp"
#include "ir/clone.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr std::size_t kLongestSpelledOutArray = 65536;

bool defaultUsesThis(const clang::Expr* element) {
  const auto* fallback = dyn_cast<clang::CXXDefaultInitExpr>(element);
  return fallback != nullptr && mentionsThis(fallback->getExpr());
}

}  // namespace

const clang::Expr* leadingTemporary(const clang::Expr* source) {
  while (!isa<clang::MaterializeTemporaryExpr>(source)) {
    const auto* list = dyn_cast<clang::InitListExpr>(source);
    const bool wrapsOne = isa<clang::FullExpr, clang::ParenExpr, clang::CastExpr, clang::MemberExpr,
                              clang::CXXStdInitializerListExpr>(source);
    if (!wrapsOne && (list == nullptr || list->getNumInits() == 0)) return nullptr;
    source = llvm::cast<clang::Expr>(*source->child_begin());
  }
  return source;
}

Expr* BodyImporter::blank(const Type* type, bool isZeroed) {
  type = program_.unqualified(type);
  if (!isZeroed) return program_.node(ExprKind::Uninitialized, type, {});
  return type->isScalar() ? program_.literal(type, 0) : program_.node(ExprKind::Zero, type, {});
}

Expr* BodyImporter::initializer(const Field* field, const clang::Expr* source) {
  if (field->type->record != nullptr && field->type->record == importer_.linker.placeholder) {
    Expr* effects = sideEffectsOf(source);
    return effects->is(ExprKind::Zero) ? blank(field->type, true)
                                       : program_.comma(effects, blank(field->type, true));
  }
  Expr* value = expr(source);
  if (field->isReference) return program_.addressOf(asPlace(value));
  return value->is(ExprKind::String) ? value : asValue(value);
}

Expr* BodyImporter::constructorInitializer(const clang::CXXConstructorDecl* definition) {
  const Type* type = function_.result;
  if (definition->isDelegatingConstructor()) return expr((*definition->init_begin())->getInit());
  if (type->record == nullptr)
    return program_.error(
        type, false, {function_.location, quote(function_.displayName) + " does not exist on the device"});

  const auto empty = [&](const Record& record) {
    Expr* aggregate = program_.node(ExprKind::Aggregate, program_.typeOf(const_cast<Record*>(&record)), {},
                                    function_.location);
    if (record.is(RecordKind::Union)) return aggregate;
    for (const Base& base : record.bases)
      aggregate->operands.push_back(blank(program_.typeOf(base.record), zeroesFirst_));
    for (const Field* field : record.fields) aggregate->operands.push_back(blank(field->type, zeroesFirst_));
    return aggregate;
  };
  const auto slot = [&](Expr* aggregate, const clang::NamedDecl* decl) -> Expr*& {
    const Record& record = *aggregate->type->record;
    const auto* member = llvm::cast<clang::FieldDecl>(decl);
    if (!record.is(RecordKind::Union))
      return aggregate
          ->operands[record.bases.size() +
                     (std::ranges::find(record.fields, importer_.field(member)) - record.fields.begin())];
    aggregate->field = importer_.field(member);
    if (aggregate->operands.empty()) aggregate->operands.push_back(blank(aggregate->field->type));
    return aggregate->operands[0];
  };

  Expr* whole = empty(*type->record);
  const std::size_t ownParameters = definition->getNumParams();
  for (std::size_t i = ownParameters; i < function_.parameters.size(); ++i) {
    whole->operands[type->record->bases.size() + i - ownParameters] = program_.value(function_.parameters[i]);
  }
  for (const clang::CXXCtorInitializer* init : definition->inits()) {
    if (init->isBaseInitializer()) {
      const Record* base = importer_.asBase(importer_.type(clang::QualType(init->getBaseClass(), 0))->record);
      const auto found = std::ranges::find(type->record->bases, base, &Base::record);
      if (found == type->record->bases.end()) continue;
      const bool isTooEarly = function_.parameters.size() > ownParameters && mentionsThis(init->getInit());
      whole->operands[found - type->record->bases.begin()] =
          isTooEarly
              ? error(init->getInit(),
                      "a class with a virtual base cannot use 'this' in a base's arguments on the device")
              : expr(init->getInit());
      continue;
    }
    Expr* aggregate = whole;
    const clang::NamedDecl* target = init->getAnyMember();
    if (init->isIndirectMemberInitializer()) {
      llvm::ArrayRef<clang::NamedDecl*> chain = init->getIndirectMember()->chain();
      if (aliasedNumber(init->getAnyMember()->getParent()) != nullptr) chain = chain.drop_back();
      target = chain.back();
      for (const clang::NamedDecl* anonymous : chain.drop_back()) {
        Expr*& part = slot(aggregate, anonymous);
        if (!part->is(ExprKind::Aggregate)) part = empty(*part->type->record);
        aggregate = part;
      }
    }
    Expr* value = initializer(importer_.field(llvm::cast<clang::FieldDecl>(target)), init->getInit());
    slot(aggregate, target) = value;
  }
  if (type->record->is(RecordKind::Union) && whole->operands.empty()) return blank(type, zeroesFirst_);
  return whole;
}

Expr* BodyImporter::construct(const clang::CXXConstructExpr* source, clang::QualType type) {
  const clang::CXXConstructorDecl* constructor = source->getConstructor();
  const Type* imported = program_.unqualified(importer_.type(type));
  const bool isZeroed = source->requiresZeroInitialization() ||
                        (zeroesFirst_ && source->getNumArgs() == 0 && extended_ == nullptr);
  if (Expr* refusal = refuseIgnoredArgument(constructor, {source->getArgs(), source->getNumArgs()}, source))
    return refusal;
  if (constructor->isTrivial() && constructor->isDefaultConstructor()) return blank(imported, isZeroed);
  if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(type)) {
    if (imported->count > kLongestSpelledOutArray) {
      return error(source, "this array is too long for each element to run a constructor on the device");
    }
    Expr* elements = program_.node(ExprKind::Aggregate, imported, {});
    for (std::size_t i = 0; i < imported->count; ++i)
      elements->operands.push_back(construct(source, array->getElementType()));
    return elements;
  }
  if (aliasedNumber(constructor->getParent()) != nullptr && source->getNumArgs() == 0) {
    const auto hasDefault = [](const clang::FieldDecl* field) { return field->hasInClassInitializer(); };
    return expr(llvm::find_if(constructor->getParent()->fields(), hasDefault)->getInClassInitializer());
  }
  if (Expr* native = libraryConstruct(source)) return native;
  if (source->isElidable()) return expr(source->getArg(0)->IgnoreImplicit());
  const bool isMemberwise = constructor->isCopyOrMoveConstructor() && !constructor->isUserProvided();
  if (isMemberwise &&
      (copiesTrivially(type) || (constructor->isTrivial() && constructor->isCopyConstructor()))) {
    return program_.load(asPlace(expr(source->getArg(0))));
  }
  const clang::Expr* only = source->getNumArgs() == 1 ? source->getArg(0) : nullptr;
  if (only != nullptr && constructor->isCopyOrMoveConstructor() &&
      (constructor->isCopyConstructor() || isExpiring(only)) && imported->record != nullptr &&
      imported->record->hasTrivialCopy && isPlainValue(importer_, type))
    return program_.load(asPlace(expr(only)));
  if (only != nullptr && fillsPlainOptional(importer_, type, only))
    return optionalWith(program_, imported, program_.load(asPlace(expr(only))));
  const Arguments arguments(source->getArgs(), source->getNumArgs());
  return pass(arguments, argumentsTaken(constructor, arguments), source, [&](std::vector<Expr*> values) {
    return callConstructor(constructor, source->getConstructionKind(), isZeroed, std::move(values), source);
  });
}

Expr* BodyImporter::callConstructor(const clang::CXXConstructorDecl* constructor,
                                    clang::CXXConstructionKind kind, bool zeroesFirst,
                                    std::vector<Expr*> arguments, const clang::Expr* source) {
  const Record* record = importer_.record(constructor->getParent());
  const bool isBase = kind == clang::CXXConstructionKind::Delegating
                          ? importer_.linker.versions[&function_].buildsBase
                          : kind != clang::CXXConstructionKind::Complete;
  const bool buildsBase = isBase && record->hasVirtualBases();
  for (const Base& base : record->bases) {
    if (!buildsBase || !base.isVirtual) break;
    // The members are not built yet, so a base passes on the pointers that it was given.
    const Type* type = program_.pointerTo(program_.typeOf(base.record));
    const auto given = llvm::find_if(llvm::reverse(function_.parameters), [&](const Variable* parameter) {
      return parameter->type == type && parameter->location.file == nullptr;
    });
    arguments.push_back(
        given != function_.parameters.rend()
            ? program_.value(*given)
            : program_.addressOf(program_.cast(CastKind::ToVirtualBase, self(), type->element)));
  }
  return directCall(importer_.function(constructor, {zeroesFirst, buildsBase}), std::move(arguments), source);
}

Expr* BodyImporter::inheritedConstruct(const clang::CXXInheritedCtorInitExpr* source) {
  std::vector<Expr*> arguments;
  for (Variable* parameter : llvm::ArrayRef(function_.parameters).take_front(definition_->getNumParams())) {
    const Record* record = parameter->type->record;
    if (record != nullptr && (!record->hasTrivialCopy || record->writtenDestructor != nullptr)) {
      return error(
          source,
          "an inherited constructor cannot take " + quote(record->displayName) + " by value on the device",
          "write the constructor out");
    }
    arguments.push_back(parameter->type->isReference() ? program_.place(parameter)
                                                       : program_.value(parameter));
  }
  return callConstructor(source->getConstructor(), source->getConstructionKind(), false, std::move(arguments),
                         source);
}

Expr* BodyImporter::list(const clang::Expr* source, Arguments elements, const clang::Expr* filler,
                         const clang::FieldDecl* unionMember) {
  const Type* type = program_.unqualified(importer_.type(source->getType()));
  if (type->isScalar() || (elements.empty() && filler == nullptr))
    return elements.empty() ? blank(type, true) : expr(elements[0]);
  Expr* aggregate = program_.node(ExprKind::Aggregate, type, {}, locate(source));
  if (type->is(TypeKind::Array)) {
    aggregate->operands = exprs(elements);
    if (filler == nullptr || isa<clang::ImplicitValueInitExpr>(filler)) return aggregate;
    const auto isZero = [](const Expr* part) {
      return part->is(ExprKind::Zero) || part->is(ExprKind::Aggregate) ||
             (part->is(ExprKind::Literal) && part->integer == 0 && part->floating == 0);
    };
    Expr* rest = expr(filler);
    if (!anyExpr(rest, std::not_fn(isZero))) return aggregate;
    if (type->count > kLongestSpelledOutArray)
      return error(source, "this array is too long for each element to run a constructor on the device");
    while (aggregate->operands.size() < type->count) aggregate->operands.push_back(clone(program_, rest));
    return aggregate;
  }
  if (unionMember != nullptr) {
    aggregate->field = importer_.field(unionMember);
    aggregate->operands = {initializer(aggregate->field, elements[0])};
    return aggregate;
  }
  if (llvm::any_of(elements, defaultUsesThis)) return listWithDefaults(source, elements);
  aggregate->operands = exprs(elements.take_front(type->record->bases.size()));
  elements = elements.drop_front(type->record->bases.size());
  for (const Field* field : type->record->fields) {
    const bool takesElement = !field->name.empty() && !elements.empty();
    aggregate->operands.push_back(takesElement ? initializer(field, takeFirst(elements))
                                               : blank(field->type, true));
  }
  return aggregate;
}

// A default member initialiser that reads other members needs an object, so the braces become a constructor.
Expr* BodyImporter::listWithDefaults(const clang::Expr* source, Arguments elements) {
  const Type* type = program_.unqualified(importer_.type(source->getType()));
  const Record& record = *type->record;
  Function* constructor = program_.nativeFunction(record.name, type, locate(source));
  constructor->kind = FunctionKind::Constructor;
  constructor->parent = type->record;
  constructor->self = program_.parameter("self", program_.referenceTo(type));
  constructor->initializer = program_.node(ExprKind::Aggregate, type, {}, locate(source));
  BodyImporter inside(importer_, *constructor);
  inside.self_ = constructor->self;

  std::vector<Expr*> arguments;
  const std::function<Expr*(Expr*)> pass = [&](Expr* value) {
    if (value->is(ExprKind::Aggregate) && value->type->is(TypeKind::Array)) {
      for (Expr*& element : value->operands) element = pass(element);
      return value;
    }
    if (value->operands.empty() && value->function == nullptr) return value;
    if (value->type->record != nullptr && !value->type->record->hasTrivialCopy) {
      return error(source, "default member initialisers that use 'this' need a constructor in " +
                               quote(record.displayName));
    }
    arguments.push_back(value);
    return program_.value(constructor->parameters.emplace_back(program_.parameter("value", value->type)));
  };
  std::vector<Expr*>& parts = constructor->initializer->operands;
  for (std::size_t i = 0; i < record.bases.size(); ++i) parts.push_back(pass(expr(takeFirst(elements))));
  for (const Field* field : record.fields) {
    const clang::Expr* element = field->name.empty() ? nullptr : takeFirst(elements);
    if (element == nullptr) {
      parts.push_back(blank(field->type, true));
    } else {
      parts.push_back(isa<clang::CXXDefaultInitExpr>(element) ? inside.initializer(field, element)
                                                              : pass(initializer(field, element)));
    }
  }
  return program_.call(constructor, std::move(arguments), locate(source));
}

Expr* BodyImporter::closure(const clang::LambdaExpr* source, const Type* type) {
  Expr* aggregate = program_.node(ExprKind::Aggregate, type, {});
  for (const auto [field, capture] : llvm::zip(type->record->fields, source->capture_inits())) {
    if (capture == nullptr)
      return error(source, "a lambda cannot capture an array of variable length on the device");
    aggregate->operands.push_back(initializer(field, capture));
  }
  return aggregate;
}

Expr* BodyImporter::arrayCopy(const clang::ArrayInitLoopExpr* source, const Type* type) {
  const clang::Expr* original = source->getCommonExpr()->getSourceExpr();
  if (original->HasSideEffects(context_) || type->count > kLongestSpelledOutArray) {
    return error(source, "this array cannot be copied element by element on the device", "use std::array");
  }
  aliases_[source->getCommonExpr()] = expr(original);
  Expr* elements = program_.node(ExprKind::Aggregate, type, {});
  for (arrayIndices_.push_back(0); arrayIndices_.back() < type->count; ++arrayIndices_.back()) {
    elements->operands.push_back(expr(source->getSubExpr()));
  }
  arrayIndices_.pop_back();
  return elements;
}

Expr* BodyImporter::temporary(const clang::MaterializeTemporaryExpr* source) {
  const bool isLeading = source == leadingTemporary_;
  const clang::Expr* leading = leadingTemporary_;
  if (isLeading) leadingTemporary_ = leadingTemporary(source->getSubExpr());
  Expr* value = expr(source->getSubExpr());
  leadingTemporary_ = leading;
  const auto* owner = llvm::dyn_cast_or_null<clang::VarDecl>(source->getExtendingDecl());
  const bool isExtended = owner != nullptr && extended_ != nullptr;
  const bool isArray = value->type->is(TypeKind::Array);
  const auto held = [&] {
    return isArray ? program_.node(ExprKind::Aggregate, importer_.wrapped(value->type), {value}) : value;
  };
  const auto unheld = [&](Expr* place) {
    return isArray ? program_.member(place, place->type->record->fields[0]) : place;
  };
  if (!isExtended) return unheld(program_.temporary(held()));

  // It lives as long as the local that refers to it, so it becomes a local too.
  const std::string name = (owner->isImplicit() ? "range" : importer_.identifier(owner, "parts")) +
                           (isArray ? "_items" : "_value");
  if (isLeading) {
    Variable* variable = program_.incidental(name, value->type, locate(source));
    extended_->push_back(program_.declare(variable, value));
    return program_.place(variable);
  }
  if (!copiesTrivially(source->getType()) ||
      source->getType().isDestructedType() != clang::QualType::DK_none) {
    return error(source, "this temporary outlives its statement, which is not supported here on the device",
                 "give it a name on a line of its own");
  }
  value = held();
  Variable* variable = program_.incidental(name, value->type, locate(source));
  extended_->push_back(program_.declare(variable));
  return unheld(program_.comma(program_.assign(program_.place(variable), value), program_.place(variable)));
}

}  // namespace inlay::frontend
