#include "launch/output.hpp"

#include <cstdio>
#include <cstring>
#include <utility>

namespace inlay::runtime {
namespace {

constexpr std::size_t kCapacity = std::size_t{64} << 20;

/// Reads what inlay_encode has written.
class Reader {
 public:
  explicit Reader(const char* next) : next_(next) {}

  const char* position() const { return next_; }

  void printCall() {
    for (char c = *next_++; c != '\0'; c = *next_++) {
      c == '%' ? printConversion() : static_cast<void>(std::putchar(c));
    }
  }

 private:
  template <class T>
  T take() {
    T value;
    std::memcpy(static_cast<void*>(&value), std::exchange(next_, next_ + 8), sizeof(T));
    return value;
  }

  void printConversion() {
    std::string format = "%";
    while (*next_ != '\0' && *next_ != '%' && (*next_ < 'A' || std::strchr("hlLjzt", *next_) != nullptr)) {
      const char c = *next_++;
      if (c != '*') {
        format += c;
      } else if (const int number = take<int>(); number < 0 && format.back() == '.') {
        format.pop_back();
      } else {
        format += std::to_string(number);
      }
    }
    if (*next_ == '\0') return;
    const bool isLong = format.find_first_of("ljzt") != std::string::npos;
    const char conversion = *next_++;
    format += conversion;
    if (conversion == '%') {
      std::putchar('%');
    } else if (conversion == 's') {
      std::printf(format.c_str(), std::exchange(next_, next_ + std::strlen(next_) + 1));
    } else if (std::strchr("aAeEfFgG", conversion) != nullptr) {
      std::printf(format.c_str(), take<double>());
    } else if (std::strchr("diouxXbBcp", conversion) == nullptr) {
      take<long long>();
      std::fputs(format.c_str(), stdout);
    } else if (isLong || conversion == 'p') {
      std::printf(format.c_str(), take<long long>());
    } else {
      std::printf(format.c_str(), take<int>());
    }
  }

  const char* next_;
};

}  // namespace

Output::Output()
    : memory_(Space::Device, device().isHost() ? 0 : kCapacity, alignof(Header)),
      address_(memory_.address()),
      header_{0, kCapacity - sizeof(Header), 0} {}

const void* Output::prepare(StreamHandle stream) {
  if (address_ != nullptr) device().upload(stream, address_, &header_, sizeof(Header));
  return static_cast<const void*>(&address_);
}

std::optional<std::string> Output::print() const {
  if (address_ == nullptr) return std::nullopt;
  Header header = {};
  device().download(nullptr, &header, address_, sizeof(Header));
  std::string calls(header.used <= header.size ? header.used : header.kept, '\0');
  if (!calls.empty()) device().download(nullptr, calls.data(), address_ + sizeof(Header), calls.size());
  flockfile(stdout);
  for (Reader reader(calls.data()); reader.position() < calls.data() + calls.size();) reader.printCall();
  funlockfile(stdout);
  if (header.used <= header.size) return std::nullopt;
  return "printed " + std::to_string(header.used) + " bytes of formats and values, of which a launch keeps " +
         std::to_string(kCapacity >> 20) + " MiB; print less, or in several launches";
}

}  // namespace inlay::runtime
