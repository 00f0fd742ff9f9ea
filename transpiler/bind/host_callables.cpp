// The part of HostShapes that binds function pointers and std::function.
#include <algorithm>

#include "bind/host_shapes.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

template <class Item>
void addNew(std::vector<Item>& items, const std::vector<Item>& more) {
  std::ranges::copy_if(more, std::back_inserter(items),
                       [&](const Item& item) { return std::ranges::find(items, item) == items.end(); });
}

/// `binding`, with what the sources convert if it asks for that or names nothing.
Binding withCandidates(Binding binding, const BindInput& input, const Type& holder) {
  if (!binding.isAll && !binding.isNull()) return binding;
  const Binding found = input.bodies.callables(holder);
  addNew(binding.classes, found.classes);
  addNew(binding.functions, found.functions);
  return binding;
}

bool isUndecided(const Binding& binding) {
  const std::size_t count = binding.classes.size() + binding.functions.size();
  return count == 0 || (count > 1 && !binding.isSet);
}

}  // namespace

const Type* HostShapes::boundFunction(const Type& pointer, const Holder& holder) {
  if (pointer.name.empty()) {
    return refuse(
        holder,
        quote(holder.name) + " is a pointer to a member that the host chooses, which is not supported",
        {{{}, "pass a lambda that calls the member, also in the place of std::bind or std::mem_fn"}});
  }
  const Binding* written = bindingFor(nullptr, holder);
  if (const auto found = variant_.signatures.find(pointer.name);
      written == nullptr && found != variant_.signatures.end())
    written = &found->second;
  if (written != nullptr && written->isNull()) return program_.nullType();
  Binding binding = withCandidates(written != nullptr ? *written : Binding{.isSet = holder.takesAnyFunction},
                                   input_, pointer);
  if (isUndecided(binding))
    return unbound(holder, quote(holder.name) + " is not bound to a function",
                   holder.field != nullptr || holder.paths.empty() ? holder.name : holder.paths[0], binding);
  const auto misfit = [&](const std::string& name) {
    return refuse(holder,
                  quote(holder.name) + " cannot point to " + quote(name) +
                      ", which is not a function of type " + quote(pointer.name),
                  {{binding.location, "it is bound here"}});
  };
  for (const Record* closure : binding.classes) {
    if (binding.functions.emplace_back(input_.bodies.functionOf(*closure)) == nullptr)
      return misfit(closure->displayName);
  }
  for (const Function* function : binding.functions) {
    if (function->signature != pointer.name) return misfit(function->displayName);
  }
  return shapes_.selectorFor(binding.functions, written != nullptr && written->isSet);
}

HostShapes::Bound HostShapes::boundCallable(Record& interface, const Holder& holder, const Binding& written) {
  Binding binding = withCandidates(written, input_, *program_.typeOf(&interface));
  if (isUndecided(binding))
    return {unbound(holder, quote(holder.name) + " is not bound to a function",
                    holder.field != nullptr ? holder.name : interface.displayName, binding)};
  const auto misfit = [&](const std::string& name) {
    return Bound{refuse(holder, quote(interface.displayName) + " cannot hold " + quote(name),
                        {{binding.location, "it is bound here"}})};
  };
  std::vector<Record*> holders;
  std::map<const Record*, std::vector<Function*>> pointers;
  for (const Record* functor : binding.classes) {
    if (holders.emplace_back(input_.bodies.holderOf(interface, *functor)) == nullptr)
      return misfit(functor->displayName);
  }
  for (Function* function : binding.functions) {
    Record* own = input_.bodies.holderOf(interface, *function);
    if (own == nullptr) return misfit(function->displayName);
    addNew(holders, {own});
    pointers[own].push_back(function);
  }
  if (holders.empty()) return misfit("lambda");
  const auto shapeOf = [&](Record& source) {
    if (!pointers.contains(&source)) return record(source, holder.paths);
    return program_.typeOf(shapes_.specialise(source, {shapes_.selectorFor(pointers[&source])}));
  };
  binding.classes = holders;
  return {objectOrSet(interface, binding, holder.paths, shapeOf), binding.isSet};
}

}  // namespace inlay
