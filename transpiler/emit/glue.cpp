#include "emit/glue.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>

#include "ast/call_graph.hpp"
#include "ast/layout.hpp"
#include "ast/walk.hpp"
#include "emit/glue_names.hpp"
#include "passes/host_shapes.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

std::string number(std::size_t value) { return std::to_string(value); }
std::string flag(const char* name, bool isSet) { return isSet ? std::string(", .") + name + " = true" : ""; }

std::string textLiteral(std::string_view text) {
  std::string lines = "\"\"";
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const bool isLast = line.end() == text.data() + text.size();
    lines += "\n    " + stringLiteral(line.str() + (isLast ? "" : "\n"));
  }
  return "{" + lines + ", " + number(text.size()) + "}";
}

class TablePrinter {
 public:
  explicit TablePrinter(GlueNames& names) : names_(names) {}

  std::string text() const { return ahead_ + tables_; }

  void printModule(const std::string& name, const CudaFile& cuda, const Headers& headers) {
    std::vector<std::string> files;
    files.reserve(headers.files.size());
    for (const Headers::File& file : headers.files)
      files.push_back("{" + stringLiteral(file.relativePath) + ", " + textLiteral(file.text) + "}");
    const auto literals = [&](std::vector<std::string> texts) {
      for (std::string& text : texts) text = stringLiteral(text);
      return list("char* const", texts);
    };
    const std::string parts =
        join({list("inlay::glue::Header", files), literals(headers.directories), literals(cuda.failures)});
    tables_ += "constinit const inlay::glue::Module module{" + stringLiteral(name) + ", " +
               textLiteral(cuda.text) + ", " + parts + "};\n";
  }

  void printEntry(const Function& entry, const std::vector<const Kernel*>& kernels) {
    // Every kernel of an entry point lists the same globals, whether it reads them or not.
    std::vector<const Variable*> globals;
    std::vector<std::string> addresses;
    for (const Kernel* kernel : kernels) {
      const auto add = [&](const Variable* global, const std::string& address) {
        if (address.empty() || std::ranges::find(globals, global) != globals.end()) return;
        globals.push_back(global);
        addresses.push_back(address);
      };
      for (const Argument& argument : kernel->arguments) {
        if (argument.source->storage == Storage::Host) add(argument.source, names_.address(*argument.source));
      }
      for (const Variable* global : kernel->assumedConstant) add(global, names_.checkedAddress(*global));
    }
    std::vector<std::string> rows;
    rows.reserve(kernels.size());
    for (const Kernel* kernel : kernels) rows.push_back(kernelRow(*kernel, globals));
    const std::string parts =
        join({list("inlay::glue::Kernel", rows), list("std::add_pointer_t<const void*()>", addresses)});
    const std::string table = "entry" + number(entries_++);
    tables_ += "constinit const inlay::glue::EntryPoint " + table + "{" + stringLiteral(entry.displayName) +
               ", &module, " + parts + "};\n";
    names_.registerEntry(entry, table);
  }

 private:
  std::string list(const std::string& type, const std::vector<std::string>& rows) {
    if (rows.empty()) return "{}";
    const std::string definition = "[] = {\n    " + join(rows, ",\n    ") + "};\n";
    const auto [entry, isNew] = defined_.try_emplace(type + definition, "list" + number(defined_.size()));
    if (isNew) tables_ += "constinit const " + type + " " + entry->second + definition;
    return entry->second;
  }

  std::string kernelRow(const Kernel& kernel, const std::vector<const Variable*>& globals) {
    entry_ = kernel.entry;
    std::vector<const Variable*> declared(kernel.entry->parameters.begin(), kernel.entry->parameters.end());
    declared.insert(declared.end(), globals.begin(), globals.end());
    std::vector<std::string> rows;
    for (const Variable* source : declared) {
      const auto argument = std::ranges::find(kernel.arguments, source, &Argument::source);
      const bool isKnown = argument != kernel.arguments.end() && argument->transfer != nullptr;
      rows.push_back("{" + stringLiteral(pathName(*kernel.entry, *source)) + ", " +
                     (isKnown ? argumentLayout(*argument) : "nullptr") + ", " +
                     (isKnown && argument->isReference() ? "true" : "false") + "}");
    }
    bool canFail = false;
    CallGraph({kernel.function}).forEachExpr([&](const Expr* expr) { canFail |= expr->is(ExprKind::Fail); });
    return "{.symbol = " + stringLiteral(kernel.function->name) +
           ", .variant = " + stringLiteral(kernel.variant) +
           ", .arguments = " + list("inlay::glue::Argument", rows) +
           ", .resultSize = " + number(kernel.result != nullptr ? layoutOf(kernel.result).size : 0) +
           flag("parallel", kernel.isParallel) + flag("canFail", canFail) + "}";
  }

  static std::string sizes(const char* form, std::size_t hostSize, const Layout& device) {
    return std::string(".form = inlay::glue::Form::") + form + ", .hostSize = " + number(hostSize) +
           ", .deviceSize = " + number(device.size) + ", .deviceAlignment = " + number(device.alignment);
  }

  /// Equal layouts are one object, by which the runtime knows that two paths lead to the same upload.
  std::string define(const std::string& fields) {
    const auto [entry, isNew] = defined_.try_emplace(fields, "layout" + number(defined_.size()));
    if (isNew) tables_ += "constinit const inlay::glue::Layout " + entry->second + "{" + fields + "};\n";
    return "&" + entry->second;
  }

  std::string argumentLayout(const Argument& argument) {
    const Transfer& transfer = *argument.transfer;
    const bool isPassed = argument.parameter != nullptr;
    const Record* bound = argument.boundClass();
    if (!argument.byAddress && bound == nullptr) return layout(transfer, isPassed, "");
    const bool isPointer = transfer.form == Form::Embedded;
    const Transfer& object = isPointer ? *transfer.element : transfer;
    if (isPointer && object.type->record->isPolymorphic) bound = object.type->record;
    const Layout device = !isPassed            ? Layout{}
                          : argument.byAddress ? layoutOf(argument.parameter->type)
                                               : layoutOf(object.type);
    const std::string element = layout(object, isPassed, "");
    const std::string holder = isPointer ? names_.reader(transfer.host, argument.source->location)
                                         : names_.objectReader(transfer.host);
    return define(sizes(argument.byAddress ? "Pointer" : "Embedded", transfer.host.size, device) +
                  ", .element = " + element + ", .holder = " + holder +
                  (bound != nullptr ? ", .bound = " + names_.typeId(*bound) : "") +
                  flag("written", argument.written) +
                  flag("repeated", argument.byAddress && argument.repeated && !argument.written));
  }

  std::string memberList(const Transfer& transfer, bool isOnDevice) {
    std::vector<std::string> rows;
    for (const Transfer::Member& member : transfer.members) {
      // Pruning may have dropped the member, or a base on the way to it.
      bool isKept = isOnDevice;
      std::size_t offset = 0;
      const Record* record = transfer.type->record;
      for (const Record* base : member.bases) {
        const Layout outer = layoutOf(*std::exchange(record, base));
        isKept = isKept && outer.baseOffsets.contains(base);
        if (isKept) offset += outer.baseOffsets.at(base);
      }
      const Layout inner = layoutOf(*record);
      isKept = isKept && inner.fieldBits.contains(member.field) && hasState(member.field->type);
      if (!isKept && member.transfer->form == Form::Bytes) continue;
      const std::size_t bitBytes =
          (member.field->hostBitOffset % 8 + member.field->bitWidth.value_or(0) + 7) / 8;
      const Extent* extent = member.transfer->extent;
      const std::string count =
          extent != nullptr ? names_.memberExtent(*extent, *member.field, member.hostOffset) : "";
      location_ = member.field->location;
      rows.push_back("{" + stringLiteral(member.field->name) + ", " +
                     number(member.hostOffset + member.field->hostBitOffset / 8) + ", " +
                     number(isKept ? offset + inner.fieldBits.at(member.field) / 8 : 0) + ", " +
                     (member.field->bitWidth ? define(sizes("Bytes", bitBytes, {.size = bitBytes}))
                                             : layout(*member.transfer, isKept, count)) +
                     "}");
    }
    return list("inlay::glue::Member", rows);
  }

  std::string layout(const Transfer& transfer, bool isOnDevice, const std::string& extent) {
    const auto [state, isNew] = underWay_.try_emplace({&transfer, isOnDevice});
    if (!isNew) {
      if (state->second.empty())
        ahead_ += "extern const inlay::glue::Layout " + (state->second = "cycle" + number(cycles_++)) + ";\n";
      return "&" + state->second;
    }
    const std::string fields = layoutFields(transfer, isOnDevice, extent);
    const std::string cycle = underWay_.extract(state).mapped();
    if (cycle.empty()) return define(fields);
    tables_ += "constinit const inlay::glue::Layout " + cycle + "{" + fields + "};\n";
    return "&" + cycle;
  }

  std::string layoutFields(const Transfer& transfer, bool isOnDevice, std::string extent) {
    static const std::map<Form, const char*> kNames = {
        {Form::Bytes, "Bytes"},       {Form::Record, "Record"}, {Form::Array, "Array"},
        {Form::Embedded, "Embedded"}, {Form::Null, "Null"},     {Form::Pointer, "Pointer"},
        {Form::Sequence, "Sequence"}};
    const Record* record = transfer.form == Form::Bytes || transfer.form == Form::Record
                               ? transfer.type->withoutArrays()->record
                               : nullptr;
    if (record != nullptr) names_.checkLayout(*record);
    const bool isConverted = record != nullptr && transfer.form == Form::Record;
    std::string fields = sizes(kNames.at(transfer.form), isConverted ? record->hostSize : transfer.host.size,
                               isOnDevice ? layoutOf(transfer.type) : Layout{});
    if (transfer.form == Form::Bytes) return fields;
    if (transfer.form == Form::Record) return fields + ", .members = " + memberList(transfer, isOnDevice);
    if (transfer.element != nullptr) fields += ", .element = " + layout(*transfer.element, isOnDevice, "");
    if (transfer.form == Form::Array) return fields + ", .count = " + number(transfer.type->count);

    fields += ", .holder = " + names_.reader(transfer.host, location_);
    const Record* target = transfer.element != nullptr && transfer.form != Form::Sequence
                               ? transfer.element->type->record
                               : nullptr;
    if (target != nullptr && target->isPolymorphic) fields += ", .bound = " + names_.typeId(*target);
    if (extent.empty() && transfer.extent != nullptr)
      extent = names_.parameterExtent(*transfer.extent, *entry_);
    return fields + (extent.empty() ? "" : ", .extent = " + extent) + flag("indexed", transfer.indexed) +
           flag("written", transfer.written) + flag("repeated", transfer.repeated && !transfer.written);
  }

  GlueNames& names_;
  const Function* entry_ = nullptr;
  Location location_;
  std::string ahead_;
  std::string tables_;
  std::map<std::string, std::string> defined_;
  std::map<std::pair<const Transfer*, bool>, std::string> underWay_;
  std::size_t entries_ = 0;
  std::size_t cycles_ = 0;
};

}  // namespace

std::vector<std::string> printGlue(const GlueRequest& request, const Kernels& kernels, const CudaFile& cuda,
                                   const Headers& headers, Sources& sources, Diagnostics& diagnostics) {
  const std::string space = "inlay_glue_" + llvm::utohexstr(llvm::xxh3_64bits(request.identity), true);
  GlueNames names(sources, request.sourceFiles.size(), space, diagnostics);
  TablePrinter tables(names);
  if (!kernels.empty()) tables.printModule(request.moduleName, cuda, headers);
  for (const Function* entry : sources.entryPoints()) {
    std::vector<const Kernel*> own;
    for (const Kernel& kernel : kernels) {
      if (kernel.entry == entry) own.push_back(&kernel);
    }
    tables.printEntry(*entry, own);
  }

  const std::vector<std::vector<std::string>> bodiless = sources.bodilessIntrinsics();
  std::vector<std::string> files;
  for (std::size_t i = 0; i < request.sourceFiles.size(); ++i) {
    const std::string path = std::filesystem::absolute(request.sourceFiles[i]);
    if (path.find_first_of("\"\n") != std::string::npos)
      diagnostics.error({}, "no #include can name " + quote(path) + "; rename it");
    std::string& text = files.emplace_back("// Generated by inlay. Do not edit.\n#include \"" + path +
                                           "\"\n\n#include <inlay/glue_names.hpp>\n\n");
    // The user's warnings are about the user's code.
    for (const char* warning : {"-Wpragmas", "-Wunknown-warning-option", "-Woverlength-strings", "-Wshadow",
                                "-Wuseless-cast", "-Wmissing-field-initializers", "-Wdeprecated-declarations",
                                "-Wunused-const-variable", "-Wglobal-constructors"}) {
      text += std::string("#pragma GCC diagnostic ignored \"") + warning + "\"\n";
    }
    text += "\n" + join(bodiless.at(i), "\n") + "\n" + names.definitions(i);
    if (i == 0) text += "\nnamespace " + space + " {\n" + tables.text() + "}\n";
  }
  return files;
}

}  // namespace inlay
