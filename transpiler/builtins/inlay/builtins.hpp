// Device definitions of what compilers and the standard library implement by other means.
// The transpiler parses this file before each source and imports these functions like any others.
#pragma once

#include "atomics.hpp"
#include "containers.hpp"
#include "half.hpp"
#include "loops.hpp"
#include "owners.hpp"
#include "vector.hpp"

// The frontend finds each function by the name of what it stands for.
// NOLINTBEGIN(readability-identifier-naming)
namespace inlay::builtins {

/// std::span and std::initializer_list import as this.
template <class T>
struct Span {
  T* data;
  Size size;
};

template <class T>
Span<T>* span();

// A Range is a Span<T> or a Vector<T>.
template <class T, class Range>
Size size(const Range& span) {
  return span.size;
}
template <class T, class Range>
Size size_bytes(const Range& span) {
  return span.size * sizeof(T);
}
template <class T, class Range>
bool empty(const Range& span) {
  return span.size == 0;
}
template <class T, class Range>
T* begin(const Range& span) {
  return span.data;
}
template <class T, class Range>
T* end(const Range& span) {
  return span.data + span.size;
}
template <class T, class Range>
T& element(const Range& span, Size index) {
  return span.data[index];
}
template <class T, class Range>
T& front(const Range& span) {
  return span.data[0];
}
template <class T, class Range>
T& back(const Range& span) {
  return span.data[span.size - 1];
}

template <class T, class Range>
T& at(const Range& span, Size index) {
  if (index >= span.size) index_out_of_range();
  return span.data[index];
}

template <class T>
Span<T> first(const Span<T>& span, Size count) {
  return {span.data, count};
}
template <class T>
Span<T> last(const Span<T>& span, Size count) {
  return {span.data + (span.size - count), count};
}

template <class T>
Span<T> subspan(const Span<T>& span, Size offset, Size count) {
  return {span.data + offset, count == ~Size{0} ? span.size - offset : count};
}

template <class T, class Range>
Span<T> view(const Range& span) {
  return {span.data, span.size};
}
template <class T>
Span<T> between(T* first, T* last) {
  return {first, static_cast<Size>(last - first)};
}

/// A std::function imports as a pointer to this.
template <class Signature>
struct Callable;

template <class Result, class... Arguments>
struct Callable<Result(Arguments...)> {  // NOLINT(cppcoreguidelines-virtual-class-destructor): never deleted
  virtual Result operator()(Arguments... argument) const = 0;
};

template <class Signature, class Target>
struct Holder;

template <class Result, class... Arguments, class Target>
struct Holder<Result(Arguments...), Target> final : Callable<Result(Arguments...)> {
  template <class Given>
  Holder(Given&& given, int /*tells it from a copy*/) : target(static_cast<Given&&>(given)) {}
  Result operator()(Arguments... argument) const override {
    return static_cast<Result>(target(static_cast<Arguments&&>(argument)...));
  }

  mutable Target target;
};

template <class T>
T&& valueOf();

template <class Result, class Target, class... Arguments>
auto fits(Result (*)(Arguments...), Target* target)
    -> decltype(static_cast<Result>((*target)(valueOf<Arguments>()...)), target);

// The frontend gets at the classes through these results.
template <class Signature>
Callable<Signature>* callable();

template <class Signature, class Target>
auto holder() -> decltype(fits(valueOf<Signature*>(), valueOf<Target*>()),
                          static_cast<Holder<Signature, Target>*>(nullptr));

/// The copies of a std::function share its target.
template <class Signature, class Given>
auto make_function(Given&& given) -> decltype(fits(valueOf<Signature*>(), valueOf<__decay(Given)*>()),
                                              Shared<const Callable<Signature>>::from()) {
  if constexpr (__is_pointer(__remove_reference_t(Given))) {
    if (given == nullptr) return Shared<const Callable<Signature>>::from();
  }
  return Shared<const Callable<Signature>>::from(
      ::new Holder<Signature, __decay(Given)>(static_cast<Given&&>(given), 0));
}

/// Frees an array of variable length at the end of its scope.
struct Scoped {
  const void* elements;
  ~Scoped() { __builtin_free(const_cast<void*>(elements)); }
};
Scoped scoped();

/// What a function has from alloca, as a list.
struct Stack {
  struct alignas(16) Link {
    Link* next;
  };
  Link* top;
  ~Stack() {
    while (Link* const link = top) {
      top = link->next;
      __builtin_free(link);
    }
  }
};

inline void* alloca_on(Stack& stack, Size bytes) {
  auto* const link = static_cast<Stack::Link*>(__builtin_malloc(sizeof(Stack::Link) + bytes));
  link->next = stack.top;
  stack.top = link;
  return link + 1;
}

/// Small ones, since Eigen keeps a block of each operand on the heap.
inline void cache_sizes(long* first, long* second, long* third) {
  *first = 4096;
  *second = *third = 16384;
}

/// Moves out of a smart pointer.
template <class Pointer>
Pointer take(Pointer& pointer) {
  Pointer taken = pointer;
  pointer = nullptr;
  return taken;
}

template <class Pointer>
void swap(Pointer& one, Pointer& other) {
  Pointer first = one;
  one = other;
  other = first;
}

template <class T>
[[clang::annotate("inlay:three_way")]] int compare(T left, T right) {
  if (left < right) return -1;
  return left > right ? 1 : 0;
}

template <class T>
int compare_partially(T left, T right, int unordered) {
  if (left < right) return -1;
  if (left > right) return 1;
  return left == right ? 0 : unordered;
}

template <class T>
void move_elements(T* target, const T* source, Size count) {
  if (target < source) {
    for (Size i = 0; i < count; ++i) target[i] = source[i];
  } else {
    for (Size i = count; i > 0; --i) target[i - 1] = source[i - 1];
  }
}

template <class T>
T* move_bytes_of(T* target, const T* source, Size bytes) {
  move_elements(target, source, bytes / sizeof(T));
  return target;
}

inline void* memmove(void* target, const void* source, Size bytes) {
  return move_bytes_of(static_cast<char*>(target), static_cast<const char*>(source), bytes);
}

inline int memcmp(const void* left, const void* right, Size bytes) {
  for (Size i = 0; i < bytes; ++i) {
    const int difference =
        static_cast<const unsigned char*>(left)[i] - static_cast<const unsigned char*>(right)[i];
    if (difference != 0) return difference;
  }
  return 0;
}

template <class Left, class Right>
int pointers_differ(const Left* left, const Right* right, Size bytes) {
  for (Size i = 0; i < bytes / sizeof(void*); ++i) {
    if (left[i] != right[i]) return 1;
  }
  return 0;
}

inline const void* memchr(const void* bytes, int wanted, Size count) {
  for (Size i = 0; i < count; ++i) {
    const auto* byte = static_cast<const unsigned char*>(bytes) + i;
    if (*byte == static_cast<unsigned char>(wanted)) return byte;
  }
  return nullptr;
}

inline Size strlen(const char* text) {
  Size length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

inline int strncmp(const char* left, const char* right, Size count) {
  for (Size i = 0; i < count; ++i) {
    const int difference = static_cast<unsigned char>(left[i]) - static_cast<unsigned char>(right[i]);
    if (difference != 0 || left[i] == '\0') return difference;
  }
  return 0;
}

inline int strcmp(const char* left, const char* right) { return strncmp(left, right, ~Size{0}); }
inline char* strcpy(char* target, const char* source) {
  return static_cast<char*>(__builtin_memcpy(target, source, strlen(source) + 1));
}

inline const char* strchr(const char* text, int wanted) {
  return static_cast<const char*>(memchr(text, wanted, strlen(text) + 1));
}
inline int isdigit(int c) { return static_cast<int>(c >= '0' && c <= '9'); }
inline int isupper(int c) { return static_cast<int>(c >= 'A' && c <= 'Z'); }
inline int islower(int c) { return static_cast<int>(c >= 'a' && c <= 'z'); }
inline int isalpha(int c) { return isupper(c) | islower(c); }
inline int isalnum(int c) { return isalpha(c) | isdigit(c); }
inline int isspace(int c) { return static_cast<int>(c == ' ' || (c >= '\t' && c <= '\r')); }
inline int isblank(int c) { return static_cast<int>(c == ' ' || c == '\t'); }
inline int isprint(int c) { return static_cast<int>(c >= ' ' && c <= '~'); }
inline int isgraph(int c) { return static_cast<int>(c > ' ' && c <= '~'); }
inline int iscntrl(int c) { return static_cast<int>((c >= 0 && c < ' ') || c == '\x7f'); }
inline int ispunct(int c) { return isgraph(c) & ~isalnum(c); }
inline int toupper(int c) { return islower(c) != 0 ? c - 'a' + 'A' : c; }
inline int tolower(int c) { return isupper(c) != 0 ? c - 'A' + 'a' : c; }
inline int isxdigit(int c) { return isdigit(c) | static_cast<int>(tolower(c) >= 'a' && tolower(c) <= 'f'); }
inline int puts(const char* text) { return __builtin_printf("%s\n", text); }

inline int putchar(int character) {
  __builtin_printf("%c", character);
  return character;
}

inline int ctz(unsigned bits) { return __builtin_ffs(static_cast<int>(bits)) - 1; }
inline int ctzll(unsigned long long bits) { return __builtin_ffsll(static_cast<long long>(bits)) - 1; }
inline int ctzl(unsigned long bits) { return ctzll(bits); }

// These take any unsigned type, and maybe the result for 0.
template <class Last, class Result, class T, class... ForZero>
int clzg(T bits, ForZero... forZero) {
  if constexpr (sizeof...(ForZero) != 0) {
    if (bits == 0) return (forZero, ...);
  }
  if constexpr (sizeof(T) > 8) {
    return bits >> 64 != 0 ? __builtin_clzll(bits >> 64) : 64 + __builtin_clzll(bits);
  } else if constexpr (sizeof(T) == 8) {
    return __builtin_clzll(bits);
  } else {
    return __builtin_clz(bits) - static_cast<int>(32 - 8 * sizeof(T));
  }
}

template <class Last, class Result, class T, class... ForZero>
int ctzg(T bits, ForZero... forZero) {
  if constexpr (sizeof...(ForZero) != 0) {
    if (bits == 0) return (forZero, ...);
  }
  if constexpr (sizeof(T) > 8) {
    return static_cast<unsigned long long>(bits) != 0 ? ctzll(bits) : 64 + ctzll(bits >> 64);
  } else if constexpr (sizeof(T) == 8) {
    return ctzll(bits);
  } else {
    return ctz(bits);
  }
}

template <class T>
int popcountg(T bits) {
  if constexpr (sizeof(T) > 8) {
    return __builtin_popcountll(bits >> 64) + __builtin_popcountll(bits);
  } else if constexpr (sizeof(T) == 8) {
    return __builtin_popcountll(bits);
  } else {
    return __builtin_popcount(bits);
  }
}

inline int parity(unsigned bits) { return __builtin_popcount(bits) & 1; }
inline int parityll(unsigned long long bits) { return __builtin_popcountll(bits) & 1; }
inline int parityl(unsigned long bits) { return parityll(bits); }
inline unsigned short bswap16(unsigned short bits) {
  return static_cast<unsigned short>(bits << 8 | bits >> 8);
}

inline unsigned bswap32(unsigned bits) {
  return bits << 24 | (bits & 0xff00u) << 8 | (bits >> 8 & 0xff00u) | bits >> 24;
}

inline unsigned long bswap64(unsigned long bits) {
  return static_cast<unsigned long>(bswap32(static_cast<unsigned>(bits))) << 32 |
         bswap32(static_cast<unsigned>(bits >> 32));
}

template <class Result>
bool overflows(__uint128_t exact, Result* result) {
  *result = static_cast<Result>(exact);
  return static_cast<__uint128_t>(*result) != exact;
}

template <class Result>
bool add_overflow(__uint128_t a, __uint128_t b, Result* result) {
  return overflows(a + b, result);
}
template <class Result>
bool sub_overflow(__uint128_t a, __uint128_t b, Result* result) {
  return overflows(a - b, result);
}
template <class Result>
bool mul_overflow(__uint128_t a, __uint128_t b, Result* result) {
  return overflows(a * b, result);
}

/// An exact integer. `isHuge` stands for the bits of the magnitude from the 129th up.
struct Exact {
  __uint128_t magnitude;
  bool isNegative;
  bool isHuge;
};

template <class T>
Exact exactOf(T value) {
  const bool isNegative = value != 0 && value <= T{};
  return {isNegative ? -static_cast<__uint128_t>(value) : static_cast<__uint128_t>(value), isNegative, false};
}

template <class Result>
bool wide_overflows(Exact exact, Result* result) {
  *result = static_cast<Result>(exact.isNegative ? -exact.magnitude : exact.magnitude);
  const Exact kept = exactOf(*result);
  return exact.isHuge || kept.magnitude != exact.magnitude ||
         (kept.isNegative != exact.isNegative && kept.magnitude != 0);
}

inline Exact exactSum(Exact a, Exact b) {
  const __uint128_t both = a.magnitude + b.magnitude;
  if (a.isNegative == b.isNegative) return {both, a.isNegative, both < a.magnitude};
  if (a.magnitude < b.magnitude) return {b.magnitude - a.magnitude, b.isNegative, false};
  return {a.magnitude - b.magnitude, a.isNegative, false};
}

template <class Result, class Flag, class A, class B>
Flag wide_add_overflow(A a, B b, Result* result) {
  return wide_overflows(exactSum(exactOf(a), exactOf(b)), result);
}
template <class Result, class Flag, class A, class B>
Flag wide_sub_overflow(A a, B b, Result* result) {
  const Exact second = exactOf(b);
  return wide_overflows(exactSum(exactOf(a), {second.magnitude, !second.isNegative, false}), result);
}
template <class Result, class Flag, class A, class B>
Flag wide_mul_overflow(A a, B b, Result* result) {
  const Exact first = exactOf(a);
  const Exact second = exactOf(b);
  const bool isHuge = first.magnitude != 0 && second.magnitude > ~__uint128_t{0} / first.magnitude;
  return wide_overflows({first.magnitude * second.magnitude, first.isNegative != second.isNegative, isHuge},
                        result);
}

/// `*=` where products must not be fused.
template <class T, class Factor>
T& multiply_by(T& place, Factor factor) {
#pragma clang fp contract(off)
  return place = static_cast<T>(place * factor);
}

template <class T>
bool isgreater(T a, T b) {
  return a > b;
}
template <class T>
bool isgreaterequal(T a, T b) {
  return a >= b;
}
template <class T>
bool isless(T a, T b) {
  return a < b;
}
template <class T>
bool islessequal(T a, T b) {
  return a <= b;
}
template <class T>
bool islessgreater(T a, T b) {
  return a < b || a > b;
}
template <class T>
bool isunordered(T a, T b) {
  return __builtin_isnan(a) || __builtin_isnan(b);
}

template <class T>
bool isnormal(T x) {
  return __builtin_isfinite(x) &&
         __builtin_fabs(x) >= (sizeof(T) == sizeof(float) ? __FLT_MIN__ : __DBL_MIN__);
}

template <class T>
int fpclassify(int ifNan, int ifInfinite, int ifNormal, int ifSubnormal, int ifZero, T x) {
  if (__builtin_isnan(x)) return ifNan;
  if (__builtin_isinf(x)) return ifInfinite;
  if (x == 0) return ifZero;
  return isnormal(x) ? ifNormal : ifSubnormal;
}

inline double nan(const char* /*payload*/) { return __builtin_nan(""); }
inline float nanf(const char* /*payload*/) { return __builtin_nanf(""); }
template <class T, class Result>
Result div(T a, T b) {
  return {a / b, a % b};
}
template <class T, class Result>
Result ldiv(T a, T b) {
  return div<T, Result>(a, b);
}
template <class T, class Result>
Result lldiv(T a, T b) {
  return div<T, Result>(a, b);
}

inline double nexttoward(double x, double toward) { return __builtin_nextafter(x, toward); }

inline float nexttowardf(float x, double toward) {
  if (x == toward || __builtin_isnan(toward)) return static_cast<float>(toward);
  return __builtin_nextafterf(x, x < toward ? __builtin_inff() : -__builtin_inff());
}

}  // namespace inlay::builtins
// NOLINTEND(readability-identifier-naming)

#include "complex.hpp"
