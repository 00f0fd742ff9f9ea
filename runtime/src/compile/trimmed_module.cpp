#include "compile/trimmed_module.hpp"

#include <algorithm>
#include <map>

#include "inlay/error.hpp"

namespace inlay::runtime {

TrimmedModule::TrimmedModule(const glue::Module& original, std::span<const glue::Kernel* const> all,
                             std::span<const glue::Kernel* const> wanted)
    : module_(original) {
  std::map<std::size_t, std::size_t> cuts;  // from begin to end; tables may share a kernel
  for (const glue::Kernel* kernel : all) cuts[kernel->textBegin] = kernel->textEnd;
  for (const glue::Kernel* kernel : wanted) cuts.erase(kernel->textBegin);

  std::size_t done = 0;
  for (const auto& [begin, end] : cuts) {
    if (begin < done || end < begin || end > original.text.size())
      throw Error("the host glue describes another text than " + std::string(original.name) + " has");
    text_ += original.text.substr(done, begin - done);
    text_.append(std::ranges::count(original.text.substr(begin, end - begin), '\n'), '\n');
    done = end;
  }
  text_ += original.text.substr(done);
  module_.text = text_;
}

}  // namespace inlay::runtime
