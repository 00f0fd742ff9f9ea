// GNU case ranges and statement expressions are refused.
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT int caseRange(int x) {
  switch (x) {
    case 1 ... 9: return 1;  // error: a range of cases is not supported
    default: return 0;
  }
}

INLAY_ENTRY_POINT int statementExpression(int x) {
  return ({ x + 1; });  // error: a statement expression is not supported
}
