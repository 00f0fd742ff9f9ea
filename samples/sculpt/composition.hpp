// Reads a solid from text. temple.txt shows the words.
#pragma once

#include <istream>
#include <map>
#include <numbers>
#include <sstream>
#include <stdexcept>
#include <string>

#include "solids.hpp"

class Composition {
 public:
  Composition(std::istream& text, std::string name) : text_(text), name_(std::move(name)) {}

  SolidPtr read() {
    const SolidPtr whole = solid(word());
    if (findWord()) fail("there is more after the solid: '" + word() + "'");
    return whole;
  }

 private:
  [[noreturn]] void fail(const std::string& why) const {
    throw std::runtime_error(name_ + ":" + std::to_string(lineNumber_) + ": " + why);
  }

  bool findWord() {
    for (std::string line; (line_ >> std::ws).eof() && std::getline(text_, line); ++lineNumber_) {
      if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
      line_ = std::istringstream(line.substr(0, line.find('#')));
    }
    return !(line_ >> std::ws).eof();
  }

  std::string word() {
    if (!findWord()) fail("the text ends too early");
    std::string word;
    line_ >> word;
    return word;
  }

  float number() {
    std::istringstream digits(word());
    float value = 0;
    if (!(digits >> value) || !digits.eof()) fail("'" + digits.str() + "' is no number");
    return value;
  }

  Point point() { return {number(), number(), number()}; }

  template <class Class, class Fill>
  static SolidPtr make(const Fill& fill) {
    auto made = std::make_shared<Class>();
    fill(*made);
    return made;
  }

  SolidPtr solid(const std::string& kind) {
    if (kind == "ball") return make<Ball>([&](Ball& ball) { ball.radius = number(); });
    if (kind == "box") return make<Box>([&](Box& box) { box.half = point(); });
    if (kind == "drum")
      return make<Drum>([&](Drum& drum) { drum.radius = number(), drum.halfHeight = number(); });
    if (kind == "ring")
      return make<Ring>([&](Ring& ring) { ring.radius = number(), ring.thickness = number(); });
    if (kind == "move")
      return make<Moved>([&](Moved& moved) { moved.by = point(), moved.inner = solid(word()); });
    if (kind == "carve")
      return make<Carved>([&](Carved& cut) { cut.whole = solid(word()), cut.hole = solid(word()); });
    if (kind == "turn") {
      return make<Turned>([&](Turned& turned) {
        const float angle = number() * std::numbers::pi_v<float> / 180;
        turned.cosine = std::cos(angle);
        turned.sine = std::sin(angle);
        turned.inner = solid(word());
      });
    }
    if (kind == "group") {
      return make<Group>([&](Group& group) {
        for (std::string next = word(); next != "end"; next = word()) group.parts.push_back(solid(next));
      });
    }
    if (kind == "let") {
      const std::string name = word();
      named_[name] = solid(word());
      return solid(word());
    }
    if (!named_.contains(kind)) fail("'" + kind + "' is no solid");
    return named_.at(kind);
  }

  std::istream& text_;
  std::string name_;
  std::istringstream line_;
  int lineNumber_ = 0;
  std::map<std::string, SolidPtr> named_;
};
