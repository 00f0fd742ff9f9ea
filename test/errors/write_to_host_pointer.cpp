// A pointer of the host's can only be set to what the host has too.
#include <inlay/inlay.hpp>

#include <atomic>
#include <list>
#include <memory>
#include <string>

struct Link {
  Link* next;
  const int* mark;
  std::shared_ptr<Link> owned;
  std::string name;
  int number;
};

INLAY_ENTRY_POINT void toLocal(Link& link) {
  const int mark = 1;
  link.mark = &mark;  // error: which exists only on the device
}

INLAY_ENTRY_POINT void toAllocation(Link& link) {
  link.mark = new int(1);  // error: which exists only on the device
}

INLAY_ENTRY_POINT void toMember(Link& link) {
  link.mark = &link.next->number;  // error: whose owner the device lays out otherwise
}

INLAY_ENTRY_POINT void toNode(Link& link, const std::list<int>& marks) {
  link.mark = &marks.front();  // error: whose container the device lays out otherwise
}

INLAY_ENTRY_POINT void owns(Link& link) {
  link.owned = link.next->owned;  // error: is a smart pointer of the host's
}

INLAY_ENTRY_POINT void atomically(std::atomic<Link*>& head) {
  head.store(nullptr);  // error: the device has no atomic operation on
}

struct Labelled {
  const char* label;
};

struct Picked {
  int id;
};

struct Ball : Labelled, Picked {};

INLAY_ENTRY_POINT void pick(const Ball& ball, const Picked*& picked) {
  picked = &ball;  // error: whose parts the device lays out otherwise
}
