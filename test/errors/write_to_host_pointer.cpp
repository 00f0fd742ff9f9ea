// A device address cannot be stored in the host's memory.
#include <inlay/inlay.hpp>

struct Link {
  Link* next;
};

INLAY_ENTRY_POINT void probe(Link* link) { link->next = link; }  // error: 'Link::next'
