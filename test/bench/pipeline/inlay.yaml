bindings:
  bench::pipeline::Stage: bench::pipeline::Chain
  bench::pipeline::process.stage.first.first: bench::pipeline::Affine
  bench::pipeline::process.stage.first.second: bench::pipeline::Rectifier
  bench::pipeline::process.stage.second.first: bench::pipeline::Cubic
  bench::pipeline::process.stage.second.second: bench::pipeline::Clamp
