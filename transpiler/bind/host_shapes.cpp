#include "bind/host_shapes.hpp"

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

const Type* HostShapes::ofParameter(const Function& entry, const Variable& parameter) {
  const Type*& known = roots_[&parameter];
  return known != nullptr ? known : known = shapeOfParameter(entry, parameter);
}

const Type* HostShapes::constant(const void* declaration, const Type* source) {
  const auto found = variant_.constants.find(declaration);
  if (found == variant_.constants.end()) return nullptr;
  return program_.qualifiedLike(program_.intern({.kind = TypeKind::Fixed, .constant = found->second}),
                                source);
}

const Type* HostShapes::shapeOfParameter(const Function& entry, const Variable& parameter) {
  if (const Type* fixed = constant(&parameter, parameter.type)) return fixed;
  const std::string name = pathName(entry, parameter);
  Holder holder{&parameter,
                nullptr,
                parameter.location,
                name,
                {entry.displayName + "." + name, entry.name + "." + name},
                input_.settings.parameterExtents.contains(&parameter),
                entry.role == Role::Algorithm};
  if (!parameter.type->isReference()) return shape(parameter.type, holder);
  const Type* target = parameter.type->element;
  if (target->record == nullptr || !target->record->isPolymorphic)
    return program_.withElement(parameter.type, shape(target, holder));
  const auto overrides = [&](const Record* record) {
    return input_.bodies.overriders(*record, entry) != std::vector{entry.origin};
  };
  holder.mayBeAny = entry.isVirtual && &parameter == entry.parameters[0] &&
                    std::ranges::any_of(input_.bodies.implementations(*target->record), overrides);
  const Type* object = boundObject(*target->record, holder).object;
  if (object->is(TypeKind::Null))
    object = refuse(holder, quote(name) + " is a reference, so it cannot be bound to null", {});
  return program_.withElement(parameter.type, program_.qualifiedLike(object, target));
}

const Type* HostShapes::ofGlobal(const Variable& global) {
  const Type*& known = roots_[&global];
  if (known == nullptr)
    known = shape(global.type->withoutReference(), {&global,
                                                    nullptr,
                                                    global.location,
                                                    global.name,
                                                    {},
                                                    input_.settings.parameterExtents.contains(&global)});
  return known;
}

const Type* HostShapes::refuse(const Holder& holder, std::string text, std::vector<Note> notes,
                               std::string cause) {
  if (holder.location.file != nullptr)
    notes.insert(notes.begin(), {holder.location, quote(holder.name) + " is declared here"});
  return shapes_.refusal(holder.declaration, {{}, std::move(text), std::move(notes), std::move(cause)});
}

const Type* HostShapes::shape(const Type* source, const Holder& holder) {
  if (!shapes_.isOpen(source)) return source;
  if (source->is(TypeKind::Selector)) return program_.qualifiedLike(boundFunction(*source, holder), source);
  const auto round = [&](const Type* element, auto wrap) {
    return element->is(TypeKind::Opaque) ? element : program_.qualifiedLike(wrap(element), source);
  };
  if (source->record != nullptr && source->record->is(RecordKind::Span)) {
    return round(shape(source->record->fields[0]->type->element, holder), [&](const Type* element) {
      return program_.typeOf(
          shapes_.specialise(*source->record, {program_.pointerTo(element), program_.sizeType()}));
    });
  }
  if (source->record != nullptr && source->record->wrapsFirstMember()) {
    return round(shape(source->record->fields[0]->type, holder), [&](const Type* first) {
      std::vector<const Type*> parts = shapes_.partsOf(*source->record);
      parts[0] = first;
      return program_.typeOf(shapes_.specialise(*source->record, parts));
    });
  }
  if (source->record != nullptr) return program_.qualifiedLike(record(*source->record, holder.paths), source);
  const auto withElement = [&](const Type* element) {
    return program_.withElement(source, program_.qualifiedLike(element, source->element));
  };
  Record* target = source->element->record;
  if (source->is(TypeKind::Array) || target == nullptr || !target->isPolymorphic || holder.hasExtent) {
    Holder inner = holder;
    inner.hasExtent = false;  // the elements may be pointers themselves
    return round(shape(source->element, inner), withElement);
  }
  const auto [object, isInSet] = boundObject(*target, holder);
  if (object->record != nullptr &&
      (isInSet || addressed_.contains(holder.declaration) || shapes_.isReassigned(*target)))
    return withElement(object);
  return program_.qualifiedLike(object, source);
}

const Binding* HostShapes::bindingFor(const Record* interface, const Holder& holder) {
  for (const std::string& path : holder.paths) paths_[path] = interface;
  return findBinding(variant_, holder.paths, holder.field, interface);
}

const Type* HostShapes::unbound(const Holder& holder, const std::string& what, const std::string& key,
                                const Binding& candidates) {
  if (input_.settings.hasFaultyBindings) return refuse(holder, "", {});
  std::vector<Note> notes;
  // One that holds the interface itself would need more bindings.
  const auto plain = std::ranges::find_if(candidates.classes, [&](Record* one) {
    return one->displayName != "lambda" && !shapes_.isOpen(program_.typeOf(one));
  });
  std::string example = plain != candidates.classes.end() ? (*plain)->displayName : "";
  const auto add = [&](const auto* candidate) {
    const bool hasName = candidate->displayName != "lambda";
    notes.push_back(
        {candidate->location, "it could be " + (hasName ? quote(candidate->displayName) : "this lambda")});
    if (hasName && example.empty()) example = candidate->displayName;
  };
  std::ranges::for_each(candidates.classes, add);
  std::ranges::for_each(candidates.functions, add);
  if (constexpr std::size_t kMostShown = 20; notes.size() > kMostShown) {
    const std::size_t others = notes.size() - kMostShown;
    notes.resize(kMostShown);
    notes.push_back({{}, "or one of " + std::to_string(others) + " more, which --list shows"});
  }
  if (notes.empty()) {
    notes.push_back({{},
                     what.ends_with("class")
                         ? "no class in the sources implements it; add the file that defines one, or if the "
                           "pointer is always null, bind it to null in {config}"
                         : "the sources convert nothing to its type; bind it to a function, or to null, "
                           "under 'bindings' in {config}"});
  } else {
    const std::string spelled = yamlText(key);
    notes.push_back({{}, "add this under 'bindings' in {config}:  " + spelled + ": \"*\""});
    if (!example.empty())
      notes.push_back({{},
                       "if it is always the same one, name that for a faster kernel:  " + spelled + ": " +
                           yamlText(example)});
  }
  const Type* type = refuse(holder, what, std::move(notes), "the binding of " + key);
  unbound_.insert(type->problem);
  return type;
}

const Type* HostShapes::objectOrSet(const Record& interface, const Binding& binding,
                                    const std::vector<std::string>& paths,
                                    const std::function<const Type*(Record&)>& shapeOf) {
  const std::vector<Record*>& classes = binding.classes;
  if (classes.size() == 1) {
    const Type* only = shapeOf(*classes[0]);
    if (binding.isSet) shapes_.noteSetOfOne(only->record);
    return only;
  }
  const std::vector<std::string> bound = stillBound(paths);
  const bool isShared = top_ != nullptr && bound.empty() &&
                        std::ranges::all_of(classes, [&](Record* member) { return isUnchanged_(*member); });
  Record*& known = (isShared ? top_->sets_ : sets_)[{&interface, classes, binding.functions, bound}];
  if (known != nullptr) return program_.typeOf(known);
  Record* set = known = shapes_.newSet(interface);
  for (Record* member : classes) set->cases.push_back(shapeOf(*member)->record);
  return program_.typeOf(set);
}

HostShapes::Bound HostShapes::boundObject(Record& interface, const Holder& holder) {
  const Binding* written = bindingFor(&interface, holder);
  if (written != nullptr && written->isNull()) return {program_.nullType()};
  Binding binding = written != nullptr ? *written : Binding();
  if (interface.isCallable) return boundCallable(interface, holder, binding);
  // A path that is bound to an unrelated class is reported where it is written.
  std::erase_if(binding.classes, [&](const Record* record) { return !record->derivesFrom(interface); });
  if (binding.classes.empty() || binding.isAll) binding.classes = input_.bodies.implementations(interface);
  binding.isSet |= holder.mayBeAny && binding.classes.size() > 1;
  if (binding.classes.empty() || (binding.classes.size() > 1 && !binding.isSet))
    return {unbound(holder, "the interface " + quote(interface.displayName) + " is not bound to a class",
                    interface.displayName, binding)};
  return {objectOrSet(interface, binding, holder.paths,
                      [&](Record& source) { return record(source, holder.paths); }),
          binding.isSet};
}

std::vector<std::string> HostShapes::stillBound(std::vector<std::string> paths) const {
  std::erase_if(paths, [&](const std::string& path) {
    const auto next = variant_.paths.lower_bound(path + ".");
    return next == variant_.paths.end() || !next->first.starts_with(path + ".");
  });
  return paths;
}

const Type* HostShapes::record(Record& source, const std::vector<std::string>& allPaths) {
  if (!shapes_.isOpen(program_.typeOf(&source))) return program_.typeOf(&source);
  const std::vector<std::string> paths = stillBound(allPaths);
  if (top_ != nullptr && paths.empty() && isUnchanged_(source)) return top_->ofClass(source);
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
                  paths,           input_.settings.memberExtents.contains(field)};
    for (std::string& path : holder.paths) path += "." + field->name;
    const Type* fixed = constant(field, field->type);
    parts.push_back(fixed != nullptr       ? fixed
                    : field->isVirtualBase ? field->type
                                           : shape(field->type, holder));
    if (!embeds(parts.back(), whole)) continue;
    parts.back() =
        refuse(holder,
               "the bindings expand forever: " + quote(holder.name) + " leads to another " +
                   quote(whole->displayName),
               {{{}, "end the chain: bind the innermost member by its path to another class, or to null"},
                {{}, "for a chain of any length, bind it to a list of classes, or to \"*\""}});
  }
  return parts;
}

}  // namespace inlay
