#include "standalone/signature.hpp"

namespace inlay::runtime::standalone {
namespace {

using Kind = detail::PlainType::Kind;

// The text below has these numbers.
static_assert(Kind{0} == Kind::Signed && Kind{1} == Kind::Unsigned && Kind{2} == Kind::Bool &&
              Kind{3} == Kind::Floating && Kind{4} == Kind::Record && Kind{6} == Kind::Opaque);

// It comes before the user's file, whose macros could change it. NVRTC has no <type_traits>.
constexpr const char* kDescriptions = R"(#line 1 "<inlay>"
template <class T, bool = __is_enum(T)> struct inlay_kind { static constexpr unsigned value = 4; };
template <class T> struct inlay_kind<T, true> : inlay_kind<__underlying_type(T)> {};
#define INLAY_KIND(T, kind) template <> struct inlay_kind<T> { static constexpr unsigned value = kind; };
#define INLAY_INTEGERS(T) INLAY_KIND(signed T, 0) INLAY_KIND(unsigned T, 1)
INLAY_INTEGERS(char) INLAY_INTEGERS(short) INLAY_INTEGERS(int) INLAY_INTEGERS(long) INLAY_INTEGERS(long long)
INLAY_KIND(char, char(-1) > 0) INLAY_KIND(wchar_t, wchar_t(-1) > 0) INLAY_KIND(char16_t, 1) INLAY_KIND(char32_t, 1)
INLAY_KIND(bool, 2) INLAY_KIND(float, 3) INLAY_KIND(double, 3)

// The elements behind a pointer may be void, or of a class that is only declared.
template <class T, class = void> struct inlay_type { static constexpr unsigned kind = 6, size = 0, alignment = 1; };
template <class T> struct inlay_type<T, decltype(void(sizeof(T)))> {
  static constexpr unsigned kind = inlay_kind<T>::value, size = sizeof(T), alignment = alignof(T);
};
template <> struct inlay_type<void> : inlay_type<void, int> {};
template <class T> struct inlay_element : inlay_type<T> { static constexpr unsigned constant = 0; };
template <class T> struct inlay_element<volatile T> : inlay_element<T> {};
template <class T> struct inlay_element<const T> : inlay_element<T> { static constexpr unsigned constant = 1; };
template <class T> struct inlay_element<const volatile T> : inlay_element<const T> {};

template <class T, class = void> struct inlay_form : inlay_element<T> { static constexpr unsigned form = 0; };
template <class T> struct inlay_form<T*> : inlay_element<T> { static constexpr unsigned form = 1; };
template <class T> struct inlay_form<T&> : inlay_form<T*> {};

// A span is an aggregate of `data` and then `size`, as inlay prints it.
template <class Data, class Size, size_t bytes> struct inlay_if_span {};
template <class T> struct inlay_if_span<T*, size_t, 2 * sizeof(T*)> { using type = void; };
template <class T>
struct inlay_form<T, typename inlay_if_span<decltype(T::data), decltype(T::size), sizeof(T{nullptr, 1})>::type>
    : inlay_form<decltype(T::data)> {
  static constexpr unsigned form = 2;
};

template <class T> struct inlay_passed { T value; };

template <class T> __device__ void inlay_describe(unsigned*& out) {
  using F = inlay_form<T>;
  const unsigned words[] = {F::form, sizeof(inlay_passed<T>), F::kind, F::size, F::alignment, F::constant};
  for (unsigned word : words) *out++ = word;
}

template <class Pointer> struct inlay_pointer_to_kernel;
template <class... Parameters> struct inlay_pointer_to_kernel<void (*)(Parameters...)> {
  static_assert(sizeof...(Parameters) <= 256, "the kernel has more than 256 parameters");
  static __device__ void inlay_report(unsigned* out) {
    *out++ = sizeof...(Parameters);
    (inlay_describe<Parameters>(out), ...);
  }
};
template <class... Parameters>
struct inlay_pointer_to_kernel<void (*)(Parameters...) noexcept> : inlay_pointer_to_kernel<void (*)(Parameters...)> {};
)";

}  // namespace

std::string withReporter(const std::string& path, const std::string& name) {
  const auto labelled = [](const std::string& label) { return "\n#line 1 \"" + label + "\"\n"; };
  return kDescriptions + ("#include \"" + path + '"') + labelled("<after the end of the file>") +
         "extern \"C\" __global__ void " + kReporter + "(unsigned* inlay_out) {" + labelled(kNameLabel) +
         "inlay_pointer_to_kernel<decltype(&" + name + ")>::inlay_report(inlay_out); }\n";
}

std::vector<Parameter> parametersIn(std::span<const unsigned> report) {
  std::vector<Parameter> parameters;
  for (auto words = report.subspan(1); parameters.size() < report.front(); words = words.subspan(6)) {
    parameters.push_back({.form = static_cast<Parameter::Form>(words[0]),
                          .size = words[1],
                          .type = {static_cast<Kind>(words[2]), words[3]},
                          .alignment = words[4],
                          .isConst = words[5] != 0});
  }
  return parameters;
}

}  // namespace inlay::runtime::standalone
