domain: {x: [0, 1], y: [0, 1]}
unknowns: [u]
let:
  s: sin(pi*x)*sin(pi*y)
equations:
  - -lap(u) + u^3 = 2*pi^2*s + s^3
conditions:
  - u = 0 on boundary
tolerance: 1e-10
exact:
  u: s
