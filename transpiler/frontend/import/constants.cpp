// Globals, and the values that Clang computes at compile time.
#include "frontend/import/body.hpp"
#include "frontend/import/linking.hpp"
#include "frontend/import/start_up.hpp"
#include "frontend/library/library.hpp"
#include "ir/evaluate.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

/// Whether the .cu can initialise a constant with this expression as it was written.
bool isPrintableConstant(const Expr* root) {
  return !anyExpr(root, [](const Expr* expr) {
    switch (expr->kind) {
      case ExprKind::Literal:
      case ExprKind::String:
      case ExprKind::Zero:
      case ExprKind::Aggregate:
      case ExprKind::Unary:
      case ExprKind::Binary:
      case ExprKind::Load: return false;
      case ExprKind::Cast: return expr->cast != CastKind::Convert && expr->cast != CastKind::Decay;
      case ExprKind::Variable:
        return expr->variable->storage != Storage::Constant || !expr->type->isArithmetic();
      default: return true;
    }
  });
}

/// Evaluating a number takes a step for each node, those of the constants that it names included.
bool takesTooLong(const Expr* number, std::size_t& steps) {
  constexpr std::size_t kMostSteps = 256;
  return anyExpr(number, [&](const Expr* expr) {
    ++steps;
    return steps > kMostSteps || (expr->variable != nullptr && takesTooLong(expr->variable->value, steps));
  });
}

Variable* makeShared(Variable& variable, const clang::VarDecl* decl, Diagnostics& diagnostics) {
  variable.storage = Storage::Shared;
  variable.alignment = decl->getMaxAlignment() / 8;
  const auto* construction = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(decl->getInit());
  const bool isLeftAlone =
      !decl->hasInit() || (construction != nullptr && construction->getParenOrBraceRange().isInvalid() &&
                           llvm::all_of(construction->arguments(), llvm::IsaPred<clang::CXXDefaultArgExpr>));
  if (!isLeftAlone) {
    diagnostics.error(variable.location,
                      quote(variable.name) + " is in shared memory, which has no initial value",
                      "let one thread assign it, and then call inlay::sync_block()");
  } else if (!copiesTrivially(decl->getType()) && !variable.type->withoutArrays()->is(TypeKind::Pointer)) {
    diagnostics.error(variable.location,
                      quote(variable.name) + " is in shared memory, which runs no constructors");
  }
  return &variable;
}

}  // namespace

Variable* Importer::global(const clang::VarDecl* decl) {
  const auto [entry, isNew] = linker.globals.try_emplace(unit->linkName(decl));
  if (!isNew) return entry->second;
  const std::vector<Found<clang::VarDecl>> declarations = everywhere(decl);
  const auto [definition, conflict] = findDefinition(declarations);
  const Found<clang::VarDecl> home =
      definition ? Found{definition.importer, llvm::cast<clang::VarDecl>(definition.decl)}
                 : Found{this, decl};
  if (conflict) linker.diagnostics.error(*conflict);
  const clang::QualType written = home.decl->getType();
  Variable* variable = entry->second = program.add(Variable{.name = identifier(decl, "constant"),
                                                            .type = home.importer->type(written),
                                                            .location = home.importer->locate(home.decl),
                                                            .storage = Storage::Host,
                                                            .displayName = displayName(decl)});
  linker.variableDecls[variable] = {home.importer, home.decl};

  variable->isRandomStream = isAnnotated(decl, "random_stream");
  variable->isInConstantMemory =
      isAnnotated(decl, "constant_memory") || isAnnotated(home.decl, "constant_memory");
  if (isAnnotated(decl, "shared")) return makeShared(*variable, home.decl, linker.diagnostics);

  const clang::CXXRecordDecl* record = written->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const bool isConst = written.isConstQualified() &&
                       (record == nullptr || !record->hasDefinition() || !record->hasMutableFields());
  const auto isWrittenIn = [](const Found<clang::VarDecl>& twin) {
    return mayWrite(twin.importer->index, twin.decl);
  };
  const bool isFixed = isConst || (!unit->isLibrary(decl) && llvm::none_of(declarations, isWrittenIn));
  const clang::Expr* initializer = home.decl->getInit();
  if (isFixed && initializer != nullptr && !(isConst && home.decl->hasConstantInitialization()))
    want(isConst ? Topic::Addresses : Topic::Writes, decl);
  clang::APValue value;
  llvm::SmallVector<clang::PartialDiagnosticAt> notes;
  // The host's pointers may be compared with its address, which only an upload keeps.
  const auto isAddressedIn = [](const Found<clang::VarDecl>& twin) {
    return takesAddress(twin.importer->index, twin.decl);
  };
  if (isFixed && !written.isVolatileQualified() && !written->isReferenceType() && initializer != nullptr &&
      (initializer->EvaluateAsInitializer(
           value, home.importer->context(), home.decl, notes,
           home.decl->isConstexpr() || home.decl->hasConstantInitialization()) ||
       (isConst && !decl->isLocalVarDecl() && isPlain(variable->type) &&
        evaluateAtStartUp(*home.decl, value) && llvm::none_of(declarations, isAddressedIn)))) {
    variable->value = home.importer->constant(value, written, variable->location);
  }
  if (variable->value == nullptr)
    return decl->isLocalVarDecl() && !decl->hasExternalStorage() ? entry->second = nullptr : variable;

  Function scratch;
  scratch.location = variable->location;
  Expr* asWritten = BodyImporter(*home.importer, scratch).expr(initializer);
  std::size_t steps = 0;
  const bool isUsers = variable->location.inUserCode();
  if (!isUsers && variable->name.size() > 2 && variable->name.ends_with("_v"))
    variable->name.resize(variable->name.size() - 2);
  if (isPrintableConstant(asWritten) && (isUsers || !anyExpr(asWritten, std::mem_fn(&Expr::variable))) &&
      !(variable->type->isScalar() && takesTooLong(asWritten, steps)))
    variable->value = asWritten;
  variable->storage = Storage::Constant;
  variable->mayChangeOnHost = !isConst && !decl->isLocalVarDecl();
  variable->type = program.qualified(variable->type, true);
  return variable;
}

Expr* Importer::address(const clang::APValue& value, clang::QualType type, Location location) {
  if (value.isNullPointer()) return program.literal(this->type(type), 0, location);
  const auto* named = value.getLValueBase().dyn_cast<const clang::ValueDecl*>();
  if (const auto* target = llvm::dyn_cast_or_null<clang::FunctionDecl>(named)) {
    return program.literal(program.intern({.kind = TypeKind::Selector, .function = function(target)}), 1,
                           location);
  }
  Expr* place = nullptr;
  clang::QualType placeType = value.getLValueBase() ? value.getLValueBase().getType() : clang::QualType();
  if (const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(named);
      variable && variable->hasGlobalStorage()) {
    Variable* imported = global(variable);
    if (imported != nullptr && imported->storage == Storage::Constant)
      place = program.place(imported, location);
  } else if (const auto* unnamed = llvm::dyn_cast_or_null<clang::UnnamedGlobalConstantDecl>(named)) {
    if (Expr* contents = constant(unnamed->getValue(), unnamed->getType(), location)) {
      place = program.place(program.add(Variable{.name = "where",
                                                 .type = program.qualified(contents->type, true),
                                                 .storage = Storage::Constant,
                                                 .value = contents}));
    }
  } else if (const auto* text = llvm::dyn_cast_or_null<clang::StringLiteral>(
                 value.getLValueBase().dyn_cast<const clang::Expr*>())) {
    Function scratch;
    place = BodyImporter(*this, scratch).expr(text);
  }
  if (place == nullptr || !value.hasLValuePath() || value.isLValueOnePastTheEnd()) return nullptr;
  for (const clang::APValue::LValuePathEntry& step : value.getLValuePath()) {
    if (const clang::ArrayType* array = context().getAsArrayType(placeType)) {
      placeType = array->getElementType();
      place = program.index(place, program.literal(program.intType(), step.getAsArrayIndex()));
    } else if (const auto* member = dyn_cast<clang::FieldDecl>(step.getAsBaseOrMember().getPointer())) {
      placeType = member->getType();
      if (aliasedNumber(member->getParent()) == nullptr) place = program.member(place, field(member));
    } else {
      placeType = tagType(llvm::cast<clang::CXXRecordDecl>(step.getAsBaseOrMember().getPointer()));
      place = program.cast(CastKind::ToBase, place, this->type(placeType.withConst()));
    }
  }
  const Type* wanted = this->type(type);
  if (wanted->isReference()) wanted = program.pointerTo(wanted->element);
  // The start of an array is written as the array.
  const bool isStart = place->is(ExprKind::Index) && constantValue(place->operand(1)) == 0;
  Expr* pointer = isStart ? program.cast(CastKind::Decay, place->operand(), program.pointerTo(place->type))
                          : program.addressOf(place);
  return isSimilar(pointer->type, wanted) ? program.convert(pointer, wanted)
                                          : program.cast(CastKind::Reinterpret, pointer, wanted);
}

Expr* Importer::constant(const clang::APValue& value, clang::QualType type, Location location) {
  const Type* imported = program.unqualified(this->type(type));
  if (imported->is(TypeKind::Opaque)) return nullptr;
  const auto floating = [&](llvm::APFloat number, const Type* as) {
    bool isInexact = false;
    number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
    Expr* literal = program.literal(as, 0, location);
    literal->floating = number.convertToDouble();
    return literal;
  };
  Expr* aggregate = program.node(ExprKind::Aggregate, imported, {}, location);
  const auto add = [&](const clang::APValue& part, clang::QualType partType) {
    aggregate->operands.push_back(constant(part, partType, location));
  };
  const clang::CXXRecordDecl* decl = type->getAsCXXRecordDecl();
  switch (value.getKind()) {
    case clang::APValue::None:
    case clang::APValue::Indeterminate: return program.node(ExprKind::Zero, imported, {}, location);
    case clang::APValue::Int: {
      const llvm::APSInt wide = value.getInt().extOrTrunc(128);
      const auto bits =
          __uint128_t{wide.extractBitsAsZExtValue(64, 64)} << 64 | wide.extractBitsAsZExtValue(64, 0);
      return program.literal(imported, static_cast<Int>(bits), location);
    }
    case clang::APValue::Float:
      if (!type->isFloat16Type()) return floating(value.getFloat(), imported);
      aggregate->operands = {program.literal(program.integerType(16, false),
                                             value.getFloat().bitcastToAPInt().getZExtValue(), location)};
      break;
    case clang::APValue::LValue: return address(value, type, location);
    case clang::APValue::MemberPointer: {
      const clang::ValueDecl* target = value.getMemberPointerDecl();
      if (target == nullptr) return program.literal(imported, 0, location);
      const auto* member = dyn_cast<clang::FieldDecl>(target);
      if (member == nullptr && !llvm::isa<clang::FunctionDecl>(target)) return nullptr;
      return program.literal(program.intern({.kind = TypeKind::Selector,
                                             .function = member ? nullptr : function(target->getAsFunction()),
                                             .field = member ? field(member) : nullptr}),
                             1, location);
    }
    case clang::APValue::ComplexFloat:
      aggregate->operands = {floating(value.getComplexFloatReal(), imported->record->fields[0]->type),
                             floating(value.getComplexFloatImag(), imported->record->fields[1]->type)};
      break;
    case clang::APValue::Array:
      for (unsigned i = 0; i < value.getArraySize(); ++i) {
        add(i < value.getArrayInitializedElts() ? value.getArrayInitializedElt(i) : value.getArrayFiller(),
            context().getAsArrayType(type)->getElementType());
      }
      break;
    case clang::APValue::Union:
      if (value.getUnionField() == nullptr) return program.node(ExprKind::Zero, imported, {}, location);
      if (aliasedNumber(decl) != nullptr)
        return constant(value.getUnionValue(), value.getUnionField()->getType(), location);
      aggregate->field = field(value.getUnionField());
      add(value.getUnionValue(), value.getUnionField()->getType());
      break;
    case clang::APValue::Struct: {
      const LibraryClass kind = classify(decl);
      if ((kind != LibraryClass::None && kind != LibraryClass::Array) || decl->getNumVBases() > 0)
        return nullptr;
      for (const auto [position, base] : llvm::enumerate(decl->bases())) {
        const Record* part = this->type(base.getType())->record;
        if (llvm::is_contained(llvm::map_range(imported->record->bases, std::mem_fn(&Base::record)), part)) {
          add(value.getStructBase(position), base.getType());
        }
      }
      for (const clang::FieldDecl* member : decl->fields())
        add(value.getStructField(member->getFieldIndex()), member->getType());
      break;
    }
    default: return nullptr;
  }
  return llvm::is_contained(aggregate->operands, nullptr) ? nullptr : aggregate;
}

}  // namespace inlay::frontend
