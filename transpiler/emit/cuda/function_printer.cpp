#include "emit/cuda/function_printer.hpp"

#include <llvm/ADT/StringRef.h>

#include <span>
#include <utility>

#include "analysis/effects.hpp"
#include "emit/cuda/line_directives.hpp"
#include "emit/cuda/spell.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLongestTrailingComment = 60;
constexpr std::size_t kLongestOrigins = 92;

/// nvcc warns of a variable that is set and never read.
std::string unusedMark(Usage& usage, const Variable& variable) {
  const Usage::Facts& facts = usage.of(&variable);
  const bool isIdle = variable.storage == Storage::Local ? !needsDestruction(variable.type) : facts.uses > 0;
  return !facts.isRead && isIdle && !variable.type->isReference() ? "[[maybe_unused]] " : "";
}

std::string declaratorOf(const Variable& variable) {
  return (variable.isRestricted ? "INLAY_RESTRICT " : "") + variable.name;
}

std::string parameterList(Function& function, const Overloads& overloads) {
  Usage usage(function, nullptr);
  std::vector<std::string> parameters;
  for (const Variable* parameter :
       std::span(function.parameters).subspan(function.isMemberOperator() ? 1 : 0)) {
    const bool isAnonymous = parameter->name.starts_with("unnamed") && usage.of(parameter).uses == 0;
    parameters.push_back((parameter->isGridConstant ? "__grid_constant__ " : unusedMark(usage, *parameter)) +
                         spell(parameter->type, isAnonymous ? "" : declaratorOf(*parameter)));
  }
  if (const auto tag = overloads.tagType(function)) parameters.push_back(*tag);
  return "(" + join(parameters) + ")";
}

/// It would be two arguments of a macro.
bool hasOpenComma(std::string_view text) {
  int depth = 0;
  return std::ranges::any_of(text, [&](char c) {
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    return (c == ',' && depth == 0) || c == '"' || c == '\'';
  });
}

std::string macroOf(const Stmt& loop) {
  if (loop.schedule == Schedule::Abreast) return "INLAY_FOR_ABREAST";
  if (loop.schedule == Schedule::Runs) return "INLAY_FOR_RUNS";
  if (loop.schedule == Schedule::Lanes) return "INLAY_FOR_LANES";
  const std::string macro = loop.schedule == Schedule::Tiled ? "INLAY_FOR_2D"
                            : columnsOf(loop) != nullptr     ? "INLAY_FOR_CELLS"
                                                             : "INLAY_FOR";
  return macro + (loop.entryTest != nullptr ? "_IN_STEP" : "");
}

bool mayOverflow(const Stmt& loop) {
  return loop.variable->type->count < 64 && columnsOf(loop) == nullptr && loop.schedule != Schedule::Lanes &&
         (!loop.expr->is(ExprKind::Literal) || loop.expr->integer > (1 << 30));
}

/// The `i = 0` of `for (i = 0; ...)`.
bool startsLoop(const Stmt& stmt, const Stmt& loop) {
  return loop.is(StmtKind::Loop) && loop.step != nullptr && stmt.is(StmtKind::Expression) &&
         stmt.expr->is(ExprKind::Assign) && stmt.location.file == loop.location.file &&
         stmt.location.line == loop.location.line && stmt.location.column >= loop.location.column;
}

class BodyPrinter {
 public:
  BodyPrinter(Function& function, PreambleNeeds& needs, const Overloads& overloads, bool mapsLines)
      : function_(function),
        needs_(needs),
        expressions_(needs, overloads, &function),
        usage_(function, nullptr) {
    if (mapsLines) lines_.emplace(function);
  }

  std::string print(const std::string& declarations) {
    if (std::ranges::any_of(function_.parameters, &Variable::isRestricted))
      needs_.words.insert("INLAY_RESTRICT");
    if (std::ranges::any_of(function_.parameters, &Variable::isGridConstant))
      needs_.words.insert("__grid_constant__");
    if (function_.initializer != nullptr) printInitializers(*function_.initializer);
    out_ += " {\n" + declarations;
    statements(function_.body);
    const bool returnsValue = function_.self == nullptr && !function_.result->is(TypeKind::Void);
    const std::string end = lines_ ? lineDirective(sourceLine(function_)) : "";
    if (returnsValue && fallsThrough(function_.body)) out_ += end + "__builtin_unreachable();\n";
    return std::move(out_) + end + "}\n";
  }

 private:
  void mapLine(const Stmt& stmt) {
    if (lines_) out_ += lines_->before(stmt, out_.back() != '\n');
  }

  /// For the `else if` or `while` that follows the closing brace.
  void mapLastBrace(const Stmt& stmt) {
    if (lines_) out_.insert(out_.size() - std::string_view("}\n").size(), lines_->before(stmt, false));
  }

  void printInitializers(const Expr& whole) {
    const Record& record = *function_.result->record;
    std::vector<std::string> list;
    const auto add = [&](const std::string& name, const Expr& value, const Type* type) {
      if (!name.empty() && !value.is(ExprKind::Uninitialized))
        list.push_back(name + expressions_.memberInitializer(value, type));
    };
    if (whole.is(ExprKind::Construct)) add(record.name, whole, whole.type);
    for (std::size_t i = 0; whole.is(ExprKind::Aggregate) && i < whole.operands.size(); ++i) {
      const Field* field = whole.field != nullptr    ? whole.field
                           : i < record.bases.size() ? nullptr
                                                     : record.fields[i - record.bases.size()];
      add(field != nullptr ? field->name : record.bases[i].record->name, *whole.operand(i),
          field != nullptr ? field->type : whole.operand(i)->type);
    }
    if (!list.empty()) out_ += " : " + join(list);
  }

  std::string declaration(const Stmt& stmt) {
    const Variable& variable = *stmt.variable;
    if (variable.isRestricted) needs_.words.insert("INLAY_RESTRICT");
    const std::string alignment =
        variable.alignment != 0 ? "alignas(" + std::to_string(variable.alignment) + ") " : "";
    return alignment + unusedMark(usage_, variable) + spell(variable.type, declaratorOf(variable)) +
           expressions_.initializer(*stmt.expr, variable.type);
  }

  void statements(const Block& block) {
    std::vector<std::size_t> headers(block.size());
    std::vector<bool> isInHeader(block.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
      headers[i] = headerLength(block, i);
      if (i > 0 && startsLoop(*block[i - 1], *block[i])) headers[i] = 1;
      std::fill_n(isInHeader.begin() + static_cast<std::ptrdiff_t>(i - headers[i]), headers[i], true);
    }
    bool needsStatement = false;  // a label cannot end a block
    for (std::size_t i = 0; i < block.size(); ++i) {
      const Stmt& stmt = *block[i];
      if (isInHeader[i] || (i > 0 && continuesOrigins(*block[i - 1], stmt))) continue;
      if (stmt.isTrailing && i > 0 && !block[i - 1]->is(StmtKind::Comment) && !endsInComment_) {
        out_.back() = ' ';
      }
      endsInComment_ = stmt.is(StmtKind::Comment);
      statement(stmt, std::span(block).subspan(i - headers[i], headers[i]));
      if (!stmt.is(StmtKind::Comment)) needsStatement = stmt.is(StmtKind::Label) || stmt.is(StmtKind::Case);
    }
    if (needsStatement) out_ += ";\n";
  }

  /// The calls that one statement came through share a line, as far as they fit.
  bool continuesOrigins(const Stmt& earlier, const Stmt& comment) {
    const auto fileOf = [](const Stmt& stmt) {
      const bool isOrigin = stmt.is(StmtKind::Comment) && !stmt.isWritten && stmt.text.ends_with(')');
      return isOrigin ? llvm::StringRef(stmt.text).rsplit(" (").second.rsplit(':').first : "";
    };
    if (fileOf(earlier).empty() || fileOf(comment).empty() || lines_) return false;
    std::string text = comment.text;
    if (fileOf(earlier) == fileOf(comment)) text.erase(text.rfind(" (") + 2, fileOf(comment).size());
    if (out_.size() - out_.rfind('\n', out_.size() - 2) + text.size() > kLongestOrigins) return false;
    out_.back() = ',';
    out_ += " " + commentText(text) + "\n";
    return true;
  }

  /// A lone simple statement goes without braces.
  void body(const Block& block, bool mayBeBare) {
    const auto isSimpleStatement = [](const Stmt& stmt) {
      return (stmt.is(StmtKind::Expression) && !stmt.expr->is(ExprKind::Fail)) || stmt.is(StmtKind::Return) ||
             stmt.is(StmtKind::Break) || stmt.is(StmtKind::Continue) || stmt.is(StmtKind::Goto);
    };
    const bool isBare = mayBeBare && block.size() == 1 && isSimpleStatement(*block[0]);
    out_ += isBare ? " " : " {\n";
    statements(block);
    if (!isBare) out_ += "}\n";
    endsInComment_ = false;
  }

  void branch(const Stmt& stmt, bool isChained) {
    out_ += "if (" + expressions_.condition(*stmt.expr) + ")";
    body(stmt.body, stmt.orElse.empty() && !isChained);
    if (stmt.orElse.empty()) return;
    const bool goesOn = stmt.orElse.size() == 1 && stmt.orElse[0]->is(StmtKind::If);
    if (goesOn) mapLastBrace(*stmt.orElse[0]);
    out_.back() = ' ';
    out_ += goesOn ? "else " : "else";
    if (goesOn) return branch(*stmt.orElse[0], true);
    body(stmt.orElse, false);
  }

  void loop(const Stmt& stmt, std::span<Stmt* const> header) {
    std::string start;
    if (!header.empty() && header[0]->is(StmtKind::Expression))
      start = expressions_.statement(*header[0]->expr);
    for (const Stmt* declared : header) {
      if (declared->variable == nullptr) break;
      start += start.empty() ? declaration(*declared)
                             : ", " + declared->variable->name +
                                   expressions_.initializer(*declared->expr, declared->variable->type);
    }
    const std::string condition = stmt.expr != nullptr ? expressions_.condition(*stmt.expr) : "";
    if (header.empty() && stmt.step == nullptr) {
      out_ += "while (" + (condition.empty() ? "true" : condition) + ")";
    } else {
      out_ += "for (" + start + "; " + condition + "; " +
              (stmt.step != nullptr ? expressions_.statement(*stmt.step) : "") + ")";
    }
    body(stmt.body, true);
  }

  void packedLoop(const Stmt& loop) {
    const Stmt& inner = columnsOf(loop) != nullptr ? *columnsOf(loop) : loop;
    const Type* index = loop.variable->type;
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    for (const Stmt* dimension : &inner == &loop ? std::vector{&loop} : std::vector{&loop, &inner}) {
      parameters.push_back(spell(index, dimension->variable->name));
      arguments.push_back(expressions_.argument(*dimension->expr, index));
    }
    arguments.insert(arguments.end(), {expressions_.value(*loop.entryTest), "inlay_body"});
    Block code;
    for (Stmt* stmt : inner.body) {
      if (stmt->variable == nullptr || !stmt->variable->isPack) {
        code.push_back(stmt);
        continue;
      }
      parameters.push_back("inlay_pack<" + spell(stmt->variable->type->element->unqualified) + ", " +
                           decimal(loop.packWidth) + "> " + stmt->variable->name);
      arguments.push_back(expressions_.value(*stmt->expr));
    }
    // A jump must not pass the lambda's declaration.
    const bool needsBraces =
        contains(function_.body, StmtKind::Label) || contains(function_.body, StmtKind::Case);
    out_ +=
        std::string(needsBraces ? "{\n" : "") + "const auto inlay_body = [&](" + join(parameters) + ") {\n";
    statements(code);
    mapLine(loop);
    const std::string function = loop.schedule == Schedule::Tiled ? "inlay_for_packs_2d"
                                 : &inner != &loop                ? "inlay_for_packs_cells"
                                                                  : "inlay_for_packs";
    needs_.words.insert(function);
    out_ += "};\n" + function + "<" + spell(index) + ", " + decimal(loop.packWidth) + ">(" + join(arguments) +
            ");\n";
    if (needsBraces) out_ += "}\n";
    endsInComment_ = false;
  }

  void parallelLoop(const Stmt& stmt) {
    needs_.narrowIndex |= mayOverflow(stmt);
    if (stmt.packWidth != 0) return packedLoop(stmt);
    needs_.words.insert(macroOf(stmt));
    const auto argument = [&](const Expr& expr) {
      const std::string text = expressions_.value(expr);
      return ", " + (hasOpenComma(text) ? "(" + text + ")" : text);
    };
    const auto dimension = [&](const Stmt& loop) {
      return ", " + loop.variable->name + argument(*loop.expr);
    };
    const Stmt* columns = columnsOf(stmt);
    if (columns == nullptr && stmt.schedule != Schedule::Runs && contains(stmt.body, StmtKind::ParallelFor))
      throw InternalError("a parallel loop is inside another");
    out_ += macroOf(stmt) + "(" + spell(stmt.variable->type) + dimension(stmt);
    if (columns != nullptr) out_ += dimension(*columns);
    out_ += (stmt.entryTest != nullptr ? argument(*stmt.entryTest) : "") + ")";
    body(columns != nullptr ? columns->body : stmt.body, false);
  }

  std::string returned(const Expr& value) {
    // Naming the local lets the compiler build it in the caller's place, as the host's does.
    const bool mayElide = value.is(ExprKind::Construct) && value.isImplicit && value.function->copiesObject &&
                          value.operand()->variable != nullptr &&
                          value.operand()->variable->storage == Storage::Local &&
                          !value.operand()->variable->type->isReference();
    return mayElide ? value.operand()->variable->name : expressions_.argument(value, function_.result);
  }

  /// The glue finds a barrier by its comment, and the CPU device names that place if threads get stuck there.
  void endStatement(const Expr& root) {
    std::string comment =
        root.is(ExprKind::Fail) && root.text.size() <= kLongestTrailingComment ? root.text : "";
    forEachExpr(&root, [&](const Expr* expr) {
      if (threadUseOf(*expr) == ThreadUse::Synchronisation && expr->location.inUserCode())
        comment = expr->location.brief();
    });
    endsInComment_ = !comment.empty();
    out_ += endsInComment_ ? ";  // " + commentText(comment) + "\n" : ";\n";
  }

  void statement(const Stmt& stmt, std::span<Stmt* const> header) {
    if (stmt.isLoop() && !stmt.text.empty()) out_ += stmt.text + "\n";
    if (stmt.is(StmtKind::Expression) && stmt.expr->is(ExprKind::Fail) &&
        stmt.expr->text.size() > kLongestTrailingComment)
      out_ += "// " + commentText(stmt.expr->text) + "\n";
    if (!stmt.is(StmtKind::DoWhile)) mapLine(stmt);
    switch (stmt.kind) {
      case StmtKind::Expression:
        out_ += expressions_.statement(*stmt.expr);
        endStatement(*stmt.expr);
        break;
      case StmtKind::Declare:
        out_ += declaration(stmt);
        endStatement(*stmt.expr);
        break;
      case StmtKind::Scope: body(stmt.body, false); break;
      case StmtKind::If: branch(stmt, false); break;
      case StmtKind::Loop: loop(stmt, header); break;
      case StmtKind::DoWhile:
        out_ += "do";
        body(stmt.body, false);
        mapLastBrace(stmt);
        out_ += "while (" + expressions_.condition(*stmt.expr) + ");\n";
        break;
      case StmtKind::ParallelFor: parallelLoop(stmt); break;
      case StmtKind::Switch:
        out_ += "switch (" + expressions_.value(*stmt.expr) + ")";
        body(stmt.body, false);
        break;
      case StmtKind::Case:
        out_ += stmt.expr != nullptr ? "case " + expressions_.argument(*stmt.expr, stmt.expr->type) + ":\n"
                                     : "default:\n";
        break;
      case StmtKind::Label: out_ += stmt.label->name + ":\n"; break;
      case StmtKind::Goto: out_ += "goto " + stmt.label->name + ";\n"; break;
      case StmtKind::Break: out_ += "break;\n"; break;
      case StmtKind::Continue: out_ += "continue;\n"; break;
      case StmtKind::Return:
        out_ += stmt.expr != nullptr ? "return " + returned(*stmt.expr) : "return;\n";
        if (stmt.expr != nullptr) endStatement(*stmt.expr);
        break;
      case StmtKind::Suspend: throw InternalError("a suspension is being printed");
      case StmtKind::Comment: out_ += "// " + commentText(stmt.text) + "\n"; break;
    }
  }

  Function& function_;
  PreambleNeeds& needs_;
  ExpressionPrinter expressions_;
  Usage usage_;
  std::optional<LineMapper> lines_;
  std::string out_;
  bool endsInComment_ = false;
};

}  // namespace

const Record* ownerOf(const Function& function) {
  if (function.isMemberOperator()) return function.parameters[0]->type->element->record;
  return function.self != nullptr ? function.self->type->element->record : nullptr;
}

std::string printSignature(Function& function, const Overloads& overloads, bool isQualified) {
  const Record* owner = ownerOf(function);
  const std::string scope = owner != nullptr && isQualified ? owner->name + "::" : "";
  if (function.self != nullptr)
    return scope + (function.kind == FunctionKind::Destructor ? "~" : "") + owner->name +
           parameterList(function, overloads);
  const bool isConst = owner != nullptr && function.parameters[0]->type->element->isConst;
  const std::string name = function.symbol.empty() ? function.name : "operator" + function.symbol;
  return spell(function.result->unqualified,
               scope + name + parameterList(function, overloads) + (isConst ? " const" : ""));
}

std::string printKernelSignature(Function& function) {
  std::vector<std::string> bounds;
  std::ranges::transform(function.launchBounds, std::back_inserter(bounds), decimal);
  return "extern \"C\" __global__ void " +
         (bounds.empty() ? "" : "__launch_bounds__(" + join(bounds) + ") ") + function.name +
         parameterList(function, {});
}

std::string printBody(Function& function, PreambleNeeds& needs, const Overloads& overloads,
                      const std::string& declarations, bool mapsLines) {
  return BodyPrinter(function, needs, overloads, mapsLines).print(declarations);
}

}  // namespace inlay
