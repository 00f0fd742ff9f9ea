bindings:
  terms::Term: [terms::Number, terms::Answer, terms::Negation, terms::Sum, terms::Choice]
  terms::Scale: terms::Times
  terms::Mixed::fixed: terms::Number
  terms::Lone::term: [terms::Number]
  cells::Cell: "*"
  bases::Named: "*"
  bases::Sized: "*"
  bases::Root: "*"
  bases::Left: "*"
  bases::Right: "*"
  animals::Animal: "*"
  animals::Bird: "*"
  parts::Part: "*"
  steps::Step: "*"
  calls::Pointer: [calls::twice, calls::square, calls::negated]
  calls::Table::open: "*"
  calls::Callable: [calls::twice, calls::Offset, calls::negated]
  calls::Binary: "*"
  calls::Row::functions: [calls::twice, calls::square]
  calls::Stateless::function: "*"
extents:
  terms::Containers::raw: rawCount
  terms::sumOfRaw.terms: count
recursion_limit: 20
