// A kernel's parameters, as the device's own compiler sees them: a second kernel beside it reports them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "inlay/standalone.hpp"

namespace inlay::runtime::standalone {

struct Parameter {
  enum class Form : unsigned char { Value, Pointer, Span };

  Form form;
  std::size_t size;
  detail::PlainType type;  // of the value, or of the elements
  std::size_t alignment;   // of the elements
  bool isConst;            // the elements are
};

/// The kernel that reports. Its one parameter points at room for kReportWords.
constexpr const char* kReporter = "inlay_report_parameters";
constexpr std::size_t kReportWords = 1 + 6 * 256;

/// What compilers call the line that names the kernel.
constexpr const char* kNameLabel = "<kernel name>";

/// A .cu that includes the file `path`, and has the reporter for its kernel `name`.
std::string withReporter(const std::string& path, const std::string& name);

std::vector<Parameter> parametersIn(std::span<const unsigned> report);

}  // namespace inlay::runtime::standalone
