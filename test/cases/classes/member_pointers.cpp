// Pointers to data members and to member functions with an evident target.
// flat
#include <inlay/inlay.hpp>

struct Particle {
  int mass, charge;
  int energy(int speed) const { return mass * speed * speed; }
  void kick(int n) { charge += n; }
};

struct Ion : Particle {
  int shell;
};

int total(const Particle (&all)[2], int Particle::* field) { return all[0].*field + all[1].*field; }

template <int Particle::* Field>
void clear(Particle& p) {
  p.*Field = 0;
}

int call(const Particle* p, int (Particle::*method)(int) const) { return (p->*method)(3); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Particle all[2] = {{1, 20}, {3, 40}};
  out[0] = total(all, &Particle::mass);
  out[1] = total(all, &Particle::charge);
  out[2] = call(all + 1, &Particle::energy);
  const auto kick = &Particle::kick;
  (all[0].*kick)(5);
  clear<&Particle::mass>(all[0]);
  out[3] = all[0].mass + all[0].charge;
  int Ion::* inherited = &Particle::charge;
  out[4] = Ion{{1, 2}, 3}.*inherited;
}
