// _Float16, laid out as CUDA's half. Each operation computes in float and rounds, which gives the same bits.
#pragma once

// NOLINTBEGIN(readability-identifier-naming)
namespace inlay::builtins {

struct Half {
  [[clang::annotate("inlay:floating_bits")]] unsigned short bits;
};

Half* half();

[[clang::annotate("inlay:function:inlay_widen_half")]] float widen_half(unsigned short bits);
[[clang::annotate("inlay:function:inlay_round_to_half")]] unsigned short round_to_half(float value);
[[clang::annotate("inlay:function:inlay_round_to_half")]] unsigned short round_to_half(double value);

[[clang::annotate("inlay:native")]] inline float from_half(Half half) { return widen_half(half.bits); }

template <class From>
[[clang::annotate("inlay:native")]] Half to_half(From value) {
  if constexpr (__is_same(From, float)) {
    return {round_to_half(value)};
  } else {
    return {round_to_half(static_cast<double>(value))};
  }
}

}  // namespace inlay::builtins
// NOLINTEND(readability-identifier-naming)
