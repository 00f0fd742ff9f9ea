#pragma once

#include "emit/glue/names.hpp"
#include "emit/glue/tables.hpp"
#include "ir/kernel.hpp"

namespace inlay {

/// Prints the glue::Layout of each Transfer. Equal layouts are one object, by which the runtime knows that
/// two paths lead to the same upload.
class LayoutPrinter {
 public:
  LayoutPrinter(GlueTables& tables, GlueNames& names, const Settings& settings)
      : tables_(tables), names_(names), settings_(settings) {}

  std::string ofArgument(const Argument& argument, const Kernel& kernel);
  /// The list of glue::Forms, once the kernel's arguments are printed.
  std::string comparedForms(const Kernel& kernel);
  /// The glue::Contents of plain data.
  std::string contents(const Type* type);

 private:
  /// `verify` does not compare it.
  [[nodiscard]] bool holdsNoResult(const Field& field) const;
  std::string bitsOf(const Field& field);
  std::string define(const std::string& fields) {
    return tables_.object("inlay::glue::Layout", fields + flag("isNoResult", isNoResult_));
  }
  std::string layout(const Transfer& transfer, bool isOnDevice, const std::string& extent = "");
  std::string fields(const Transfer& transfer, bool isOnDevice, std::string extent);
  std::string members(const Transfer& transfer, bool isOnDevice);
  std::string use(const HostAccess& access, const Transfer& element);
  std::string constantFields(const Transfer& transfer);
  std::string shapeOf(const Transfer& element);
  std::string pointsAt(const Transfer& pointer, const Transfer& object);
  std::string choices(const Transfer& transfer);
  std::string cases(const Transfer& transfer, bool isOnDevice);

  struct State {
    std::string address;
    std::string cycle;  // its name, if it was needed while under way
  };

  GlueTables& tables_;
  GlueNames& names_;
  const Settings& settings_;
  const Kernel* kernel_ = nullptr;
  std::set<const Type*> writtenInLoops_;  // by that kernel
  Location location_;
  std::map<const Type*, std::size_t> shapes_;
  bool isNoResult_ = false;  // at such a member, or at what one leads to
  bool isInSet_ = false;     // at the function pointer in one of the std::functions of a set
  std::map<std::pair<const Transfer*, bool>, State> states_;
};

}  // namespace inlay
