#include "frontend/host/lambdas.hpp"

#include <llvm/Support/xxhash.h>

#include <filesystem>

#include "frontend/host/closures.hpp"
#include "frontend/import/importer.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using clang::TemplateArgument;
using llvm::dyn_cast;
using llvm::isa;

/// Something in scope at a lambda that may differ between its instances.
struct Discriminator {
  std::string spelling;  // as the copy passes it to glue::Site
  TemplateArgument value;
};

void addTemplateParameters(const clang::TemplateParameterList& parameters,
                           llvm::ArrayRef<TemplateArgument> arguments, std::vector<Discriminator>& found) {
  for (const auto [parameter, argument] : llvm::zip(parameters, arguments)) {
    if (parameter->isImplicit() || simpleName(parameter).empty() ||
        isa<clang::TemplateTemplateParmDecl>(parameter))
      continue;
    found.push_back(
        {(isa<clang::TemplateTypeParmDecl>(parameter) ? "inlay::glue::Types<" : "inlay::glue::Values<") +
             parameter->getNameAsString() + (parameter->isParameterPack() ? "...>" : ">"),
         argument});
  }
}

void addFunctionParameters(const clang::FunctionDecl& function, const clang::FunctionDecl& pattern,
                           std::vector<Discriminator>& found) {
  const clang::FunctionTemplateDecl* described = pattern.getDescribedFunctionTemplate();
  if (described == nullptr || function.getTemplateSpecializationArgs() == nullptr) return;
  addTemplateParameters(*described->getTemplateParameters(),
                        function.getTemplateSpecializationArgs()->asArray(), found);
  // The template parameter of an `auto` parameter has no name.
  if (llvm::none_of(*described->getTemplateParameters(), std::mem_fn(&clang::Decl::isImplicit))) return;
  for (const auto [written, actual] : llvm::zip(pattern.parameters(), function.parameters())) {
    if (written->isParameterPack()) break;
    if (!simpleName(written).empty())
      found.push_back({"inlay::glue::Types<decltype(" + written->getNameAsString() + ")>",
                       TemplateArgument(actual->getType().getCanonicalType())});
  }
}

std::vector<Discriminator> discriminatorsOf(const clang::CXXRecordDecl* closure) {
  std::vector<Discriminator> found;
  // A member that is defined outside its class names the class's parameters anew.
  std::vector<const clang::TemplateParameterList*> renamed;
  for (const clang::DeclContext* scope = closure->getParent(); scope != nullptr; scope = scope->getParent()) {
    const auto* function = dyn_cast<clang::FunctionDecl>(scope);
    if (const clang::FunctionDecl* pattern =
            function != nullptr ? function->getTemplateInstantiationPattern() : nullptr) {
      addFunctionParameters(*function, *pattern, found);
      for (unsigned i = 0; i < pattern->getNumTemplateParameterLists(); ++i)
        renamed.push_back(pattern->getTemplateParameterList(i));
    }
    const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(scope);
    if (instance == nullptr || instance->isExplicitSpecialization()) continue;
    const clang::TemplateParameterList* parameters =
        instance->getTemplateInstantiationPattern()->getDescribedTemplateParams();
    if (!renamed.empty()) parameters = renamed.back();
    if (!renamed.empty()) renamed.pop_back();
    if (parameters != nullptr)
      addTemplateParameters(*parameters, instance->getTemplateInstantiationArgs().asArray(), found);
  }
  return found;
}

std::string nameOf(const clang::LambdaCapture& capture) {
  return capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "*this";
}

/// Whether a copy of what this reference leads to is as good on the device, where it saves a load.
bool canBeBorrowed(const clang::LambdaCapture& capture, const clang::LambdaExpr& lambda) {
  const clang::QualType declared = capture.getCapturedVar()->getType();
  const clang::QualType type = declared.getNonReferenceType();
  // Only a variable that is no reference has an evident class.
  if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
      record != nullptr && record->hasDefinition() && record->isPolymorphic())
    return !declared->isReferenceType();
  if (const LibraryClass kind = classify(type); isSpanLike(kind) || hasNodes(kind) ||
                                                kind == LibraryClass::SmartPointer ||
                                                kind == LibraryClass::Function)
    return true;
  return type->isScalarType() && !mayWrite(lambda.getBody(), capture.getCapturedVar());
}

}  // namespace

std::vector<const clang::CXXRecordDecl*> Lambdas::instancesOf(const clang::CXXRecordDecl* closure) {
  const clang::SourceManager& sources = importer_.context().getSourceManager();
  std::vector<const clang::CXXRecordDecl*> instances;
  for (const auto& [other, lambda] : importer_.survey().lambdas) {
    if (sources.getSpellingLoc(other->getLocation()) == sources.getSpellingLoc(closure->getLocation()))
      instances.push_back(other);
  }
  return instances;
}

std::vector<std::string> Lambdas::capturesOf(const clang::CXXRecordDecl* closure) {
  std::vector<std::string> names;
  for (const clang::CXXRecordDecl* instance : instancesOf(closure)) {
    for (const clang::LambdaCapture& capture : instance->captures()) {
      if (!llvm::is_contained(names, nameOf(capture))) names.push_back(nameOf(capture));
    }
  }
  return names;
}

bool Lambdas::canPassCaptures(const clang::CXXRecordDecl* closure) {
  return llvm::all_of(closure->captures(), [](const clang::LambdaCapture& capture) {
    if (!capture.capturesVariable()) return capture.capturesThis();
    const clang::ValueDecl* variable = capture.getCapturedVar();
    // The elements of a pack have its name.
    const auto* function = dyn_cast<clang::FunctionDecl>(variable->getDeclContext());
    const clang::FunctionDecl* pattern =
        function != nullptr ? function->getTemplateInstantiationPattern() : nullptr;
    const bool isInPack =
        pattern != nullptr && llvm::any_of(pattern->parameters(), [&](const auto* parameter) {
          return parameter->isParameterPack() && parameter->getDeclName() == variable->getDeclName();
        });
    return !isInPack && !variable->getType()->isFunctionReferenceType();
  });
}

void Lambdas::passCaptures(Record& record, const clang::CXXRecordDecl* closure) {
  const std::vector<std::string> names = capturesOf(closure);
  record.hasHostCaptures = true;
  record.isPlain = record.fields.empty();
  for (const auto [field, capture] : llvm::zip(record.fields, closure->captures())) {
    field->hostBitOffset = (llvm::find(names, nameOf(capture)) - names.begin()) * sizeof(void*) * CHAR_BIT;
    if (field->isReference && canBeBorrowed(capture, *importer_.survey().lambdas.lookup(closure))) {
      field->isReference = false;
      field->type = importer_.program.unqualified(field->type->element);
    }
    field->isIndirect = !field->isReference && capture.getCaptureKind() != clang::LCK_This;
  }
}

// The copy lists what the source captures by default.
bool Lambdas::fixLayout(const clang::CXXRecordDecl* closure) {
  if (hasPortableLayout(closure)) return true;
  const clang::LambdaExpr* lambda = importer_.survey().lambdas.lookup(closure);
  if (lambda == nullptr || !importer_.unit->hasGlue() || isInCaptures(closure)) return false;
  const std::optional<unsigned> sign = offsetOf(lambda->getCaptureDefaultLoc());
  const std::optional<unsigned> end = offsetOf(lambda->getIntroducerRange().getEnd());
  const auto names = [](const clang::CXXRecordDecl* instance) {
    std::vector<std::string> implicit;
    for (const clang::LambdaCapture& capture : instance->captures()) {
      const bool isReference = capture.getCaptureKind() == clang::LCK_ByRef;
      if (capture.isImplicit())
        implicit.push_back(capture.capturesThis() ? "this" : (isReference ? "&" : "") + nameOf(capture));
    }
    return implicit;
  };
  if (!sign || !end || !canPassCaptures(closure) ||
      llvm::any_of(instancesOf(closure), [&](const auto* other) { return names(other) != names(closure); }))
    return false;
  const bool hasMore = !lambda->explicit_captures().empty();
  blanks_.insert(*sign);
  if (hasMore) blanks_.insert(importer_.unit->text().find(',', *sign));
  insertions_[*end] = (hasMore && !names(closure).empty() ? ", " : "") + join(names(closure));
  return true;
}

std::string Lambdas::identityOf(llvm::ArrayRef<TemplateArgument> arguments) {
  std::string identity;
  for (const TemplateArgument& argument : arguments) {
    std::string part;
    if (argument.getKind() == TemplateArgument::Pack) {
      if (argument.pack_size() == 0) continue;
      part = identityOf(argument.pack_elements());
    } else if (argument.getKind() == TemplateArgument::Integral) {
      part = std::to_string(argument.getAsIntegral().extOrTrunc(64).getSExtValue()) + ",";
    } else if (argument.getKind() == TemplateArgument::Type) {
      const clang::QualType type = argument.getAsType();
      const clang::QualType referent = type.getNonReferenceType();
      const clang::CXXRecordDecl* record = referent->getAsCXXRecordDecl();
      const bool isClosure = record != nullptr && record->isLambda();
      part = isClosure ? identityOf(record) : importer_.unit->typeIdName(referent.getUnqualifiedType());
      // Compilers number lambdas differently.
      if (part.empty() || (!isClosure && importer_.spell(referent).find("(lambda") != std::string::npos))
        return "";
      part +=
          std::string(referent.isConstQualified() ? " const" : "") + (type->isLValueReferenceType()   ? "&,"
                                                                      : type->isRValueReferenceType() ? "&&,"
                                                                                                      : ",");
    }
    if (part.empty()) return "";
    identity += part;
  }
  return identity;
}

std::string Lambdas::identityOf(const clang::CXXRecordDecl* closure) {
  if (!importer_.unit->hasGlue()) return "";
  const std::vector<Discriminator> own = discriminatorsOf(closure);
  std::set<std::size_t> differing;
  for (const clang::CXXRecordDecl* other : instancesOf(closure)) {
    const std::vector<Discriminator> theirs = discriminatorsOf(other);
    // A macro may repeat its argument, which makes two closures that do the same.
    bool isToldApart = other->getParent() == closure->getParent();
    for (std::size_t i = 0; i < own.size() && own.size() == theirs.size(); ++i) {
      if (own[i].value.structurallyEquals(theirs[i].value)) continue;
      differing.insert(i);
      isToldApart = true;
    }
    if (!isToldApart) return "";
  }

  const Location place = importer_.locate(closure);
  const std::string number =
      std::to_string(llvm::xxh3_64bits(importer_.unit->path() + ":" + place.file->path + ":" +
                                       std::to_string(place.line) + ":" + std::to_string(place.column)));
  std::string site = "inlay::glue::Site<" + number + "ULL";
  std::string identity = "lambda " + number + "<";
  for (const std::size_t i : differing) {
    const std::string part = identityOf(own[i].value);
    if (part.empty() && (own[i].value.getKind() != TemplateArgument::Pack || own[i].value.pack_size() != 0))
      return "";
    site += ", " + own[i].spelling;
    identity += part;
  }
  return noteVariable(closure, site + ">") || wrap(closure, site + ">") ? identity + ">" : "";
}

bool Lambdas::noteVariable(const clang::CXXRecordDecl* closure, const std::string& site) {
  const auto global = llvm::find_if(importer_.index.globals, [&](const clang::VarDecl* variable) {
    return variable->getType()->getAsCXXRecordDecl() == closure &&
           variable->getDeclContext()->isFileContext();
  });
  if (global == importer_.index.globals.end()) return false;
  trailers_.insert("template struct inlay::glue::Note<" + site + ", std::remove_cv_t<decltype(" +
                   importer_.qualifiedName(*global) + ")>>;\n");
  return true;
}

std::optional<unsigned> Lambdas::offsetOf(clang::SourceLocation location) const {
  const clang::SourceManager& sources = importer_.context().getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
  const bool isWrittenHere =
      file == sources.getMainFileID() && sources.getFileLoc(location) == sources.getSpellingLoc(location);
  return isWrittenHere ? std::optional(offset) : std::nullopt;
}

bool Lambdas::isInCaptures(const clang::CXXRecordDecl* closure) {
  const std::optional<unsigned> position = offsetOf(closure->getLocation());
  return llvm::any_of(importer_.survey().operations, [&](const clang::CXXRecordDecl* operation) {
    const clang::SourceRange captures = importer_.survey().lambdas.lookup(operation)->getIntroducerRange();
    return offsetOf(captures.getBegin()) < position && position < offsetOf(captures.getEnd());
  });
}

bool Lambdas::wrap(const clang::CXXRecordDecl* closure, const std::string& site) {
  const clang::LambdaExpr* lambda = importer_.survey().lambdas.lookup(closure);
  if (lambda == nullptr) return false;
  const std::optional<unsigned> begin = offsetOf(lambda->getBeginLoc());
  const std::optional<unsigned> capturesEnd = offsetOf(lambda->getIntroducerRange().getEnd());
  const std::optional<unsigned> end = offsetOf(lambda->getEndLoc());
  if (!begin || !capturesEnd || !end || isInCaptures(closure)) return false;
  if (!importer_.survey().operations.contains(closure)) {
    insertions_[*begin] = "(inlay::glue::noted<" + site + ">(";
    insertions_[*end + 1] = "))";
    return true;
  }

  // Token by token, since comments and line breaks would move the lines that follow.
  const clang::SourceManager& sources = importer_.context().getSourceManager();
  const llvm::StringRef text = sources.getBufferData(sources.getMainFileID());
  clang::Lexer lexer(sources.getLocForStartOfFile(sources.getMainFileID()), importer_.context().getLangOpts(),
                     text.begin(), text.begin() + *begin, text.end());
  std::string captures;
  for (clang::Token token{};
       !lexer.LexFromRawLexer(token) && sources.getFileOffset(token.getLocation()) <= *capturesEnd;)
    captures += (token.hasLeadingSpace() || token.isAtStartOfLine() ? " " : "") +
                clang::Lexer::getSpelling(token, sources, importer_.context().getLangOpts());
  insertions_[*begin] = "(inlay::glue::lambda<" + site + ">(" + captures +
                        "(auto inlay_visit) { inlay_visit(" + join(capturesOf(closure)) + "); }, " +
                        (closure->getParent()->isFileContext() ? "[]" : "[&]") + " { return ";
  insertions_[*end + 1] = "; }))";
  return true;
}

// The copy is not beside the headers that the source finds there.
void Lambdas::makeIncludesAbsolute(const std::string& path, std::string& text) const {
  const std::string original = text;
  clang::Lexer lexer({}, importer_.context().getLangOpts(), original.data(), original.data(),
                     original.data() + original.size());
  std::size_t shift = 0;
  int opened = 0;  // tokens of `# include` or `__has_include (` just before
  for (clang::Token token{}; !lexer.LexFromRawLexer(token) || token.isNot(clang::tok::eof);) {
    const llvm::StringRef word = token.is(clang::tok::raw_identifier) ? token.getRawIdentifier() : "";
    if (opened == 2 && token.is(clang::tok::string_literal)) {
      const llvm::StringRef name = llvm::StringRef(token.getLiteralData(), token.getLength()).trim('"');
      const std::filesystem::path beside = std::filesystem::path(path).parent_path() / name.str();
      if (std::filesystem::is_regular_file(beside)) {
        text.replace(name.data() - original.data() + shift, name.size(), beside.string());
        shift += beside.string().size() - name.size();
      }
    }
    const bool opens = (token.is(clang::tok::hash) && token.isAtStartOfLine()) || word == "__has_include";
    opened = opens ? 1 : opened == 1 && (word == "include" || token.is(clang::tok::l_paren)) ? 2 : 0;
  }
}

std::optional<std::string> Lambdas::rewrittenSource() {
  importer_.unit->privateEntries().rewrite(importer_.context(), insertions_, blanks_);
  if (insertions_.empty() && trailers_.empty()) return std::nullopt;
  const std::string path = importer_.unit->path();
  std::string text = "#include " + headerName(path) + "\n";
  if (!insertions_.empty()) {
    text = importer_.unit->text();
    for (const unsigned offset : blanks_) text[offset] = ' ';
    for (const auto& [offset, insertion] : llvm::reverse(insertions_)) text.insert(offset, insertion);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    makeIncludesAbsolute(path, text);
    text = "#line 1 " + stringLiteral(path) + "\n" + text + "\n\n";
  }
  if (importer_.unit->privateEntries().areNamed()) text.insert(0, "#include <inlay/glue_private.hpp>\n");
  return "#include <inlay/lambda.hpp>\n" + text + join({trailers_.begin(), trailers_.end()}, "");
}

}  // namespace inlay::frontend
