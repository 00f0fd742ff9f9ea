#include "frontend/import/body.hpp"
#include "support/text.hpp"

namespace inlay::frontend {

std::string describeUnsupported(const clang::Stmt* code) {
  using clang::Stmt;
  switch (code->getStmtClass()) {
    case Stmt::AtomicExprClass: return "this atomic built-in function";
    case Stmt::StmtExprClass: return "a statement expression";
    case Stmt::AddrLabelExprClass:
    case Stmt::IndirectGotoStmtClass: return "a computed goto";
    case Stmt::VAArgExprClass: return quote("va_arg");
    case Stmt::CXXTypeidExprClass: return "this use of " + quote("typeid");
    case Stmt::CompoundLiteralExprClass: return "this compound literal";
    case Stmt::BinaryConditionalOperatorClass: return quote("?:") + " without its middle operand";
    case Stmt::ShuffleVectorExprClass:
    case Stmt::ConvertVectorExprClass:
    case Stmt::ExtVectorElementExprClass: return "an operation on the host's vector types";
    case Stmt::CoawaitExprClass:
    case Stmt::CoyieldExprClass:
    case Stmt::CoreturnStmtClass:
    case Stmt::CoroutineBodyStmtClass: return "a coroutine";
    default: return llvm::isa<clang::Expr>(code) ? "this expression" : "this statement";
  }
}

}  // namespace inlay::frontend
