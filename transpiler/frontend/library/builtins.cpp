// Calls of the C library and of the compiler's built-in functions.
#include <clang/Basic/Builtins.h>
#include <llvm/Support/Regex.h>

#include "frontend/import/body.hpp"
#include "frontend/import/linking.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/ownership.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::isa;
using Names = std::set<std::string_view>;

const Names kClassifiers = {"isnan", "isinf", "isfinite", "signbit"};
const Names kIdentities = {"move",    "forward", "move_if_noexcept",        "as_const",      "forward_like",
                           "launder", "expect",  "expect_with_probability", "assume_aligned"};

const clang::Expr* beforeVoidCasts(const clang::Expr* pointer) {
  pointer = pointer->IgnoreParens();
  while (pointer->getType()->isVoidPointerType() && isa<clang::CastExpr>(pointer) &&
         llvm::cast<clang::CastExpr>(pointer)->getCastKind() != clang::CK_LValueToRValue)
    pointer = llvm::cast<clang::CastExpr>(pointer)->getSubExpr()->IgnoreParens();
  return pointer;
}

/// The linker prefers a project's own version of a math function to the C library's.
bool hasOwnVersion(Importer& importer, const clang::FunctionDecl* callee) {
  if (!callee->isExternC()) return false;
  const std::optional<Intrinsic> known = builtinIntrinsic(simpleName(callee));
  if (!known || !known->isPure()) return false;
  const auto [home, definition] = findDefinition(importer.everywhere(callee)).found;
  return definition != nullptr && !home->unit->isLibrary(definition);
}

}  // namespace

std::optional<Intrinsic> builtinIntrinsic(llvm::StringRef name) {
  const Operation* operation = operationForLibrary(name);
  if (operation == nullptr) return std::nullopt;
  return Intrinsic{Intrinsic::Kind::Function, operation->spelling, operation->effect, true};
}

Expr* BodyImporter::callBuiltin(const std::string& name, llvm::ArrayRef<clang::QualType> types,
                                std::vector<Expr*> arguments, const clang::Expr* source) {
  const clang::FunctionDecl* builtin = importer_.unit->builtin(name, types);
  if (builtin == nullptr) return error(source, quote(name) + " is not supported on the device");
  Function* callee = importer_.function(builtin);
  for (const auto [parameter, argument] : llvm::zip(callee->parameters, arguments)) {
    if (parameter->type->isArithmetic()) argument = program_.convert(argument, parameter->type);
  }
  return directCall(callee, std::move(arguments), source);
}

// Looks through the conversion to void*, which would lose what the pointer leads to.
Expr* BodyImporter::pointerFrom(const clang::Expr* source, clang::QualType wanted) {
  const Type* type = program_.pointerTo(importer_.type(wanted.getUnqualifiedType()));
  Expr* pointer = expr(beforeVoidCasts(source));
  return isSimilar(pointer->type, type) ? program_.convert(pointer, type)
                                        : program_.cast(CastKind::Reinterpret, pointer, type, false);
}

// A record that holds pointers is laid out differently on the device, so it is copied as elements, not bytes.
Expr* BodyImporter::memoryCall(const clang::CallExpr* source, llvm::StringRef name) {
  const auto pointee = [&](unsigned position) {
    const clang::Expr* pointer = beforeVoidCasts(source->getArg(position));
    return context_.getBaseElementType(pointer->getType()->getPointeeType()).getUnqualifiedType();
  };
  const clang::QualType element = pointee(0);
  if (element->isIncompleteType() || !isSameType(element, pointee(1))) return nullptr;
  const std::int64_t size = context_.getTypeSizeInChars(element).getQuantity();
  const std::optional<llvm::APSInt> bytes = source->getArg(2)->getIntegerConstantExpr(context_);
  const bool isWhole = !function_.location.inUserCode() || (bytes && bytes->getExtValue() % size == 0);
  if (!isWhole || (name == "memcpy" && isPlain(importer_.type(element)))) return nullptr;
  Expr* target = pointerFrom(source->getArg(0), element);
  Expr* from = pointerFrom(source->getArg(1), element);
  Expr* moved = callBuiltin("move_bytes_of", element, {target, from, expr(source->getArg(2))}, source);
  return program_.cast(CastKind::Reinterpret, moved, importer_.type(source->getType()));
}

Expr* BodyImporter::builtinCall(const clang::CallExpr* source, const clang::FunctionDecl* callee) {
  if (usesHeap(callee)) return heapCall(source, callee, "");
  // Eigen asks the processor, and only cuts its products into blocks by the answer.
  if (simpleName(callee) == "manage_caching_sizes" &&
      callee->getQualifiedNameAsString() == "Eigen::internal::manage_caching_sizes")
    return callBuiltin("cache_sizes", {},
                       exprs(Arguments(source->getArgs(), source->getNumArgs()).drop_front()), source);
  const unsigned id = callee->getBuiltinID();
  const bool isLibrary =
      importer_.unit->isLibrary(callee->getFirstDecl()) || importer_.unit->isLibrary(callee);
  if ((id == 0 && !isLibrary) || callee->isCXXInstanceMember()) return nullptr;
  const Configured marked = importer_.markings(callee);
  if (marked.intrinsic || marked.replacement || (!importer_.unit->isLibrary(callee) && callee->hasBody()) ||
      hasOwnVersion(importer_, callee))
    return nullptr;
  if (Expr* concurrent = concurrencyCall(source, callee)) return concurrent;
  llvm::StringRef name = simpleName(callee);
  const bool isC = name.consume_front("__builtin_") || callee->isExternC() ||
                   (callee->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
                    callee->hasAttr<clang::AsmLabelAttr>());
  const Arguments arguments(source->getArgs(), source->getNumArgs());
  const Type* type = importer_.type(source->getType());

  const auto afterAll = [&](Arguments ignored, Expr* value) {
    for (const clang::Expr* argument : llvm::reverse(ignored)) value = after(argument, value);
    return value;
  };
  if (id != 0 && kIdentities.contains(name)) return afterAll(arguments.drop_front(), expr(arguments[0]));
  if (id != 0 && (name == "addressof" || name == "__addressof"))
    return program_.addressOf(expr(arguments[0]));
  if (name == "is_constant_evaluated" || name == "__is_constant_evaluated" || name == "constant_p")
    return program_.literal(type, 0);
  if (isC && name == "assume") return program_.nothing();
  if (isC && name == "prefetch") return afterAll(arguments, program_.nothing());
  if (callee->isInStdNamespace() && name == "bit_cast")
    return program_.cast(CastKind::Bits, asValue(expr(arguments[0])), type, false);
  const bool makesOwner = !ownerFor(importer_, source->getType()).isNull();
  if (makesOwner && name == "make_shared" &&
      !llvm::cast<clang::ClassTemplateSpecializationDecl>(source->getType()->getAsCXXRecordDecl())
           ->getTemplateArgs()[0]
           .getAsType()
           ->isArrayType())
    return callOwnerBuiltin("make_shared", elementOf(source->getType()), callee, {}, arguments, source);
  if (name.ends_with("_pointer_cast") && name != "reinterpret_pointer_cast" && !makesOwner &&
      classify(source->getType()) == LibraryClass::SmartPointer &&
      ownerFor(importer_, arguments[0]->getType()).isNull()) {
    Expr* pointer = asValue(expr(arguments[0]));
    if (isSimilar(pointer->type, type) || pointer->is(ExprKind::Error))
      return program_.convert(pointer, type);
    const Record* from = pointer->type->element->record;
    const Record* to = type->element->record;
    if (from != nullptr && to != nullptr && from->isPolymorphic)
      return program_.cast(from->derivesFrom(*to)        ? CastKind::ToBase
                           : name.starts_with("dynamic") ? CastKind::Dynamic
                                                         : CastKind::ToDerived,
                           pointer, type, false);
  }
  if ((arguments.empty() && callee->isConstexpr()) ||
      (isC && (name.starts_with("huge_val") || name.starts_with("inf") || name.starts_with("nan")))) {
    if (Expr* value = evaluated(source); !value->is(ExprKind::Error)) return value;
  }
  if (isInlays(callee) && name == "as_iterator") return expr(arguments[0]);
  if (isInlays(callee) && name == "stateless") return blank(type, true);
  if (callee->isInStdNamespace() && name == "_Hash_bytes")
    return callBuiltin("hash_bytes", {}, exprs(arguments), source);
  if (!isC) return isInlays(callee) && name.starts_with("heap_") ? heapCall(source, callee, name) : nullptr;
  if (Expr* allocation = heapCall(source, callee, name)) return allocation;
  if (name == "memmove" || name == "memcpy") {
    if (Expr* moved = memoryCall(source, name)) return moved;
  }
  // std::equal takes this short cut, in which the checks would not see that addresses are compared.
  if (name == "memcmp" && !function_.location.inUserCode()) {
    const auto pointee = [&](unsigned i) {
      return beforeVoidCasts(arguments[i])->getType()->getPointeeType().getUnqualifiedType();
    };
    if (pointee(0)->isPointerType() && pointee(1)->isPointerType()) {
      return callBuiltin(
          "pointers_differ", {pointee(0), pointee(1)},
          {pointerFrom(arguments[0], pointee(0)), pointerFrom(arguments[1], pointee(1)), expr(arguments[2])},
          source);
    }
  }
  if (name == "complex") return program_.node(ExprKind::Aggregate, type, exprs(arguments));

  if (std::optional<Intrinsic> intrinsic = builtinIntrinsic(name)) {
    Function* function =
        program_.nativeFunction(name.str(), kClassifiers.contains(name) ? program_.boolType() : type);
    function->intrinsic = std::move(intrinsic);
    function->intrinsic->isBuiltin = !kClassifiers.contains(name);  // which are int on some systems
    std::vector<Expr*> operands = exprs(arguments);
    for (const Expr* operand : operands)
      function->parameters.push_back(program_.parameter("argument", operand->type));
    return program_.convert(program_.call(function, std::move(operands), locate(source)), type);
  }

  // The rest are written out in builtins.hpp, for the types of their last argument and their result.
  std::vector<clang::QualType> types;
  if (!arguments.empty()) {
    const clang::QualType last = arguments.back()->getType();
    const auto* complex = last->getAs<clang::ComplexType>();
    types.push_back(complex != nullptr      ? complex->getElementType()
                    : last->isPointerType() ? last->getPointeeType()
                                            : last);
    types.push_back(source->getType());
    for (const clang::Expr* argument : arguments) types.push_back(argument->getType());
  }
  const auto isWide = [&](clang::QualType number) { return context_.getTypeSize(number) > 64; };
  if (name.ends_with("_overflow") && llvm::any_of(types, isWide))
    return callBuiltin("wide_" + name.str(), types, exprs(arguments), source);
  static const llvm::Regex kTypedOverflow("^[su](add|sub|mul)l*_overflow$");
  if (kTypedOverflow.match(name))
    return callBuiltin(kTypedOverflow.sub("\\1_overflow", name), types, exprs(arguments), source);
  for (const llvm::StringRef spelled :
       {name, name.ends_with("f") || name.ends_with("l") ? name.drop_back() : name}) {
    if (importer_.unit->builtin(spelled.str(), types) == nullptr) continue;
    return program_.convert(callBuiltin(spelled.str(), types, exprs(arguments), source), type);
  }
  return nullptr;
}

}  // namespace inlay::frontend
