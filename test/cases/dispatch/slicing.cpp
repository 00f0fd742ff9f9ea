// Copying or assigning through a base changes the data and never the dynamic type.
#include <inlay/inlay.hpp>

struct Animal {
  int legs = 2;
  virtual int noise() const { return legs; }
};

struct Dog : Animal {
  int bark = 50;
  int noise() const override { return bark + legs; }
};

int byValue(Animal a) { return a.noise(); }
int byReference(const Animal& a) { return a.noise(); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Dog dog;
  dog.legs = 4;
  out[0] = byValue(dog);
  out[1] = byReference(dog);
  const Animal sliced = dog;
  out[2] = byReference(sliced);
  Animal& view = dog;
  view = Animal();
  out[3] = view.noise();
}
