#include <clang/Basic/TargetInfo.h>

#include "frontend/import/host_only.hpp"
#include "frontend/import/importer.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/ownership.hpp"
#include "frontend/library/plain_values.hpp"
#include "frontend/limits.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

bool hasEmptyBody(const clang::FunctionDecl* function) {
  const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function->getBody());
  return body != nullptr && body->body_empty();
}

/// An interface: on the device it has no state and runs no code, so derived classes need not contain it.
bool isWeightless(const clang::CXXRecordDecl* decl) {
  const auto isIdle = [](const clang::CXXMethodDecl* method) {
    return method == nullptr || !method->isUserProvided() || (method->param_empty() && hasEmptyBody(method));
  };
  const auto isTemplate = [](const clang::Decl* member) {
    return llvm::isa_and_nonnull<clang::CXXConstructorDecl>(member->getAsFunction()) &&
           member->isTemplateDecl();
  };
  return decl->isPolymorphic() && decl->field_empty() && llvm::all_of(decl->ctors(), isIdle) &&
         llvm::none_of(decl->decls(), isTemplate) && isIdle(decl->getDestructor()) &&
         llvm::all_of(decl->bases(),
                      [](const auto& base) { return isWeightless(base.getType()->getAsCXXRecordDecl()); });
}

bool canBeCopied(const clang::CXXRecordDecl* decl) {
  const auto isUsable = [](const clang::CXXConstructorDecl* constructor) {
    return constructor->isCopyOrMoveConstructor() && !constructor->isDeleted();
  };
  return decl->hasSimpleCopyConstructor() || decl->hasSimpleMoveConstructor() ||
         llvm::any_of(decl->ctors(), isUsable);
}

bool isTooDeep(clang::QualType type) {
  for (std::size_t depth = 0; depth <= limits::kTypeDepth; ++depth) {
    const clang::ArrayType* array = type->getAsArrayTypeUnsafe();
    type = array != nullptr ? array->getElementType() : type->getPointeeType();
    if (type.isNull()) return false;
  }
  return true;
}

const Type* placeholder(Linker& linker) {
  if (linker.placeholder == nullptr) linker.placeholder = linker.program.record("Unread");
  return linker.program.typeOf(linker.placeholder);
}

}  // namespace

const Type* Importer::type(clang::QualType type) {
  type = type.getCanonicalType();
  const Type* imported = types_[type.getTypePtr()];
  if (imported == nullptr) {
    imported = unqualifiedType(clang::QualType(type.getTypePtr(), 0));
    types_[type.getTypePtr()] = imported;
  }
  if (const Record* record = imported->record; record != nullptr && !record->isComplete) {
    this->record(type->getAsCXXRecordDecl());  // instantiation may have defined it since
  }
  return program.qualified(imported, type.isConstQualified(), type.isVolatileQualified());
}

const Type* Importer::unsupported(clang::QualType type, const std::string& why, const std::string& advice) {
  Diagnostic problem{{}, quote(spell(type)) + " " + why};
  if (!advice.empty()) problem.notes.push_back({{}, advice});
  return program.opaque(spell(type), std::move(problem));
}

// checkLongDouble refuses the values, but one in memory also has another size than a double.
const Type* Importer::storedType(clang::QualType type) {
  if (!type->isSpecificBuiltinType(clang::BuiltinType::LongDouble)) return this->type(type);
  return unsupported(type.getUnqualifiedType(), "does not exist on the device", "use double");
}

const Type* Importer::unqualifiedType(clang::QualType type) {
  if (isTooDeep(type)) {
    return program.opaque("deep", {{},
                                   "this type nests pointers and arrays more than " +
                                       std::to_string(limits::kTypeDepth) + " levels deep"});
  }
  if (type->isFunctionType() || type->isFunctionPointerType() || type->isFunctionReferenceType())
    return program.intern({.kind = TypeKind::Selector, .name = signatureOf(type)});
  if (type->isMemberPointerType()) return program.intern({.kind = TypeKind::Selector});
  if (const auto* builtin = type->getAs<clang::BuiltinType>()) return builtinType(builtin);
  if (type->isPointerType()) return program.pointerTo(storedType(type->getPointeeType()));
  if (type->isReferenceType()) {
    return program.intern(
        {.kind = type->isLValueReferenceType() ? TypeKind::Reference : TypeKind::RvalueReference,
         .element = this->type(type->getPointeeType())});
  }
  if (const clang::ArrayType* array = context().getAsArrayType(type); array && !type->isVariableArrayType()) {
    const auto* sized = dyn_cast<clang::ConstantArrayType>(array);
    const Type* element = storedType(array->getElementType());
    if (element->is(TypeKind::Opaque)) return element;
    return program.intern(
        {.kind = TypeKind::Array, .element = element, .count = sized ? sized->getZExtSize() : 0});
  }
  if (const auto* complex = type->getAs<clang::ComplexType>()) {
    const Type* part = storedType(complex->getElementType());
    if (part->is(TypeKind::Floating)) {
      Record*& record = linker.complexes[part];
      if (record == nullptr) record = program.record("Complex", {{"re", part}, {"im", part}});
      record->nameHint = part->name;
      record->fields[1]->hostBitOffset = part->count;
      record->hostAlignment = part->count / 8;
      record->hostSize = 2 * record->hostAlignment;
      record->isPlain = true;
      return program.typeOf(record);
    }
  }
  if (const auto* decl = llvm::dyn_cast_or_null<clang::EnumDecl>(type->getAsTagDecl())) return enumType(decl);
  if (type->isRecordType()) return classType(type);
  if (type->isVariableArrayType())
    return unsupported(type, "has no fixed size, so the device can only index it",
                       "give the array a constant size, or one dimension and elements without a destructor");
  if (type->isVectorType()) {
    return unsupported(type, "is a vector type of the host's processor",
                       "turn the library's vectorisation off, as -DEIGEN_DONT_VECTORIZE does for Eigen");
  }
  return unsupported(type, "is not supported on the device");
}

const Type* Importer::builtinType(const clang::BuiltinType* type) {
  const auto named = [&](TypeKind kind, std::size_t bits, const char* name, bool isSigned) {
    return program.intern({.kind = kind, .isSigned = isSigned, .count = bits, .name = name});
  };
  switch (type->getKind()) {
    case clang::BuiltinType::Void: return program.voidType();
    case clang::BuiltinType::Bool: return program.boolType();
    case clang::BuiltinType::NullPtr: return program.nullType();
    case clang::BuiltinType::Float16: return this->type(builtinClass("half", {}));
    case clang::BuiltinType::Float: return program.floatingType(32);
    case clang::BuiltinType::Double:
    case clang::BuiltinType::LongDouble: return program.floatingType(64);
    case clang::BuiltinType::LongLong: return named(TypeKind::Integer, 64, "long long", true);
    case clang::BuiltinType::ULongLong: return named(TypeKind::Integer, 64, "unsigned long long", false);
    case clang::BuiltinType::Char_S:
    case clang::BuiltinType::Char_U:
      // CUDA's compilers follow the system's default, which is signed only on x86.
      if (type->isSignedInteger() == context().getTargetInfo().getTriple().isX86())
        return named(TypeKind::Integer, 8, "char", type->isSignedInteger());
      return unsupported({type, 0}, "cannot change its sign on the device",
                         "build without -funsigned-char and -fsigned-char, or write the sign out");
    default:
      if (type->isInteger()) return program.integerType(context().getTypeSize(type), type->isSignedInteger());
      return unsupported({type, 0}, "is not supported on the device");
  }
}

const Type* Importer::enumType(const clang::EnumDecl* decl) {
  const Type* underlying = type(decl->getIntegerType());
  if (unit->isLibrary(decl) || !decl->hasNameForLinkage()) return underlying;
  const Type*& imported = linker.enums[unit->linkName(decl)];
  if (imported == nullptr) {
    Enum* enumeration = program.add(Enum{identifier(decl, "Enum"), underlying, {}});
    for (const clang::EnumConstantDecl* enumerator : decl->enumerators()) {
      const llvm::APSInt value = enumerator->getInitVal();
      enumeration->enumerators.push_back({identifier(enumerator, "value"), value.isSigned()
                                                                               ? Int{value.getSExtValue()}
                                                                               : Int{value.getZExtValue()}});
    }
    imported = program.intern({.kind = TypeKind::Enum, .enumeration = enumeration});
  }
  return imported;
}

const Type* Importer::classType(clang::QualType type) {
  const clang::CXXRecordDecl* decl = type->getAsCXXRecordDecl();
  checkNameLength(*unit, decl);
  if (const clang::FieldDecl* number = aliasedNumber(decl)) return this->type(number->getType());
  if (const clang::QualType owner = ownerFor(*this, type); !owner.isNull()) {
    if (classify(decl) == LibraryClass::Function) callableOf(type);
    return this->type(owner);
  }
  switch (classify(decl)) {
    case LibraryClass::Span: return spanOf(storedType(elementOf(type)));
    case LibraryClass::List:
    case LibraryClass::Sorted:
    case LibraryClass::Vector: return vectorOf(elementOf(type));
    case LibraryClass::Hashed: {
      const Type* elements = vectorOf(elementOf(type));
      return elements->record != nullptr ? this->type(builtinClass("hashed", elementOf(type))) : elements;
    }
    case LibraryClass::SmartPointer: return program.pointerTo(storedType(elementOf(type)));
    case LibraryClass::NodeIterator:
    case LibraryClass::BitReference:
    case LibraryClass::Iterator: return this->type(elementOf(type));
    case LibraryClass::Stream:
      // Device code may still test a pointer to it.
      if (isIgnored(type)) return placeholder(linker);
      return program.opaque(spell(type), lackOfStream(spell(type), isOutputStream(decl)));
    case LibraryClass::HostOnly:
      return unsupported(type, "cannot be used on the device", "use a std::variant, or a raw pointer");
    case LibraryClass::Function:
      if (Record* interface = callableOf(type))
        return program.pointerTo(program.qualified(program.typeOf(interface), true));
      return unsupported(type, "is not supported on the device");
    case LibraryClass::Array:
    case LibraryClass::None: break;
  }
  if (simpleName(decl) == "Complex" && decl->getQualifiedNameAsString().starts_with("inlay::builtins::")) {
    return this->type(context().getComplexType(elementOf(type)));
  }
  return program.typeOf(record(decl));
}

const Type* Importer::spanOf(const Type* element) {
  if (element->is(TypeKind::Opaque)) return element->unqualified;
  Record*& record = linker.spans[element];
  if (record == nullptr) {
    record = program.record("Span", {{"data", program.pointerTo(element)}, {"size", program.sizeType()}});
    record->displayName = "Span<" + describe(element) + ">";
    record->kind = RecordKind::Span;
  }
  return program.typeOf(record);
}

const Type* Importer::vectorOf(clang::QualType element) {
  const Type* span = spanOf(storedType(element));
  if (span->record == nullptr) return span;
  Record*& record = linker.vectors[span];
  if (record == nullptr) {
    record =
        program.record("Vector", {{"data", span->record->fields[0]->type}, {"size", program.sizeType()}});
    record->displayName = "std::vector<" + spell(element) + ">";
    record->nameHint = join(identifiersIn(describe(record->fields[0]->type->element)), "_");
    record->kind = RecordKind::Span;
    record->hasTrivialCopy = record->copiesBitwise = false;
    const clang::QualType own = builtinClass("vector", element);
    if (own->getAsCXXRecordDecl()->hasDefinition())
      record->writtenDestructor = function(own->getAsCXXRecordDecl()->getDestructor());
  }
  return program.typeOf(record);
}

clang::QualType Importer::builtinClass(const std::string& name, clang::QualType element) const {
  const clang::QualType own = unit->builtin(name, element)->getReturnType()->getPointeeType();
  unit->complete(own);
  return own;
}

const Type* Importer::wrapped(const Type* array) {
  const Type*& wrapper = linker.wrappedArrays[program.unqualified(array)];
  if (wrapper == nullptr) wrapper = program.wrapped(program.unqualified(array));
  return wrapper;
}

Record* Importer::asBase(Record* record) {
  if (!record->hasVirtualBases()) return record;
  Record*& part = linker.baseForms[record];
  if (part != nullptr) return part;
  part = program.add(*record);
  part->nameHint = "base";
  // The pointers come first, since the other members' initialisers may use them.
  std::erase_if(part->bases, std::mem_fn(&Base::isVirtual));
  for (const Base& base : record->bases) {
    if (!base.isVirtual) continue;
    Field* field =
        *part->fields.insert(part->fields.end() - std::ssize(record->fields), program.create<Field>());
    field->name = "virtual" + base.record->name;
    field->type = program.pointerTo(program.typeOf(base.record));
    field->parent = part;
    field->isVirtualBase = true;
  }
  return part;
}

Record* Importer::record(const clang::CXXRecordDecl* decl) {
  Record*& slot = linker.records[unit->linkName(decl)];
  if (slot == nullptr) {
    checkNameLength(*unit, decl);
    slot = program.create<Record>();
    slot->name = identifier(decl, decl->isLambda() ? "Lambda" : decl->isUnion() ? "Union" : "Struct");
    if (unit->isLibrary(decl))
      slot->name[0] = llvm::toUpper(slot->name[0]);  // leaves `pair` to the user's variables
    slot->displayName = displayName(decl);
    slot->nameHint = argumentHint(decl);
    slot->location = locate(decl);
    if (decl->isUnion()) slot->kind = RecordKind::Union;
    if (isInlays(decl) && llvm::is_contained({"Unique", "Shared"}, simpleName(decl)))
      slot->kind = RecordKind::Owner;
    if (isInlays(decl) && simpleName(decl) == "Hashed") slot->kind = RecordKind::Hashed;
  }
  if (slot->isComplete) return slot;
  for (const auto [importer, twin] : everywhere(decl)) {
    if (!twin->hasDefinition()) continue;
    importer->completeRecord(*slot, twin->getDefinition());
    return slot;
  }
  want(Topic::Definitions, decl, true);
  return slot;
}

void Importer::completeRecord(Record& record, const clang::CXXRecordDecl* decl) {
  linker.recordDecls[&record] = {this, decl};
  checkSameDefinition(decl);
  const clang::ASTRecordLayout& layout = context().getASTRecordLayout(decl);
  const Configured marked = markings(decl);
  record.isComplete = true;
  record.location = locate(decl);
  record.intrinsic = marked.intrinsic;
  record.includes = marked.includes;
  record.hostSize = layout.getSize().getQuantity();
  record.hostAlignment = layout.getAlignment().getQuantity();
  record.alignment = decl->getMaxAlignment() / 8;
  if (decl->hasAttr<clang::PackedAttr>()) record.packing = 1;
  if (const auto* pack = decl->getAttr<clang::MaxFieldAlignmentAttr>())
    record.packing = pack->getAlignment() / 8;
  if (classify(tagType(decl)) == LibraryClass::Array) record.kind = RecordKind::Array;
  if (decl->isLambda()) record.kind = RecordKind::Closure;
  record.isPolymorphic = decl->isPolymorphic();
  record.isAbstract = decl->isAbstract();
  record.isFinal = decl->isEffectivelyFinal();
  record.mayLendTailPadding = !record.isFinal && !decl->isEmpty() && layout.getDataSize() < layout.getSize();
  const auto namesNoDerived = [&](const clang::CXXRecordDecl* part) {
    const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(part);
    return instance == nullptr ||
           llvm::none_of(instance->getTemplateArgs().asArray(), [&](const auto& argument) {
             const clang::CXXRecordDecl* named = argument.getKind() == clang::TemplateArgument::Type
                                                     ? argument.getAsType()->getAsCXXRecordDecl()
                                                     : nullptr;
             return named != nullptr && named->hasDefinition() && named->getDefinition()->isDerivedFrom(decl);
           });
  };
  record.namesDerived = !namesNoDerived(decl) || !decl->forallBases(namesNoDerived);
  const bool isValue = !decl->isTriviallyCopyable() && isPlainValue(*this, tagType(decl));
  record.hasTrivialCopy = (copiesTrivially(tagType(decl)) || isValue) &&
                          (canBeCopied(decl) || (isValue && unit->isLibrary(decl)));

  const auto isTrivialCopy = [](const clang::CXXConstructorDecl* constructor) {
    return constructor->isCopyConstructor() && constructor->isTrivial() && !constructor->isDeleted();
  };
  record.copiesBitwise = record.hasTrivialCopy || llvm::any_of(decl->ctors(), isTrivialCopy);

  const auto addBase = [&](const clang::CXXBaseSpecifier& specifier, bool isVirtual) {
    const clang::CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl();
    Record* imported = this->record(base);
    record.ancestors.push_back(imported);
    if (isWeightless(base)) return;
    const clang::CharUnits offset =
        isVirtual ? layout.getVBaseClassOffset(base) : layout.getBaseClassOffset(base);
    // A base such as std::vector is laid out as its device form.
    if (const Type* form = type(specifier.getType()); form->record != nullptr) imported = form->record;
    record.bases.push_back({asBase(imported), static_cast<std::size_t>(offset.getQuantity()), isVirtual});
  };
  for (const clang::CXXBaseSpecifier& base : decl->vbases()) addBase(base, true);
  for (const clang::CXXBaseSpecifier& base : decl->bases()) {
    if (!base.isVirtual()) addBase(base, false);
  }
  decl->forallBases([&](const clang::CXXRecordDecl* base) {
    record.ancestors.push_back(this->record(base));
    clang::CXXBasePaths paths;
    if (decl->isDerivedFrom(base, paths) && paths.isAmbiguous(tagType(base)))
      record.repeatedAncestors.push_back(record.ancestors.back());
    if (llvm::none_of(paths, [](const clang::CXXBasePath& path) { return path.Access == clang::AS_public; }))
      record.hiddenAncestors.push_back(record.ancestors.back());
    return true;
  });

  for (const clang::FieldDecl* member : decl->fields()) {
    Field* field = record.fields.emplace_back(program.create<Field>());
    const clang::QualType written = member->getType();
    field->name =
        member->isUnnamedBitField() ? "" : identifier(member, written->isUnionType() ? "as" : "parts");
    if (const clang::FieldDecl* number = aliasedNumber(written->getAsRecordDecl()))
      field->name = identifier(number, "number");
    if (const char* name = publicNameOf(member)) field->name = name;
    field->parent = &record;
    field->location = locate(member);
    field->hostBitOffset = layout.getFieldOffset(member->getFieldIndex());
    field->alignment = member->getMaxAlignment() / 8;
    field->isMutable = member->isMutable();
    field->isFloatingBits = isAnnotated(member, "floating_bits");
    field->isConstant = markings(member).isConstant;
    field->isIgnored = isIgnored(member) || isIgnored(context().getBaseElementType(written));
    field->isReference = written->isReferenceType() && !written->isFunctionReferenceType();
    field->type = program.voidType();  // until the next loop, which may come back to this record
    field->extent = knownExtent(member);
    field->isCapacity =
        member->isAnonymousStructOrUnion() && simpleName(decl) == "basic_string" && decl->isInStdNamespace();
    field->alternative = alternativeOf(member);
    field->isDiscriminant = isDiscriminant(member);
    if (member->isBitField()) field->bitWidth = bitWidthOf(member);
    linker.fieldDecls[field] = {this, member};
  }
  for (const clang::FieldDecl* member : decl->fields()) {
    Field* field = record.fields[member->getFieldIndex()];
    const Type* stored = isUnread(*this, member) ? placeholder(linker) : storedType(member->getType());
    // Without const members every record can be assigned, which inlining relies on.
    field->type = field->isReference ? program.pointerTo(stored->element)
                                     : program.qualified(stored, false, stored->withoutArrays()->isVolatile);
  }
  linker.recordSizes.add(record);
  if (decl->isLambda()) {
    auto field = record.fields.begin();
    for (const clang::LambdaCapture& capture : decl->captures()) {
      (*field++)->name =
          capture.capturesVariable() ? identifier(capture.getCapturedVar(), "captured") : "owner";
    }
  }

  // Asked of Clang's types, as a member's record may still be under way.
  const std::function<bool(clang::QualType)> isBytes = [&](clang::QualType part) {
    part = context().getBaseElementType(part);
    const clang::CXXRecordDecl* inner = part->getAsCXXRecordDecl();
    if (inner == nullptr) return isPlain(storedType(part));
    const LibraryClass kind = classify(inner);
    const clang::CXXDestructorDecl* destructor = inner->getDestructor();
    return (kind == LibraryClass::None || kind == LibraryClass::Array) && !inner->isDynamicClass() &&
           (inner->hasTrivialDestructor() || (destructor != nullptr && hasEmptyBody(destructor))) &&
           llvm::all_of(inner->bases(), [&](const auto& base) { return isBytes(base.getType()); }) &&
           llvm::all_of(inner->fields(), [&](const auto* member) {
             return !markings(member).isConstant && isBytes(member->getType());
           });
  };
  record.isPlain = isBytes(tagType(decl));
  if (decl->isLambda() && survey().operations.contains(decl)) lambdas.passCaptures(record, decl);
  const clang::CXXDestructorDecl* destructor = decl->getDestructor();
  if (destructor != nullptr && destructor->isUserProvided() && !hasEmptyBody(destructor) && !isValue) {
    record.writtenDestructor = function(destructor);
  }
}

void Importer::checkSameDefinition(const clang::CXXRecordDecl* decl) {
  const auto outline = [](Importer& importer, const clang::CXXRecordDecl* definition) {
    std::string text =
        std::to_string(importer.context().getASTRecordLayout(definition).getSize().getQuantity());
    for (const auto& base : definition->bases()) text += ":" + importer.spell(base.getType());
    for (const auto* field : definition->fields())
      text += ";" + importer.spell(field->getType()) + " " + field->getNameAsString();
    return text;
  };
  for (const auto [importer, twin] : everywhere(decl)) {
    if (importer == this || !twin->hasDefinition()) continue;
    const clang::CXXRecordDecl* other = twin->getDefinition();
    if (outline(*importer, other) == outline(*this, decl)) continue;
    linker.diagnostics.error({importer->locate(other),
                              quote(displayName(decl)) + " has two different definitions",
                              {{locate(decl), "the other definition is here"},
                               {{}, "rename one, or put it in an anonymous namespace"}}});
  }
}

Field* Importer::field(const clang::FieldDecl* decl) {
  const Record* parent = type(tagType(decl->getParent()))->record;
  const bool isKnown = parent != nullptr && decl->getFieldIndex() < parent->fields.size();
  return isKnown ? parent->fields[decl->getFieldIndex()] : nullptr;
}

}  // namespace inlay::frontend
