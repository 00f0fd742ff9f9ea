#include "frontend/unit.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Initialization.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>

#include <filesystem>

#include "frontend/attribute_form.hpp"
#include "frontend/limits.hpp"
#include "support/installation.hpp"
#include "support/stack.hpp"

namespace inlay::frontend {
namespace {

constexpr llvm::StringLiteral kProbesBegin = "inlay_probes_begin";
constexpr llvm::StringLiteral kProbesEnd = "inlay_probes_end";

std::string probeName(std::size_t number) { return "inlay_probe_" + std::to_string(number); }

std::string probeText(const std::set<Probe>& probes) {
  if (probes.empty()) return "";
  // A library may be given one of inlay's functions without knowing of inlay.
  const bool namesInlays = probes.contains({Probe::Kind::Namespace, "inlay"});
  const char* includes =
      "\n\n#include <inlay/random.hpp>\n#if __cplusplus >= 201703L\n#include <inlay/inlay.hpp>\n#endif";
  std::string text = std::string(namesInlays ? includes : "") + "\n\nenum " + kProbesBegin.str() + " {};\n";
  std::size_t number = 0;
  for (const Probe& probe : probes) {
    const std::string name = probeName(number++);
    switch (probe.kind) {
      case Probe::Kind::Type: text += "using " + name + " = "; break;
      case Probe::Kind::Namespace: text += "namespace " + name + " = "; break;
      case Probe::Kind::Value: text += "constexpr auto " + name + " = "; break;
      case Probe::Kind::Address: text += "auto " + name + " = &"; break;
      case Probe::Kind::Entry: continue;
    }
    text += probe.text + ";;\n";
  }
  return text + "enum " + kProbesEnd.str() + " {};\n";
}

std::shared_ptr<clang::CompilerInvocation> invocationFor(const CompileCommand& command) {
  const Installation& installation = findInstallation();
  std::vector<std::string> words = {
      installation.clang, "--driver-mode=g++", "-fsyntax-only", "-w", "-std=c++20", "-DINLAY_TRANSPILING",
      "-fparse-all-comments", "-ferror-limit=0",
      // A corrected typo would let a misspelt binding through.
      "-fno-spell-checking", "-Wno-c++11-narrowing", "-Wno-register", "-resource-dir",
      installation.clangResources, "-isystem", installation.builtins, "-include", "inlay/builtins.hpp"};
  words.insert(words.end(), command.flags.begin(), command.flags.end());
  words.insert(words.end(), {"-isystem", installation.headers, "-x", "c++", "--", command.file});
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());
  return clang::createInvocation(arguments);
}

/// Counts messages in the place of printing them, while a second reading may still do without them.
class Muffler final : public clang::DiagnosticConsumer {
 public:
  Muffler(clang::DiagnosticConsumer& printer, llvm::raw_ostream& log, PrivateEntries& entries,
          std::function<bool()> isOn)
      : printer_(printer), log_(log), entries_(entries), isOn_(std::move(isOn)) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& message) override {
    if (entries_.excuses(level, message)) return;
    const bool isOurs = message.getID() >= clang::diag::DIAG_UPPER_LIMIT;
    if (!isOn_() || isOurs) {
      printer_.HandleDiagnostic(level, message);
      if (!entries_.advice().empty()) log_ << "note: " << entries_.advice() << '\n';
      return;
    }
    DiagnosticConsumer::HandleDiagnostic(level, message);
    if (level < clang::DiagnosticsEngine::Error || !firstError.empty()) return;
    llvm::SmallString<64> text;
    message.FormatDiagnostic(text);
    firstError = text.str();
    if (!message.hasSourceManager()) return;
    const clang::SourceManager& sources = message.getSourceManager();
    const clang::SourceLocation place = sources.getExpansionLoc(message.getLocation());
    firstError.insert(0, place.printToString(sources) + ": ");
    // It spoils only the function that it is in, such as one of Eigen's for the host's vector unit.
    if (sources.isInSystemHeader(place) && text.starts_with("use of undeclared identifier '__builtin_"))
      unreadable[{sources.getFilename(place).str(), sources.getSpellingLineNumber(place)}] =
          std::exchange(firstError, "");
  }

  std::string firstError;
  std::map<SourceLine, std::string> unreadable;

 private:
  clang::DiagnosticConsumer& printer_;
  llvm::raw_ostream& log_;
  PrivateEntries& entries_;
  std::function<bool()> isOn_;
};

}  // namespace

struct Unit::Compiler {
  explicit Compiler(std::unique_ptr<clang::CompilerInstance> instance) : instance(std::move(instance)) {}
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler() {
    mangler.reset();
    if (parser != nullptr) instance->getPreprocessor().setTokenWatcher(nullptr);
    parser.reset();
    if (isOpen) action.EndSourceFile();
  }

  clang::Sema& sema() const { return instance->getSema(); }
  clang::SourceLocation end() const {
    const clang::SourceManager& sources = instance->getSourceManager();
    return sources.getLocForEndOfFile(sources.getMainFileID());
  }

  /// Most probes are expected to fail, and may name private members.
  void parseAll() {
    instance->createSema(clang::TU_Complete, nullptr);
    parser = std::make_unique<clang::Parser>(instance->getPreprocessor(), sema(), false);
    limitParsing(*parser, [this](const clang::Token& token) {
      lastToken = token;
      directives.noteToken(token.getLocation());
      privateEntries.noteToken(instance->getSourceManager(), token);
      if (macros.dependsOnCompiler) lines.add(instance->getPreprocessor(), token);
    });
    instance->getPreprocessor().EnterMainSourceFile();
    parser->Initialize();
    clang::Scope* fileScope = sema().TUScope;
    const bool checksAccess = instance->getLangOpts().AccessControl;
    clang::Parser::DeclGroupPtrTy group;
    clang::Sema::ModuleImportState state{};
    for (bool atEnd = parser->ParseFirstTopLevelDecl(group, state); !atEnd;
         atEnd = parser->ParseTopLevelDecl(group, state)) {
      const auto* marker = group && group.get().isSingleDecl()
                               ? llvm::dyn_cast<clang::EnumDecl>(group.get().getSingleDecl())
                               : nullptr;
      if (marker == nullptr || (marker->getName() != kProbesBegin && marker->getName() != kProbesEnd))
        continue;
      const bool inProbes = marker->getName() == kProbesBegin;
      instance->getDiagnostics().setSuppressAllDiagnostics(inProbes);
      instance->getLangOpts().AccessControl = checksAccess && !inProbes;
    }
    instance->getDiagnostics().setSuppressAllDiagnostics(false);
    sema().TUScope = fileScope;  // Sema forgets it at the end of the file, but instantiation needs it
    mangler.reset(instance->getASTContext().createMangleContext());
  }

  clang::Token lastToken{};
  HostMacros macros;
  Directives directives;
  PrivateEntries privateEntries;
  LineTokens lines;
  std::unique_ptr<clang::CompilerInstance> instance;
  clang::SyntaxOnlyAction action;
  std::unique_ptr<clang::Parser> parser;
  std::unique_ptr<clang::MangleContext> mangler;
  bool isOpen = false;
  std::string muffledError;
};

Unit::Unit(std::size_t index) : index_(index) {}
Unit::~Unit() = default;

void Unit::read(const CompileCommand& command, const std::set<Probe>& probes, Reading reading) {
  std::shared_ptr<clang::CompilerInvocation> invocation = invocationFor(command);
  const auto text = llvm::MemoryBuffer::getFile(command.file);
  if (!text)
    log_ << "inlay: error: cannot read '" << command.file << "': " << text.getError().message() << '\n';
  if (invocation == nullptr || !text) return;
  // Clang checks the files that it reads itself.
  if (const char* encoding = clang::SrcMgr::ContentCache::getInvalidBOM((*text)->getBuffer())) {
    log_ << command.file << ":1:1: error: this is " << encoding << " text; save it as UTF-8\n";
    return;
  }
  if (!invocation->getLangOpts().CPlusPlus11) {
    log_ << command.file << ":1:1: error: inlay needs C++11 or later; compile this with -std=c++11\n";
    return;
  }
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getDiagnosticOpts().ShowColors = command.usesColour;
  log_.enable_colors(command.usesColour);
  invocation->getPreprocessorOpts().addRemappedFile(
      command.file,
      llvm::MemoryBuffer::getMemBufferCopy((*text)->getBuffer().str() + probeText(probes), command.file)
          .release());

  directory_ = command.directory;
  path_ = std::filesystem::absolute(command.file);
  text_ = (*text)->getBuffer();
  hasGlue_ = command.hasGlue;
  isListed_ = command.isListed;
  const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files(llvm::vfs::createPhysicalFileSystem());
  if (const std::error_code error = files->setCurrentWorkingDirectory(command.directory)) {
    log_ << "inlay: error: cannot enter '" << command.directory << "': " << error.message() << '\n';
    return;
  }
  compiler_ = std::make_unique<Compiler>(makeCompiler<clang::CompilerInstance>(std::move(invocation), files));
  Compiler& compiler = *compiler_;
  clang::CompilerInstance& instance = *compiler.instance;
  instance.getDiagnostics().setClient(
      makePrinter<clang::TextDiagnosticPrinter>(log_, instance.getDiagnosticOpts()).release());
  compiler.isOpen = instance.createTarget() &&
                    compiler.action.BeginSourceFile(instance, instance.getFrontendOpts().Inputs[0]);
  if (!compiler.isOpen) return;
  for (const Probe& probe : probes) {
    if (probe.kind == Probe::Kind::Entry && command.hasGlue) compiler.privateEntries.allow(probe.text);
  }
  fitAttributes(instance.getPreprocessor(), compiler.lastToken);
  followHostMacros(instance.getPreprocessor(), command.host, reading, compiler.macros);
  compiler.directives.listenTo(instance.getPreprocessor(), command.openMp);
  const StackBlame blame([&] {
    // The stack may run out as a token is read, before it has its place.
    const clang::SourceLocation current = compiler.parser->getCurToken().getLocation();
    return locate(current.isValid() ? current : compiler.parser->getEndOfPreviousToken());
  });
  clang::DiagnosticsEngine& diagnostics = instance.getDiagnostics();
  std::unique_ptr<clang::DiagnosticConsumer> printer = diagnostics.takeClient();
  Muffler muffler(*printer, log_, compiler.privateEntries,
                  [&] { return reading != Reading::AsClang && compiler.macros.dependsOnCompiler; });
  diagnostics.setClient(&muffler, false);
  compiler.parseAll();
  diagnostics.setClient(printer.release());
  compiler.muffledError = muffler.firstError;
  divergences_ = std::move(muffler.unreadable);
}

std::unique_ptr<Unit> Unit::parse(const CompileCommand& command, std::size_t index,
                                  const std::set<Probe>& probes) {
  std::unique_ptr<Unit> unit(new Unit(index));
  unit->read(command, probes, Reading::AsHost);
  if (unit->hasErrors()) return unit;
  if (const std::string error = unit->compiler_->muffledError; !error.empty()) {
    const LineTokens hosts = std::move(unit->compiler_->lines);
    for (const Reading reading : {Reading::LibrariesAsHost, Reading::AsClang}) {
      unit.reset(new Unit(index));
      unit->read(command, probes, reading);
      if (unit->hasErrors()) return unit;
      if (unit->compiler_->muffledError.empty()) break;
    }
    for (const SourceLine& line : hosts.differencesFrom(unit->compiler_->lines))
      unit->divergences_.emplace(line, error);
  }

  std::size_t number = 0;
  for (const Probe& probe : probes) {
    const auto found = unit->lookUp(unit->context().getTranslationUnitDecl(), probeName(number++));
    if (found.size() == 1 && !found[0]->isInvalidDecl()) unit->probed_[probe] = found[0];
  }
  return unit;
}

clang::ASTContext& Unit::context() const { return compiler_->instance->getASTContext(); }

bool Unit::hasTree() const { return compiler_ != nullptr && compiler_->isOpen; }

bool Unit::hasErrors() const {
  return !hasTree() || compiler_->instance->getDiagnostics().getClient()->getNumErrors() > 0;
}

std::string Unit::firstError() const {
  for (const llvm::StringRef line : llvm::split(messages_, '\n')) {
    if (line.contains("error: ")) return line.str();
  }
  return "";
}

bool Unit::hasStrictAliasing() const { return !compiler_->instance->getCodeGenOpts().RelaxedAliasing; }
const HostMacros& Unit::macros() const { return compiler_->macros; }
const PrivateEntries& Unit::privateEntries() const { return compiler_->privateEntries; }
const Directives& Unit::directives() const { return compiler_->directives; }

std::optional<Unit::Divergence> Unit::divergenceIn(const clang::Decl* decl) {
  if (divergences_.empty() || decl->getBeginLoc().isInvalid()) return std::nullopt;
  const clang::SourceManager& sources = context().getSourceManager();
  const clang::SourceLocation begin = sources.getExpansionLoc(decl->getBeginLoc());
  const std::string file = sources.getFilename(begin).str();
  const auto line = divergences_.lower_bound({file, sources.getSpellingLineNumber(begin)});
  if (line == divergences_.end() ||
      line->first > SourceLine(file, sources.getExpansionLineNumber(decl->getEndLoc())))
    return std::nullopt;
  return Divergence{{locate(begin).file, line->first.second, 1}, line->second};
}

std::string Unit::absolute(llvm::StringRef path) const {
  return (std::filesystem::path(directory_) / path.str()).lexically_normal();
}

std::vector<std::string> Unit::includeDirectories() const {
  std::vector<std::string> directories;
  for (const auto& entry : compiler_->instance->getHeaderSearchOpts().UserEntries) {
    const bool isCompilers = entry.Group != clang::frontend::Quoted &&
                             entry.Group != clang::frontend::Angled &&
                             (entry.Group != clang::frontend::System || entry.IgnoreSysRoot == 0);
    if (!isCompilers) directories.push_back(absolute(entry.Path));
  }
  return directories;
}

std::vector<std::pair<std::string, llvm::StringRef>> Unit::filesRead() const {
  std::vector<std::pair<std::string, llvm::StringRef>> files;
  const clang::SourceManager& sources = context().getSourceManager();
  for (auto file = sources.fileinfo_begin(); file != sources.fileinfo_end(); ++file) {
    const bool isMain = file->first == sources.getFileEntryRefForID(sources.getMainFileID());
    // Not normalised: ".." after a symbolic link does not cancel it.
    files.emplace_back(std::filesystem::path(directory_) / file->first.getName().str(),
                       isMain ? llvm::StringRef(text_) : file->second->getBufferDataIfLoaded().value_or(""));
  }
  return files;
}

Location Unit::locate(clang::SourceLocation location) {
  if (location.isInvalid()) return {};
  const clang::SourceManager& sources = context().getSourceManager();
  location = sources.getFileLoc(location);
  const auto [id, offset] = sources.getDecomposedLoc(location);
  const auto [file, isNew] = files_.try_emplace(id);
  if (isNew) {
    const llvm::StringRef name = sources.getFilename(location);
    const bool isHere = directory_ == std::filesystem::current_path();
    const bool isLibrary = sources.isInSystemHeader(location);
    file->second = {
        isHere && !isLibrary ? std::filesystem::path(name.str()).lexically_normal().string() : absolute(name),
        sources.getBufferData(id).str(), isLibrary};
  }
  return {&file->second, sources.getLineNumber(id, offset), sources.getColumnNumber(id, offset)};
}

bool Unit::isLibrary(const clang::Decl* decl) const {
  const clang::SourceManager& sources = context().getSourceManager();
  return decl->getLocation().isInvalid() || sources.isInSystemHeader(sources.getFileLoc(decl->getLocation()));
}

std::string Unit::linkName(const clang::NamedDecl* decl) {
  std::string name;
  llvm::raw_string_ostream out(name);
  clang::MangleContext& mangler = *compiler_->mangler;
  const auto* tag = llvm::dyn_cast<clang::TagDecl>(decl);
  if (!decl->isExternallyVisible()) {
    out << index_ << ':' << static_cast<const void*>(decl->getCanonicalDecl());
  } else if (tag != nullptr) {
    mangler.mangleCXXRTTIName(tagType(tag), out);
  } else if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(decl)) {
    mangler.mangleName(clang::GlobalDecl(constructor, clang::Ctor_Complete), out);
  } else if (const auto* destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(decl)) {
    mangler.mangleName(clang::GlobalDecl(destructor, clang::Dtor_Complete), out);
  } else if (mangler.shouldMangleDeclName(decl)) {
    mangler.mangleName(clang::GlobalDecl(decl), out);
  } else {
    out << decl->getDeclName();
  }
  return name;
}

std::string Unit::typeIdName(clang::QualType type) {
  std::string name;
  llvm::raw_string_ostream out(name);
  compiler_->mangler->mangleCXXRTTIName(type, out);
  return name.substr(std::strlen("_ZTS"));
}

const clang::NamedDecl* Unit::probed(const Probe& probe) const {
  const auto found = probed_.find(probe);
  return found == probed_.end() ? nullptr : found->second;
}

std::vector<const clang::NamedDecl*> Unit::lookUp(const clang::DeclContext* scope, const std::string& name) {
  clang::DeclarationName declared = &context().Idents.get(name);
  for (int op = clang::OO_None + 1; op < clang::NUM_OVERLOADED_OPERATORS; ++op) {
    const auto kind = static_cast<clang::OverloadedOperatorKind>(op);
    if (name == std::string("operator") + clang::getOperatorSpelling(kind)) {
      declared = context().DeclarationNames.getCXXOperatorName(kind);
    }
  }
  clang::LookupResult result(compiler_->sema(), declared, compiler_->end(), clang::Sema::LookupOrdinaryName);
  result.suppressDiagnostics();
  compiler_->sema().LookupQualifiedName(result, const_cast<clang::DeclContext*>(scope));
  std::vector<const clang::NamedDecl*> found;
  for (const clang::NamedDecl* decl : result) {
    found.push_back(llvm::isa<clang::NamespaceAliasDecl>(decl) ? decl : decl->getUnderlyingDecl());
  }
  return found;
}

bool Unit::complete(clang::QualType type) { return compiler_->sema().isCompleteType(compiler_->end(), type); }

const clang::FunctionDecl* Unit::definition(const clang::FunctionDecl* function) {
  const clang::FunctionDecl* defined = nullptr;
  if (function->hasBody(defined)) return defined;
  clang::Sema& sema = compiler_->sema();
  auto* declared = const_cast<clang::FunctionDecl*>(function);
  auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(declared);
  if (constructor != nullptr && constructor->isTrivial() && constructor->isMoveConstructor()) {
    sema.DefineImplicitMoveConstructor(compiler_->end(), constructor);
  }
  sema.MarkFunctionReferenced(compiler_->end(), declared);
  // Clang skips the members of an `extern template`, unless they are inline or this is said of them.
  if (declared->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDeclaration) {
    declared->setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation);
  }
  if (declared->isTemplateInstantiation())
    sema.InstantiateFunctionDefinition(compiler_->end(), declared, true);
  sema.PerformPendingInstantiations();
  return function->hasBody(defined) && !defined->isInvalidDecl() ? defined : nullptr;
}

const clang::VarDecl* Unit::definition(const clang::VarDecl* variable) {
  if (variable->getAnyInitializer() == nullptr &&
      clang::isTemplateInstantiation(variable->getTemplateSpecializationKind())) {
    compiler_->sema().InstantiateVariableDefinition(compiler_->end(), const_cast<clang::VarDecl*>(variable),
                                                    true);
  }
  const clang::VarDecl* initialized = nullptr;
  return variable->getAnyInitializer(initialized) != nullptr ? initialized : variable->getDefinition();
}

const clang::Expr* Unit::hostsBranch(const clang::Expr* branch) {
  const auto* bound = llvm::dyn_cast<clang::CXXBindTemporaryExpr>(branch);
  const auto* copy = llvm::dyn_cast<clang::CXXConstructExpr>(bound != nullptr ? bound->getSubExpr() : branch);
  if (copy == nullptr || !copy->getConstructor()->isCopyConstructor() || !copy->getArg(0)->isXValue() ||
      isHostClang(compiler_->instance->getPreprocessor()))
    return branch;
  const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(copy->getArg(0));
  if (cast == nullptr || cast->getCastKind() != clang::CK_NoOp) return branch;
  const clang::Sema::SFINAETrap trap(compiler_->sema());
  const clang::ExprResult move = compiler_->sema().PerformCopyInitialization(
      clang::InitializedEntity::InitializeTemporary(branch->getType()), branch->getBeginLoc(),
      const_cast<clang::Expr*>(cast->getSubExpr()));
  return move.isUsable() ? move.get() : branch;
}

const clang::FunctionDecl* Unit::builtin(const std::string& name, llvm::ArrayRef<clang::QualType> arguments) {
  const clang::DeclContext* scope = context().getTranslationUnitDecl();
  for (const char* inner : {"inlay", "builtins"})
    scope = llvm::cast<clang::NamespaceDecl>(lookUp(scope, inner).at(0));
  const std::vector<const clang::NamedDecl*> found = lookUp(scope, name);
  if (found.empty()) return nullptr;
  auto* pattern =
      const_cast<clang::FunctionTemplateDecl*>(llvm::dyn_cast<clang::FunctionTemplateDecl>(found[0]));
  if (pattern == nullptr) return llvm::dyn_cast<clang::FunctionDecl>(found[0]);
  const bool endsInPack = pattern->getTemplateParameters()->hasParameterPack();
  const std::size_t count = pattern->getTemplateParameters()->size() - (endsInPack ? 1 : 0);
  if (arguments.size() < count) return nullptr;
  std::vector<clang::TemplateArgument> list;
  for (const clang::QualType argument : arguments) list.emplace_back(argument.getCanonicalType());
  const clang::TemplateArgument rest =
      clang::TemplateArgument::CreatePackCopy(context(), llvm::ArrayRef(list).drop_front(count));
  list.resize(count);
  if (endsInPack) list.push_back(rest);
  const clang::Sema::SFINAETrap trap(compiler_->sema());
  const clang::FunctionDecl* instance = compiler_->sema().InstantiateFunctionDeclaration(
      pattern, clang::TemplateArgumentList::CreateCopy(context(), list), compiler_->end());
  return trap.hasErrorOccurred() ? nullptr : instance;
}

}  // namespace inlay::frontend
