// Strings and maps are refused in the user's code, not inside their headers.
#include <inlay/inlay.hpp>

#include <map>
#include <string>

INLAY_ENTRY_POINT void usesString() { std::string name = "probe"; }  // error: cannot be used on the device

// error: cannot be used on the device
INLAY_ENTRY_POINT int usesMap(const std::map<int, int>& table) { return table.at(1); }
