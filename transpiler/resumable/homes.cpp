#include "resumable/homes.hpp"

#include <map>

#include "ir/flow.hpp"
#include "ir/temporaries.hpp"
#include "ir/walk.hpp"

namespace inlay {

const Type* homeType(Program& program, const Type* type) {
  if (type->isReference()) return program.pointerTo(type->element);
  type = program.qualified(type, false, type->withoutArrays()->isVolatile);
  return type->is(TypeKind::Array) ? program.wrapped(type) : type;
}

Expr* storable(Program& program, Expr* value) { return value->isPlace ? program.addressOf(value) : value; }

Expr* storeInHome(Program& program, Expr* home, const Type* type, Expr* initializer) {
  Expr* value = type->is(TypeKind::Array) ? program.node(ExprKind::Aggregate, home->type, {initializer})
                                          : storable(program, initializer);
  if (isSimple(home->type)) return program.assign(home, value);
  return program.node(ExprKind::ConstructAt, program.pointerTo(home->type), {program.addressOf(home), value});
}

Expr* viewOfHome(Program& program, Expr* home, const Type* type) {
  if (type->isReference()) return program.deref(program.load(home));
  return type->is(TypeKind::Array) && home->type->record != nullptr
             ? program.member(home, home->type->record->fields[0])
             : home;
}

Block hoist(Program& program, Block& code, const std::vector<Variable*>& variables) {
  Block declarations;
  std::map<const Variable*, Variable*> homes;
  for (const Variable* variable : variables) {
    if (homes.contains(variable)) continue;
    Variable* home = homes[variable] = program.add(*variable);
    home->type = homeType(program, variable->type);
    home->isIncidental = home->inLoopHeader = false;
    // CUDA's compiler cannot tell that each path sets it.
    declarations.push_back(program.declare(home, program.zero(home->type)));
  }
  forEachExpr(code, [&](Expr*& expr) {
    if (const auto home = homes.find(expr->variable); home != homes.end())
      expr = viewOfHome(program, program.place(home->second, expr->location), expr->variable->type);
  });
  forEachStmt(code, [&](Stmt* stmt) {
    const auto home = homes.find(stmt->variable);
    if (home == homes.end()) return;
    const Type* type = stmt->variable->type;
    *stmt = stmt->expr->is(ExprKind::Uninitialized)
                ? *program.scope({})
                : *program.evaluate(
                      storeInHome(program, program.place(home->second, stmt->location), type, stmt->expr));
  });
  return declarations;
}

namespace {

void encloseLoopHeaders(Program& program, Block& body) {
  forEachBlock(body, [&](Block& block) {
    const Block flat = std::exchange(block, {});
    for (std::size_t i = 0; i < flat.size(); ++i) {
      block.push_back(flat[i]);
      const auto header = static_cast<std::ptrdiff_t>(headerLength(flat, i));
      if (header == 0) continue;
      Stmt* scope = program.scope(Block(block.end() - header - 1, block.end()));
      block.erase(block.end() - header, block.end());
      block.back() = scope;
    }
  });
}

void nameExtendedTemporaries(Program& program, Block& body) {
  forEachBlock(body, [&](Block& block) {
    for (Stmt* stmt : std::exchange(block, {})) {
      const bool extends =
          stmt->is(StmtKind::Declare) && stmt->variable->type->isReference() && isInTemporary(*stmt->expr);
      for (Expr** part = &stmt->expr; extends;) {
        Expr*& place = *part;
        if (place->is(ExprKind::Comma)) {
          block.push_back(program.evaluate(place->operand(0)));
          place = place->operand(1);
        } else if (place->is(ExprKind::Temporary)) {
          Variable* object = program.add(*stmt->variable);
          object->type = program.unqualified(place->type);
          stmt->variable->isIncidental = true;
          block.push_back(program.declare(object, place->operand()));
          place = program.place(object, place->location);
          break;
        } else {
          part = place->operands.data();
        }
      }
      block.push_back(stmt);
    }
  });
}

}  // namespace

void spellOutScopes(Program& program, Block& body) {
  encloseLoopHeaders(program, body);
  nameExtendedTemporaries(program, body);
}

}  // namespace inlay
