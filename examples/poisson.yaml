# Poisson's equation on the unit square, four half-waves each way.
domain: {x: [0, 1], y: [0, 1]}
unknowns: [u]
let: {k: 4*pi}
equations:
  - -lap(u) = 2*k^2*sin(k*x)*sin(k*y)
conditions:
  - u = 0 on boundary
exact: {u: sin(k*x)*sin(k*y)}
tolerance: 1e-10
