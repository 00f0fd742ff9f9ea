#pragma once

#include <map>
#include <string>
#include <vector>

#include "ir/kernel.hpp"

namespace inlay {

/// The part of the glue that names the user's types and functions, and so must stand after the source that
/// declares them. Each method defines something in that source's glue and returns how the tables refer to it.
class GlueNames {
 public:
  GlueNames(HostNames& hostNames, std::size_t sourceCount, std::string space, Diagnostics& diagnostics)
      : hostNames_(hostNames), space_(std::move(space)), diagnostics_(diagnostics), files_(sourceCount) {}

  /// A glue::HostType that reads this pointer, reference or container.
  std::string reader(const HostType& host, Location location);
  /// One that reads an object of this type in place.
  std::size_t offsetOfBase(const Record& whole, const Record& base) {
    return hostNames_.offsetOfBase(whole, base);
  }
  std::string objectReader(const HostType& host);
  /// One that follows the address of a lambda's capture.
  std::string captureReader() { return defineHostType(0, ".read = inlay::glue::readPointer<char>"); }
  /// One that asks a std::function for the target that this holder has.
  std::string targetReader(const Record& holder);
  std::string typeId(const Record& record);
  /// Empty if the host cannot tell this function, which is an error if it `isNeeded`.
  enum class Need : std::uint8_t { None, Wanted, Required };
  std::string functionId(const Function& function, Need need);
  /// A function that returns its glue::EntryKey.
  std::string keyOf(const Function& function);
  /// Makes the host's compiler confirm the size that the offsets were taken from.
  void checkLayout(const Record& record);
  std::string memberExtent(const Extent& extent, const Field& field, std::ptrdiff_t baseOffset);
  std::string parameterExtent(const Extent& extent, const Function& entry);
  std::string address(const Variable& global);
  /// Like `address`, but throws if the global has changed. Empty if nothing could change it.
  std::string checkedAddress(const Variable& global);
  void registerEntry(const Function& entry, const std::string& table);

  /// Declares what the methods have returned.
  [[nodiscard]] const std::string& declarations() const { return declarations_; }
  [[nodiscard]] std::string definitions(std::size_t source) const;

 private:
  struct File {
    std::string exposures;
    std::string definitions;
    std::string atStartup;
    std::map<std::string, std::string> exposed;
  };

  std::string expose(std::size_t source, const char* kind, const std::string& argument);
  std::string typeOf(const HostName& name);
  std::string addressOf(const HostAddress& target);
  std::string addressOf(const HostName& name);
  std::string defineHostType(std::size_t source, const std::string& initializer);
  std::string defineFunction(std::size_t source, const std::string& result, const std::string& parameters,
                             const std::string& body);
  void refuseUnnamed(const std::string& name, Location location);
  void refuseType(const char* what, Location location);
  [[nodiscard]] std::string evaluation(const Extent& extent, std::size_t source) const;

  HostNames& hostNames_;
  std::string space_;
  Diagnostics& diagnostics_;
  std::vector<File> files_;
  std::string declarations_;
  std::map<std::pair<std::size_t, std::string>, std::string> defined_;
};

}  // namespace inlay
