ignore: [calls, Statistics::byKind, Timer, Zone]
replace:
  Scope::Scope(int): enter
  Scope::~Scope: leave
