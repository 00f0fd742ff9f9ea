// The parameter types of `launch`. Each is that of the entry point, or a stand-in that accepts more.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "inlay/buffer.hpp"
#include "inlay/resident.hpp"
#include "inlay/specialization.hpp"
#include "inlay/stream.hpp"

namespace inlay::detail {

/// One argument, as the runtime sees it.
struct HostArgument {
  /// What the caller gave, where `value` does not tell.
  enum class Given : unsigned char {
    Value,
    RangeForPointer,
    BufferForPointer,
    BufferForSpan,
    BufferForVector,
    Later,  // nothing yet, since a kernel is being specialised for the arguments before it
  };

  const void* value = nullptr;  // the converted parameter, or what a reference refers to
  Given given = Given::Value;
  const void* data = nullptr;  // the elements of the range or Buffer
  std::size_t bytes = 0;
  ResidentState* resident = nullptr;  // if `value` comes from a Resident
  std::size_t viewSize = 0;           // of `value`, if it is a pointer or a span that was made from that
  const Specialization* fixedBy = nullptr;  // if the kernel has been made for its value
};

/// Whether a `To*` can step through elements of type `From`, which a pointer to a base class cannot.
template <class From, class To>
concept ElementsOf = std::is_convertible_v<From*, To*> &&
                     (std::is_void_v<To> || std::is_same_v<std::remove_cv_t<From>, std::remove_cv_t<To>>);

template <class T>
inline constexpr bool kIsBuffer = false;
template <class T>
inline constexpr bool kIsBuffer<Buffer<T>> = true;

/// In host memory.
template <class Range, class To>
concept RangeOf = !kIsBuffer<std::remove_cvref_t<Range>> && requires(Range& range) {
  std::size(range);
  requires ElementsOf<std::remove_pointer_t<decltype(std::data(range))>, To>;
};

// Stand-ins convert implicitly, and only ever live as parameters of `launch`.
// NOLINTBEGIN(bugprone-forwarding-reference-overload)
class StandIn {
 public:
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;

  const HostArgument& argument() const { return argument_; }

 protected:
  explicit StandIn(const HostArgument& argument) : argument_(argument) {}
  template <class T>
  StandIn(const void* value, HostArgument::Given given, const Buffer<T>& buffer)
      : argument_{value, given, buffer.data(), buffer.size() * sizeof(T)} {}
  ~StandIn() = default;

  template <class T>
  void takeFrom(const Resident<T>& resident, std::size_t viewSize = 0) {
    argument_.resident = &ResidentAccess::state(resident);
    argument_.viewSize = viewSize;
  }

 private:
  HostArgument argument_;
};

template <class T>
class PointerArgument : public StandIn {
  using enum HostArgument::Given;

 public:
  PointerArgument(std::nullptr_t = nullptr) : StandIn({&pointer_}) {}

  template <class Pointer>
    requires(std::is_convertible_v<Pointer, T*> && !RangeOf<Pointer, T>)
  PointerArgument(Pointer&& pointer) : StandIn({&pointer_}), pointer_(std::forward<Pointer>(pointer)) {}

  template <RangeOf<T> Range>
  PointerArgument(Range&& range)
      : StandIn({&pointer_, RangeForPointer, std::data(range), std::size(range) * sizeof(*std::data(range))}),
        pointer_(std::data(range)) {}

  template <ElementsOf<T> U>
  PointerArgument(Buffer<U>& buffer)
      : StandIn(&pointer_, BufferForPointer, buffer), pointer_(buffer.data()) {}

  template <class U>
    requires ElementsOf<const U, T>
  PointerArgument(const Buffer<U>& buffer)
      : StandIn(&pointer_, BufferForPointer, buffer), pointer_(buffer.data()) {}

  template <class U>
    requires(std::is_convertible_v<U*, T*> && !RangeOf<U, T>)
  PointerArgument(const Resident<U>& object)
      : PointerArgument(std::addressof(ResidentAccess::graph(object))) {
    takeFrom(object, sizeof(void*));
  }

  template <RangeOf<T> U>
  PointerArgument(const Resident<U>& range) : PointerArgument(ResidentAccess::graph(range)) {
    takeFrom(range, sizeof(void*));
  }

 private:
  T* pointer_ = nullptr;
};

template <class T, std::size_t extent>
class SpanArgument : public StandIn {
  using Span = std::span<T, extent>;
  using enum HostArgument::Given;

 public:
  template <class Source>
    requires std::is_convertible_v<Source, Span>
  SpanArgument(Source&& source) : StandIn({&span_}), span_(std::forward<Source>(source)) {}

  // For arguments in braces.
  SpanArgument() : StandIn({&span_}) {}
  template <class First, class CountOrLast>
    requires std::is_constructible_v<Span, First, CountOrLast>
  SpanArgument(First first, CountOrLast second) : StandIn({&span_}), span_(first, second) {}

  template <ElementsOf<T> U>
  SpanArgument(Buffer<U>& buffer) : StandIn(&span_, BufferForSpan, buffer), span_(spanOf(buffer)) {}

  template <class U>
    requires ElementsOf<const U, T>
  SpanArgument(const Buffer<U>& buffer) : StandIn(&span_, BufferForSpan, buffer), span_(spanOf(buffer)) {}

  template <class U>
    requires std::is_convertible_v<U&, Span>
  SpanArgument(const Resident<U>& range) : SpanArgument(ResidentAccess::graph(range)) {
    takeFrom(range, sizeof(Span));
  }

 private:
  template <class AnyBuffer>
  static Span spanOf(AnyBuffer& buffer) {
    if constexpr (extent != std::dynamic_extent) requireSameCount(buffer.size(), extent);
    return Span(buffer.data(), buffer.size());
  }

  Span span_;
};

/// For `Vector&`, where `Vector` may be const.
template <class Vector>
class VectorArgument : public StandIn {
  using T = Vector::value_type;
  static constexpr bool kReadOnly = std::is_const_v<Vector>;

 public:
  VectorArgument(Vector& vector) : StandIn({&vector}) {}

  VectorArgument(std::conditional_t<kReadOnly, const Buffer<T>, Buffer<T>>& buffer)
      : StandIn(&own_, HostArgument::Given::BufferForVector, buffer) {}

  VectorArgument(const Resident<std::remove_const_t<Vector>>& vector)
      : VectorArgument(ResidentAccess::graph(vector)) {
    takeFrom(vector);
  }

  // A reference to const also binds to a temporary that the call makes.
  VectorArgument(std::initializer_list<T> values)
    requires kReadOnly
      : StandIn({&own_}), own_(values) {}

  template <class Source>
    requires(kReadOnly && std::is_convertible_v<Source, Vector> &&
             !std::is_convertible_v<std::remove_reference_t<Source>*, Vector*>)
  VectorArgument(Source&& source) : StandIn({&own_}), own_(std::forward<Source>(source)) {}

 private:
  std::remove_const_t<Vector> own_;
};

/// For the object of a member function with no qualifier, which may be a temporary.
template <class Class>
class ObjectArgument : public StandIn {
 public:
  ObjectArgument(Class& object) : StandIn({std::addressof(object)}) {}
  ObjectArgument(Class&& object) : StandIn({std::addressof(object)}) {}

  template <class U>
    requires std::is_convertible_v<U*, Class*>
  ObjectArgument(const Resident<U>& object) : ObjectArgument(ResidentAccess::graph(object)) {
    takeFrom(object);
  }
};

/// In the place of a `T&`, where `T` may be const.
template <class T>
class ResidentArgument : public StandIn {
 public:
  template <class U>
    requires std::is_convertible_v<U*, T*>
  ResidentArgument(const Resident<U>& resident)
      : StandIn({static_cast<T*>(std::addressof(ResidentAccess::graph(resident)))}) {
    takeFrom(resident);
  }
};
// NOLINTEND(bugprone-forwarding-reference-overload)

template <class Declared>
struct ParameterFor : std::type_identity<Declared> {};

template <class T>
  requires(!std::is_function_v<T>)
struct ParameterFor<T*> : std::type_identity<PointerArgument<T>> {};

template <class T, std::size_t extent>
struct ParameterFor<std::span<T, extent>> : std::type_identity<SpanArgument<T, extent>> {};

template <class T, std::size_t extent>
struct ParameterFor<const std::span<T, extent>&> : std::type_identity<SpanArgument<T, extent>> {};

template <class T, class Allocator>
  requires std::is_trivially_copyable_v<T>
struct ParameterFor<std::vector<T, Allocator>&>
    : std::type_identity<VectorArgument<std::vector<T, Allocator>>> {};

template <class T, class Allocator>
  requires std::is_trivially_copyable_v<T>
struct ParameterFor<const std::vector<T, Allocator>&>
    : std::type_identity<VectorArgument<const std::vector<T, Allocator>>> {};

template <class Declared>
using Parameter = ParameterFor<Declared>::type;

inline HostArgument describe(const StandIn* standIn) { return standIn->argument(); }
inline HostArgument describe(const void* value) { return {value}; }

// A stand-in for a reference could not take every initialiser in braces, so a Resident gets overloads
// instead.

template <auto entry, class Result, class... Parameters>
class Launcher;

template <class First, class Second>
struct Either : First, Second {
  using First::operator();
  using Second::operator();

  void aimAt(const SharedSpecialization& kernel) {
    First::aimAt(kernel);
    Second::aimAt(kernel);
  }

  [[nodiscard]] auto on(Stream& stream) const {
    using Result = Either<decltype(First::on(stream)), decltype(Second::on(stream))>;
    return Result{First::on(stream), Second::on(stream)};
  }

  template <class... Bodies>
  [[nodiscard]] auto with(const Bodies&... bodies) const {
    using Result = Either<decltype(First::with(bodies...)), decltype(Second::with(bodies...))>;
    return Result{First::with(bodies...), Second::with(bodies...)};
  }
};

/// `Base` with the overloads that have up to `most` of the remaining parameters replaced by a Resident.
template <class Base, int most, class... Remaining>
struct WithResidents : Base {};

template <auto entry, class R, class... Done, int most, class Next, class... Rest>
struct WithResidents<Launcher<entry, R, Done...>, most, Next, Rest...>
    : WithResidents<Launcher<entry, R, Done..., Next>, most, Rest...> {};

template <auto entry, class R, class... Done, int most, class T, class... Rest>
  requires(most > 0 && std::is_class_v<T>)
struct WithResidents<Launcher<entry, R, Done...>, most, T&, Rest...>
    : Either<WithResidents<Launcher<entry, R, Done..., T&>, most, Rest...>,
             WithResidents<Launcher<entry, R, Done..., ResidentArgument<T>>, most - 1, Rest...>> {};

template <auto entry, class R, class... Parameters>
using ResidentLauncher = WithResidents<Launcher<entry, R>, 3, Parameters...>;

// Being constrained, these win over the overloads in launch.hpp.
template <auto entry, class R, class... Ps>
  requires(std::is_lvalue_reference_v<Parameter<Ps>> || ...)
ResidentLauncher<entry, R, Parameter<Ps>...> launcherFor(R (*)(Ps...));
template <auto entry, class R, class C, class... Ps>
  requires std::is_class_v<C>
ResidentLauncher<entry, R, ObjectArgument<C>, Parameter<Ps>...> launcherFor(R (C::*)(Ps...));
template <auto entry, class R, class C, class... Ps>
  requires std::is_class_v<C>
ResidentLauncher<entry, R, const C&, Parameter<Ps>...> launcherFor(R (C::*)(Ps...) const);
template <auto entry, class R, class C, class... Ps>
  requires std::is_class_v<C>
ResidentLauncher<entry, R, const C&, Parameter<Ps>...> launcherFor(R (C::*)(Ps...) const&);
template <auto entry, class R, class C, class... Ps>
  requires std::is_class_v<C>
ResidentLauncher<entry, R, C&, Parameter<Ps>...> launcherFor(R (C::*)(Ps...) &);

}  // namespace inlay::detail
