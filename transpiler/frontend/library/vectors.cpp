// The constructors of std::vector and the members that change its size, as those of
// builtins/inlay/vector.hpp.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {

clang::QualType BodyImporter::deviceRange(clang::QualType range) {
  const LibraryClass kind = classify(range);
  const char* name = kind == LibraryClass::Span ? "span" : kind == LibraryClass::Hashed ? "hashed" : "vector";
  return importer_.builtinClass(name, elementOf(range));
}

Expr* BodyImporter::vectorMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method,
                                 Expr* object, Arguments arguments) {
  const clang::QualType vector = tagType(method->getParent());
  const clang::QualType element = elementOf(vector);
  const std::string name =
      method->getOverloadedOperator() == clang::OO_Equal ? "operator_assign" : simpleName(method).str();
  const std::size_t positions = name == "erase" ? 2 : name == "insert" || name == "emplace" ? 1 : 0;
  std::vector<clang::QualType> types = {element};
  for (const auto [position, parameter] : llvm::enumerate(method->parameters())) {
    clang::QualType type = parameter->getType();
    if (position < positions) {
      type = context_.getPointerType(element.withConst());
    } else if ((name == "operator_assign" || name == "swap") &&
               classify(type.getNonReferenceType()) == LibraryClass::Vector) {
      const clang::QualType own =
          deviceRange(vector).withCVRQualifiers(type.getNonReferenceType().getCVRQualifiers());
      type = type->isLValueReferenceType() ? context_.getLValueReferenceType(own) : own;
    }
    types.push_back(type);
  }
  if (!hasPlainAllocator(method->getParent()) || importer_.unit->builtin("vector_" + name, types) == nullptr)
    return nullptr;
  std::vector<Expr*> operands = {object};
  llvm::append_range(operands, exprs(arguments));
  Expr* call = callBuiltin("vector_" + name, types, std::move(operands), source);
  call->runsRightToLeft = name == "operator_assign" && llvm::isa<clang::CXXOperatorCallExpr>(source);
  return source->getType()->isVoidType() ? program_.convert(call, program_.voidType())
                                         : asElement(call, source);
}

Expr* BodyImporter::vectorConstruct(const clang::CXXConstructExpr* source) {
  const clang::CXXConstructorDecl* constructor = source->getConstructor();
  const clang::CXXRecordDecl* vector = constructor->getParent();
  if (isDeviceVector(vector)) return nullptr;
  if (!hasPlainAllocator(vector))
    return error(source,
                 "the device cannot make a vector with " + quote(importer_.spell(allocatorOf(vector))),
                 "use std::allocator");
  Arguments arguments(source->getArgs(), source->getNumArgs());
  if (!arguments.empty() && isSameUnqualifiedType(arguments.back()->getType(), allocatorOf(vector)))
    arguments = arguments.drop_back();
  std::vector<clang::QualType> types = {elementOf(tagType(vector))};
  for (std::size_t i = 0; i < arguments.size(); ++i) types.push_back(constructor->getParamDecl(i)->getType());
  if (!arguments.empty() && !isSameUnqualifiedType(arguments[0]->getType(), tagType(vector)))
    return callBuiltin(types[1]->isIntegerType() ? "vector_filled" : "vector_of", types, exprs(arguments),
                       source);
  return constructLike(source, deviceRange(tagType(vector)));
}

Expr* BodyImporter::constructLike(const clang::CXXConstructExpr* source, clang::QualType own) {
  const bool copies =
      source->getNumArgs() != 0 &&
      isSameUnqualifiedType(source->getArg(0)->getType(), tagType(source->getConstructor()->getParent()));
  const bool moves = copies && source->getConstructor()->getParamDecl(0)->getType()->isRValueReferenceType();
  const auto twin =
      llvm::find_if(own->getAsCXXRecordDecl()->ctors(), [&](const clang::CXXConstructorDecl* other) {
        return moves    ? other->isMoveConstructor()
               : copies ? other->isCopyConstructor()
                        : other->isDefaultConstructor();
      });
  return directCall(importer_.function(*twin), exprs({source->getArgs(), copies ? 1U : 0U}), source);
}

}  // namespace inlay::frontend
