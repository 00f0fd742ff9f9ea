bindings:
  bench::ode::Stepper: bench::ode::Midpoint
  bench::ode::Force: bench::ode::Sum
  bench::ode::Sum::left: bench::ode::Spring
  bench::ode::Sum::right: bench::ode::Drag
