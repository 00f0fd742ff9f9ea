#include "cli/outputs.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <filesystem>

#include "support/text.hpp"

namespace inlay {
namespace {

namespace fs = llvm::sys::fs;

// What Make and Ninja have no common escape for becomes a wildcard. Make then finds the file all the same,
// and Ninja runs the command every time.
std::string escapeForMake(std::string_view path) {
  const bool hasWildcard = path.find_first_of("\n\r\t;|\\") != std::string_view::npos;
  std::string escaped;
  for (const char c : path) {
    if (llvm::StringRef(" #:").contains(c)) escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += hasWildcard && llvm::StringRef("\n\r\t;|\\[").contains(c) ? '?' : c;
  }
  return escaped;
}

bool alreadyHolds(const Output& output) {
  const auto existing = llvm::MemoryBuffer::getFile(output.path);
  return existing && (*existing)->getBuffer() == output.text;
}

std::error_code write(llvm::raw_fd_ostream& stream, const std::string& text) {
  stream << text;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

}  // namespace

void writeOutputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs,
                  Diagnostics& diagnostics) {
  const auto complain = [&](const std::string& path, const std::string& why) {
    diagnostics.error({}, "cannot write " + quote(path) + ": " + why);
  };
  std::vector<std::pair<fs::TempFile, std::string>> staged;
  std::vector<const Output*> streams;
  for (const Output& output : outputs) {
    std::error_code ignored;
    // Renaming over /dev/null or a pipe would replace it.
    if (output.path.empty() || output.path == "-" ||
        std::filesystem::is_other(std::filesystem::status(output.path, ignored))) {
      streams.push_back(&output);
    } else if (std::ranges::any_of(
                   inputs, [&](const std::string& input) { return fs::equivalent(input, output.path); })) {
      complain(output.path, "it is one of the inputs");
    } else if (fs::is_directory(output.path)) {
      complain(output.path, "it is a directory");
    } else if (!output.keepsTimestamp || !alreadyHolds(output)) {
      llvm::Expected<fs::TempFile> file = fs::TempFile::create(
          std::filesystem::path(output.path).replace_filename(".inlay-%%%%%%%%").string());
      if (!file) {
        complain(output.path, llvm::toString(file.takeError()));
        continue;
      }
      llvm::raw_fd_ostream stream(file->FD, false);
      if (const std::error_code error = write(stream, output.text)) complain(output.path, error.message());
      staged.emplace_back(std::move(*file), output.path);
    }
  }
  for (auto& [file, path] : staged) {
    if (llvm::Error error = diagnostics.failed() ? file.discard() : file.keep(path))
      complain(path, llvm::toString(std::move(error)));
  }
  for (const Output* output : streams) {
    if (diagnostics.failed()) return;
    const std::string path = output->path.empty() ? "-" : output->path;
    std::error_code error;
    llvm::raw_fd_ostream stream(path, error);
    if (!error) error = write(stream, output->text);
    if (error) complain(path, error.message());
  }
}

std::string depfileText(const std::string& target, std::vector<std::string> inputs) {
  // A configuration may have come through a pipe.
  std::erase_if(inputs, [](const std::string& input) { return !fs::is_regular_file(input); });
  for (std::string& input : inputs) input = escapeForMake(std::filesystem::canonical(input).string());
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  // With '=' in the first, Make would read an assignment.
  std::ranges::partition(inputs,
                         [](const std::string& input) { return input.find('=') == std::string::npos; });
  return escapeForMake(target) + ": \\\n  " + join(inputs, " \\\n  ") + "\n";
}

}  // namespace inlay
