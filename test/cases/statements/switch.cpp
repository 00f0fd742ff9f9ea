// Switches with a default in the middle, shared labels, an initialiser, and wide or narrow values.
// flat
#include <inlay/inlay.hpp>

#include <cstdint>

enum class Op : char { Add = '+', Sub = '-', Nop = ' ' };

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = -1; i < 6; ++i) {
    long long& slot = out[i + 1];
    switch (const int twice = i * 2; twice) {
      case -2:
      case 0: slot += 1; [[fallthrough]];
      default: slot += 10; [[fallthrough]];
      case 4: slot += 100; break;
      case 2 * 3: {
        const int local = twice + 1;
        slot = local;
        continue;
      }
      case 8:
        switch (static_cast<Op>('+' + i - 2)) {
          case Op::Add: slot = 1; break;
          case Op::Sub: slot = 2; break;
          case Op::Nop: break;
        }
        slot *= 7;
    }
    slot += 1000;
  }
  switch (std::uint64_t{1} << (out[0] % 1071)) {
    case std::uint64_t{1} << 40: out[8] = 1; break;
    case 0: out[8] = 2; break;
  }
}
