#include "passes/host_shapes.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace inlay {
namespace {

bool embeds(const Type* type, const Record* wanted) {
  const Record* record = type->withoutArrays()->record;
  if (record == nullptr || record->isPlain) return false;
  const auto inBase = [&](const Base& base) {
    const Type baseType{.kind = TypeKind::Record, .record = base.record};
    return embeds(&baseType, wanted);
  };
  return record == wanted || std::ranges::any_of(record->bases, inBase) ||
         std::ranges::any_of(record->fields, [&](const Field* field) { return embeds(field->type, wanted); });
}

}  // namespace

std::string pathName(const Function& entry, const Variable& parameter) {
  return entry.kind == FunctionKind::Method && &parameter == entry.parameters.front() ? "this"
                                                                                      : parameter.name;
}

const Type* HostShapes::ofParameter(const Function& entry, const Variable& parameter) {
  const std::string name = pathName(entry, parameter);
  Holder holder{&parameter,
                nullptr,
                parameter.location,
                name,
                {entry.displayName + "." + name, entry.name + "." + name},
                sources_.settings().parameterExtents.contains(&parameter)};
  if (!parameter.type->isReference()) return shape(parameter.type, holder);
  const Type* target = parameter.type->element;
  if (target->record == nullptr || !target->record->isPolymorphic)
    return program_.withElement(parameter.type, shape(target, holder));
  const Type* object = boundObject(*target->record, holder);
  if (object->is(TypeKind::Null))
    object = refuse(holder, quote(name) + " is a reference, so it cannot be bound to null", {});
  return program_.withElement(parameter.type, program_.qualifiedLike(object, target));
}

const Type* HostShapes::ofGlobal(const Variable& global) {
  return shape(global.type->withoutReference(), {&global, nullptr, global.location, global.name, {}, false});
}

const Type* HostShapes::refuse(const Holder& holder, std::string text, std::vector<Note> notes) {
  if (holder.location.file != nullptr)
    notes.insert(notes.begin(), {holder.location, quote(holder.name) + " is declared here"});
  return shapes_.refusal(holder.declaration, {{}, std::move(text), std::move(notes)});
}

const Type* HostShapes::shape(const Type* source, const Holder& holder) {
  if (!shapes_.isOpen(source)) return source;
  if (source->is(TypeKind::Selector)) {
    return refuse(
        holder,
        quote(holder.name) +
            " is a pointer to a function or member that the host chooses, which is not supported yet",
        {{{}, "pass a functor, or an object behind an interface"}});
  }
  const auto round = [&](const Type* element, auto wrap) {
    return element->is(TypeKind::Opaque) ? element : program_.qualifiedLike(wrap(element), source);
  };
  if (source->record != nullptr && source->record->isSpan) {
    return round(shape(source->record->fields[0]->type->element, holder), [&](const Type* element) {
      return program_.typeOf(
          shapes_.specialise(*source->record, {program_.pointerTo(element), program_.sizeType()}));
    });
  }
  if (source->record != nullptr) return program_.qualifiedLike(record(*source->record, holder.paths), source);
  const auto withElement = [&](const Type* element) {
    return program_.withElement(source, program_.qualifiedLike(element, source->element));
  };
  Record* target = source->element->record;
  if (source->is(TypeKind::Array) || target == nullptr || !target->isPolymorphic || holder.hasExtent) {
    return round(shape(source->element, holder), withElement);
  }
  const Type* object = boundObject(*target, holder);
  if (object->record != nullptr && outOfLine_.contains(holder.declaration)) return withElement(object);
  return program_.qualifiedLike(object, source);
}

const Binding* HostShapes::bindingFor(const Record& interface, const Holder& holder) {
  for (const std::string& path : holder.paths) paths_[path] = &interface;
  for (const std::string& path : holder.paths) {
    if (const auto found = variant_.paths.find(path); found != variant_.paths.end()) return &found->second;
  }
  if (const auto found = variant_.members.find(holder.field); found != variant_.members.end())
    return &found->second;
  if (const auto found = variant_.interfaces.find(&interface); found != variant_.interfaces.end())
    return &found->second;
  for (const Record* ancestor : interface.ancestors) {
    const auto found = variant_.interfaces.find(ancestor);
    if (found != variant_.interfaces.end() && !found->second.classes.empty() &&
        found->second.classes[0]->derivesFrom(interface))
      return &found->second;
  }
  return nullptr;
}

const Type* HostShapes::boundObject(Record& interface, const Holder& holder) {
  const Binding* binding = bindingFor(interface, holder);
  if (binding != nullptr && binding->classes.empty()) return program_.nullType();
  // A path that is bound to an unrelated class is reported where it is written.
  if (binding != nullptr && !binding->classes[0]->derivesFrom(interface)) binding = nullptr;
  const std::vector<Record*> candidates =
      binding != nullptr ? binding->classes : sources_.implementations(interface);
  if (candidates.size() == 1) return record(*candidates[0], holder.paths);
  if (sources_.settings().hasFaultyBindings) return refuse(holder, "", {});

  std::vector<Note> notes;
  notes.reserve(candidates.size() + 1);
  for (const Record* candidate : candidates)
    notes.push_back({candidate->location, "it could be " + quote(candidate->displayName)});
  notes.push_back({{},
                   candidates.empty() ? "no class in the sources implements it; add the file that defines one"
                                      : "add this under 'bindings' in inlay.yaml:  " + interface.displayName +
                                            ": " + candidates.back()->displayName});
  const Type* unbound = refuse(
      holder, "the interface " + quote(interface.displayName) + " is not bound to a class", std::move(notes));
  unbound_.insert(unbound->problem);
  return unbound;
}

const Type* HostShapes::record(Record& source, const std::vector<std::string>& allPaths) {
  if (!shapes_.isOpen(program_.typeOf(&source))) return program_.typeOf(&source);
  std::vector<std::string> paths = allPaths;
  std::erase_if(paths, [&](const std::string& path) {
    const auto next = variant_.paths.lower_bound(path + ".");
    return next == variant_.paths.end() || !next->first.starts_with(path + ".");
  });
  if (const auto known = records_.find(&source); paths.empty() && known != records_.end()) {
    selfReferring_.insert(known->second);
    return program_.typeOf(known->second);
  }
  Record* reserved = shapes_.reserve(source);
  if (paths.empty()) records_[&source] = reserved;

  const std::vector<const Type*> parts = partsOf(source, paths, reserved);
  if (selfReferring_.contains(reserved)) {
    shapes_.fill(*reserved, parts);
    return program_.typeOf(reserved);
  }
  Record* shared = shapes_.specialise(source, parts);
  if (paths.empty()) records_[&source] = shared;
  return program_.typeOf(shared);
}

std::vector<const Type*> HostShapes::partsOf(const Record& source, const std::vector<std::string>& paths,
                                             const Record* whole) {
  std::vector<const Type*> parts;
  parts.reserve(source.bases.size() + source.fields.size());
  for (const Base& base : source.bases) {
    parts.push_back(program_.typeOf(shapes_.specialise(*base.record, partsOf(*base.record, paths, whole))));
  }
  for (const Field* field : source.fields) {
    Holder holder{field,           field,
                  field->location, source.displayName + "::" + field->name,
                  paths,           sources_.settings().memberExtents.contains(field)};
    for (std::string& path : holder.paths) path += "." + field->name;
    parts.push_back(field->isVirtualBase ? field->type : shape(field->type, holder));
    if (!embeds(parts.back(), whole)) continue;
    parts.back() =
        refuse(holder,
               "the bindings expand forever: " + quote(holder.name) + " leads to another " +
                   quote(whole->displayName),
               {{{}, "end the chain: bind the innermost member by its path to another class, or to null"}});
  }
  return parts;
}

}  // namespace inlay
