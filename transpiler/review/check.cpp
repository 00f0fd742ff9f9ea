#include "review/check.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include "support/text.hpp"

namespace inlay {
namespace {

/// What went wrong, if anything did.
std::string printDifference(const std::string& path, const std::string& text, bool usesColour) {
  const llvm::ErrorOr<std::string> diff = llvm::sys::findProgramByName("diff");
  if (!diff) return "there is no program 'diff' on the PATH";
  llvm::SmallString<128> fresh;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("inlay", "cu", fresh))
    return error.message();
  const llvm::FileRemover remover(fresh);
  if (llvm::Error error = llvm::writeToOutput(fresh, [&](llvm::raw_ostream& out) {
        out << text;
        return llvm::Error::success();
      }))
    return llvm::toString(std::move(error));
  const std::string label = commentText(path);
  const std::string newLabel = label + "\t(generated now)";
  std::string failure;
  const int status =
      llvm::sys::ExecuteAndWait(*diff,
                                {"diff", "-u", "--text", usesColour ? "--color=always" : "--color=never",
                                 "--label", label, "--label", newLabel, "--", path, fresh},
                                std::nullopt, {}, 0, 0, &failure);
  return status == 1 ? "" : failure.empty() ? "'diff' failed" : failure;
}

}  // namespace

void checkCurrent(const std::string& path, const std::string& text, bool usesColour,
                  Diagnostics& diagnostics) {
  const std::string advice = "to write it, run the same command without --check";
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return diagnostics.error({}, "cannot read " + quote(path) + ": " + file.getError().message(), advice);
  std::string old = (*file)->getBuffer().str();
  if (old == text) return;
  Diagnostic stale{{}, quote(path) + " is stale: the sources now give another text"};
  std::erase(old, '\r');
  if (old == text) {
    stale.notes.push_back({{}, "only its line endings differ: it has carriage returns"});
  } else if (const std::string failure = printDifference(path, text, usesColour); !failure.empty()) {
    stale.notes.push_back({{}, "cannot show the difference: " + failure});
  }
  stale.notes.push_back({{}, advice});
  diagnostics.error(stale);
}

}  // namespace inlay
