// inlay-precompile: compiles a .cu for GPU architectures, and writes its glue with the binaries appended.
// They share a file so that a linker cannot take one from a static library and leave the other.
#include <deque>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "compile/precompiled.hpp"
#include "cuda/compiler.hpp"
#include "inlay/error.hpp"
#include "system.hpp"

namespace inlay::runtime {
namespace {

namespace fs = std::filesystem;

/// A .cu, and the list that `inlay --headers` wrote for it.
class ModuleFiles {
 public:
  ModuleFiles(const fs::path& cuda, const fs::path& headerList)
      : name_(cuda.filename()), text_(readFile(cuda)) {
    std::istringstream list(readFile(headerList));
    const auto next = [&]() -> const std::string& {
      if (!(list >> std::quoted(words_.emplace_back())))
        throw Error("'" + headerList.string() + "' is cut short");
      return words_.back();
    };
    for (std::string kind; list >> kind;) {
      if (kind == "directory") {
        directories_.push_back(next().c_str());
      } else if (kind == "header") {
        headers_.push_back({next().c_str(), next()});
      } else if (kind == "line-directives") {
        mapsLines_ = true;
      } else if (kind == "restricts") {
        restricts_ = true;
      } else {
        throw Error("'" + headerList.string() + "' is not a list that inlay --headers wrote");
      }
    }
  }

  /// Each way in which launches may want it compiled.
  std::vector<glue::Module> modules() const {
    std::vector<glue::Module> all = {{.name = name_.c_str(),
                                      .text = text_,
                                      .headers = headers_,
                                      .includeDirectories = directories_,
                                      .mapsLines = mapsLines_}};
    if (restricts_) all.emplace_back(all[0]).mayOverlap = true;
    return all;
  }

 private:
  std::string name_;
  std::string text_;
  std::deque<std::string> words_;  // they stay in place
  std::vector<glue::Header> headers_;
  std::vector<const char*> directories_;
  bool mapsLines_ = false;
  bool restricts_ = false;
};

void printBytes(std::ostream& out, std::string_view bytes) {
  constexpr std::size_t kPerLine = 64;
  for (std::size_t at = 0; at < bytes.size(); at += kPerLine) {
    out << "\n    \"" << std::oct;
    for (const char byte : bytes.substr(at, kPerLine)) out << '\\' << (byte & 0xFF);
    out << '"' << std::dec;
  }
}

std::string registration(const ModuleFiles& files, std::span<const std::string> architectures) {
  std::ostringstream out;
  out << "\n__attribute__((constructor(101))) static void inlay_register_binaries() {\n";
  for (const std::string& word : architectures) {
    const auto architecture = static_cast<int>(numberAt(word));
    if (std::to_string(architecture) != word)
      throw Error("'" + word + "' is not an architecture, such as 90");
    try {
      for (const glue::Module& module : files.modules()) {
        const std::string code = cuda::compileAfresh(module, architecture);
        out << "  inlay::glue::registerBinary(" << fingerprintOf(module) << "U, {" << architecture << ", {";
        printBytes(out, code);
        out << ", " << code.size() << "}});\n";
      }
    } catch (const Error& error) {
      throw Error("for sm_" + word + ": " + error.what());
    }
  }
  out << "}\n";
  return out.str();
}

}  // namespace
}  // namespace inlay::runtime

int main(int argc, char** argv) try {
  using namespace inlay::runtime;
  if (argc < 6) {
    std::cerr << "usage: inlay-precompile FILE.cu HEADER_LIST GLUE OUTPUT ARCHITECTURE...\n";
    return 2;
  }
  const ModuleFiles files(argv[1], argv[2]);
  const std::vector<std::string> architectures(argv + 5, argv + argc);
  writeFile(std::filesystem::absolute(argv[4]), readFile(argv[3]) + registration(files, architectures));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "inlay-precompile: error: " << error.what() << '\n';
  return 1;
}
