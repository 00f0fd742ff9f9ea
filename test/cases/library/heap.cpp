// new, delete, malloc and their like: constructors and destructors run in order, and freed memory is used again.
// config: heap_per_thread: 1024
#include <inlay/inlay.hpp>

#include <alloca.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

struct Counted {
  long long* log = nullptr;
  int id = 7;
  ~Counted() { *log = *log * 10 + id; }
};

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
  virtual Shape* clone() const = 0;
};
struct Square : Shape {
  int side;
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
  Shape* clone() const override { return new Square(*this); }
};
struct Scaled : Shape {
  Shape* inner;
  explicit Scaled(Shape* inner) : inner(inner) {}
  ~Scaled() override { delete inner; }
  int area() const override { return 2 * inner->area(); }
  Shape* clone() const override { return new Scaled(inner->clone()); }
};
Shape* make(int kind) { return kind % 2 == 0 ? static_cast<Shape*>(new Square(kind)) : new Scaled(make(kind - 1)); }

struct Link {
  int value;
  Link* next;
};

struct Pooled {
  int value = 3;
  static void* operator new(std::size_t size) { return std::malloc(size + 32); }
  static void operator delete(void* memory) { std::free(memory); }
};

struct alignas(64) Wide {
  int value = 5;
};

int onStack(int count) {
  int* squares = static_cast<int*>(alloca(count * sizeof(int)));
  int cubes[count];
  for (int i = 0; i < count; ++i) squares[i] = i * i, cubes[i] = i * i * i;
  return squares[count - 1] + cubes[count / 2] + sizeof cubes;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const int three = out[31] + 3;
  Counted* several = new Counted[three];
  for (int i = 0; i < three; ++i) several[i].log = out, several[i].id = i + 1;
  delete[] several;
  delete new Counted{out, 9};
  delete static_cast<Counted*>(nullptr);

  for (int round = 0; round < 200; ++round) {
    Shape* shape = make(round % 5);
    Shape* copy = shape->clone();
    delete shape;
    out[1] += copy->area() + onStack(round % 20 + 1);
    delete copy;
  }

  Link* list = nullptr;
  for (int round = 0; round < 300; ++round) {
    list = new Link{round, list};
    if (round % 7 != 0 || round > 70) {
      Link* dead = list;
      list = list->next;
      delete dead;
    }
  }
  for (Link* next; list != nullptr; list = next) {
    out[2] = out[2] * 3 + list->value;
    next = list->next;
    delete list;
  }

  int* zeros = new int[three + 2]();
  int* listed = new (std::nothrow) int[three + 1]{4, three};
  out[3] = zeros[4] + listed[0] * 100 + listed[1] * 10 + listed[3];
  delete[] zeros;
  delete[] listed;

  auto* grown = static_cast<short*>(std::calloc(2, sizeof(short)));
  for (int size = 3; size < 100; ++size) {
    grown = static_cast<short*>(std::realloc(grown, size * sizeof(short)));
    grown[size - 1] = grown[size - 2] + size;
  }
  out[4] = grown[98];
  std::free(grown);

  alignas(Link) unsigned char room[3 * sizeof(Link)];
  const int* placed = new (room) int[three]{8};
  out[7] = placed[0] + placed[2];

  Wide* wide = new Wide;
  Pooled* pooled = new Pooled;
  out[5] = reinterpret_cast<std::uintptr_t>(wide) % 64 + wide->value * pooled->value;
  delete wide;
  delete pooled;

  int items[40];
  for (int i = 0; i < 40; ++i) items[i] = i * 17 % 40;
  std::stable_sort(items, items + 40, [](int a, int b) { return a / 8 < b / 8; });
  for (const int item : items) out[6] = out[6] * 31 % 1000003 + item;
}
