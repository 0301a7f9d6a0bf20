domain: {x: [0, 1], y: [0, 1]}
unknowns: [u]
let:
  r2: (x - 0.5)^2 + (y - 0.117)^2
equations:
  - lap(u) = (4e6*r2 - 4000)*exp(-1000*r2)
conditions:
  - u = exp(-1000*r2) on boundary
tolerance: 1e-8
exact:
  u: exp(-1000*r2)
