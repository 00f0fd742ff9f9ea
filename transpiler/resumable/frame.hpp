// The second step of the frame builder: the struct that holds what lasts, and the code that fills it.
#pragma once

#include <functional>

#include "resumable/lasting.hpp"

namespace inlay {

class Frame {
 public:
  enum class Sharing : std::uint8_t {
    None,    // one member for each variable
    Unions,  // suspensions that have no pinned variable in common overlay their members
  };

  /// Adds members to `record` for the suspensions, whose saved parts are chosen. `place` gives the frame of
  /// the function that is running.
  Frame(Program& program, Record& record, const std::vector<Suspension*>& suspensions, Sharing sharing,
        std::function<Expr*()> place);

  [[nodiscard]] Block save(const Suspension& suspension) const;

  /// Declares the locals in scope again, and gives them and the parameters what they need of their values.
  [[nodiscard]] Block restore(const Suspension& suspension) const;

  /// Removes from the code that follows this suspension the saves of what the frame still holds.
  void dropRepeatedSaves(const Suspension& suspension, const Block& continuation) const;

  /// Makes the pinned variables references into the frame, and gives a value to what could be saved without
  /// one. Before any `restore`.
  void redeclare(Function& function) const;

 private:
  using Path = std::vector<Field*>;
  [[nodiscard]] Expr* slot(const Path& path) const;

  Program& program_;
  std::function<Expr*()> place_;
  std::map<std::pair<const Suspension*, Part>, Path> saved_;
  std::map<const Variable*, Path> pinned_;
  std::set<const Field*> steady_;     // hold a whole variable that never changes
  std::set<const Variable*> copied_;  // that some suspension saves a part of
};

}  // namespace inlay
