#include "lower/constructors.hpp"
#include "lower/kernel_parameters.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

using Lower = Trees;

TEST_F(Lower, AConstructorOfPlainDataBecomesAFunction) {
  Record* box = program.record("Box", {{"size", integer}});
  Variable* size = program.parameter("size", integer);
  Function* constructor = function("Box", program.typeOf(box), {size});
  constructor->kind = FunctionKind::Constructor;
  constructor->self = program.parameter("self", program.referenceTo(constructor->result));
  constructor->initializer = program.node(ExprKind::Aggregate, constructor->result, {read(size)});
  Variable* made = local("box", constructor->result);
  entry().body = {program.declare(made, call(constructor, {number(3)})),
                  program.store(element(number(0)), program.load(program.member(at(made), box->fields[0])))};
  lowerConstructors(program, kernels, diagnostics);
  EXPECT_EQ(printed(entry()) + printed(*constructor), R"({
  Box box = makeBox(3);
  out[0] = box.size;
}
{
  return Box{size};
}
)");
}

TEST_F(Lower, AKernelStoresItsResult) {
  entry().result = integer;
  entry().body = {returning(number(7))};
  passByValue(program, kernel());
  EXPECT_EQ(kernel().result, integer);
  EXPECT_EQ(printed(entry()), R"({
  {
    int value = 7;
    *result = value;
    return;
  }
}
)");
}

}  // namespace
}  // namespace inlay
