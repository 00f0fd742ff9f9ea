// Destructors that are part of a cycle of calls run in the order of C++, with the members and bases round
// them.
#include <inlay/inlay.hpp>

#include <new>
#include <optional>

struct Log {
  long long* sum;
  void add(int value) const { *sum = (*sum * 31 + value) % 1000003; }
};

struct Countdown {
  Log log;
  int left;
  ~Countdown() {
    log.add(left);
    if (left == 0) return;
    const Countdown next{log, left - 1};
    log.add(100 + left);
  }
};

struct Note {
  Log log;
  int value;
  ~Note() { log.add(value); }
};

struct Nest : Note {
  const Countdown first;
  Note between;
  Countdown pair[2];
  ~Nest() { log.add(7); }
};

// It has no destructor of its own.
struct Wrapper {
  Countdown inner;
  Note last;
};

int visit(Log log, int level);

struct Deferred {
  Log log;
  int level;
  ~Deferred() { log.add(visit(log, level - 1)); }
};

Deferred defer(Log log, int level) { return {log, level}; }

int levelOf(Deferred deferred) { return deferred.level; }

int visit(Log log, int level) {
  if (level <= 0) return 1;
  const Deferred later = defer(log, level);
  for (int i = 0; i < 3; ++i) {
    const Deferred each{log, level - 1};
    if (i == 0) continue;
    if (i == level) break;
    log.add(i);
  }
  return level % 2 == 0 && Deferred{log, level - 1}.level > 0 ? levelOf({log, 1}) + later.level : level;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Countdown{{out}, 3};
  {
    const Log log{out + 1};
    const Nest nest{{log, 1}, {log, 2}, {log, 3}, {{log, 1}, {log, 4}}};
    const Wrapper wrapper{{log, 2}, {log, 9}};
  }
  out[2] = visit({out + 3}, 4);

  alignas(Countdown) unsigned char bytes[2][sizeof(Countdown)];
  Countdown* made[] = {new (bytes[0]) Countdown{{out + 4}, 2}, new (bytes[1]) Countdown{{out + 4}, 3}};
  int next = 0;
  made[next++]->~Countdown();
  made[next++]->~Countdown();
  out[5] = next;

  std::optional<Countdown> maybe = Countdown{{out + 6}, 2};
  maybe.reset();
  maybe.emplace(Countdown{{out + 6}, 1});
}
