#include "check/curious_bases.hpp"

#include "analysis/touches.hpp"

namespace inlay {

CuriousBases::CuriousBases(const CallGraph& graph) {
  graph.forEachExpr([&](const Expr* expr) {
    Record* base = expr->isCast(CastKind::ToDerived) ? targetTypeOf(*expr->operand())->record : nullptr;
    if (base != nullptr && base->namesDerived && !base->isPolymorphic)
      derived_[base] = targetTypeOf(*expr)->record;
  });
}

std::optional<CuriousBases::Whole> CuriousBases::wholeOf(const Type* base) const {
  if (!derived_.contains(base->record)) return std::nullopt;
  Whole whole{{base->record}};
  for (auto step = derived_.find(base->record); step != derived_.end(); step = derived_.find(step->second)) {
    const auto part = std::ranges::find(step->second->bases, step->first, &Base::record);
    if (part == step->second->bases.end()) return std::nullopt;
    whole.hostOffset += part->hostOffset;
    whole.classes.push_back(step->second);
  }
  return whole;
}

void passWhole(Program& program, Kernel& kernel, Argument& argument, const CuriousBases::Whole& whole) {
  Variable* base = argument.parameter;
  const auto typeOf = [&](Record* record) {
    return program.qualifiedLike(program.typeOf(record), base->type->element);
  };
  argument.parameter = program.add(*base);
  argument.parameter->type = program.referenceTo(typeOf(whole.classes.back()));
  std::ranges::replace(kernel.function->parameters, base, argument.parameter);
  Expr* part = program.place(argument.parameter);
  for (std::size_t i = whole.classes.size() - 1; i-- > 0;)
    part = program.cast(CastKind::ToBase, part, typeOf(whole.classes[i]));
  base->storage = Storage::Local;
  base->isIncidental = true;
  base->name = "base";
  kernel.function->body.insert(kernel.function->body.begin(), program.declare(base, part));
}

}  // namespace inlay
