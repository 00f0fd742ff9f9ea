#include "bind/bind.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

/// struct Step { virtual int of() const = 0; }, with the implementations One and Two, which return 1 and 2.
class Bind : public Trees, public Bodies {
 protected:
  Bind() {
    step->isPolymorphic = step->isAbstract = true;
    for (const Int value : {1, 2}) {
      Record* record = classes.emplace_back(program.record(value == 1 ? "One" : "Two"));
      record->isPolymorphic = true;
      record->ancestors = {step};
      (bodies[record] = method(record))->body = {returning(number(value))};
    }
    Variable* object = program.parameter("step", program.referenceTo(program.typeOf(step)));
    Expr* value = call(method(step), {at(object)});
    value->kind = ExprKind::VirtualCall;
    entry().parameters.push_back(object);
    entry().body = {program.store(element(number(0)), value)};
  }

  Function* method(Record* owner) {
    Function* made =
        function("of", integer, {program.parameter("self", program.referenceTo(program.typeOf(owner)))});
    made->kind = FunctionKind::Method;
    made->parent = owner;
    made->isVirtual = true;
    return made;
  }

  /// What the entry point calls, once Step is bound so.
  Function& calleeUnder(const Binding& binding) {
    Settings settings;
    settings.variants.emplace_back().interfaces[step] = binding;
    const std::vector<Function*> entries = {&entry()};
    kernels = bindKernels(program, {entries, settings, *this}, {}, diagnostics).kernels;
    return *entry().body.at(0)->expr->operand(1)->function;
  }

  void define(Function& /*function*/) override {}
  std::vector<Function*> overriders(const Record& record, const Function& /*method*/) override {
    return {bodies.at(record.origin)};
  }
  std::vector<Record*> implementations(const Record& /*interface*/) override { return classes; }
  Binding callables(const Type& /*holder*/) override { return {}; }
  Record* holderOf(const Record& /*interface*/, const Record& /*functor*/) override { return nullptr; }
  Record* holderOf(const Record& /*interface*/, const Function& /*function*/) override { return nullptr; }
  Function* functionOf(const Record& /*closure*/) override { return nullptr; }

  Record* step = program.record("Step");
  std::vector<Record*> classes;
  std::map<const Record*, Function*> bodies;
};

TEST_F(Bind, OneClassMakesACallDirect) {
  EXPECT_EQ(printed(calleeUnder({.classes = {classes[1]}})), R"({
  return 2;
}
)");
}

TEST_F(Bind, ASetMakesItASwitch) {
  EXPECT_EQ(printed(calleeUnder({.classes = classes, .isSet = true})), R"({
  switch (tagOf<Kind>(&self)) {
    case Kind::One: {
      One& one = *untagged<One>(&self);
      return One_of(one);
    }
    case Kind::Two: {
      Two& two = *untagged<Two>(&self);
      return Two_of(two);
    }
    default:
      INLAY_FAIL(1);  // called 'of' through a null pointer
  }
}
)");
}

}  // namespace
}  // namespace inlay
