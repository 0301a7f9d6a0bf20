domain: {x: [-1, 1], y: [-1, 1], t: [0, 20]}
region: ball([0, 0], 1)
unknowns: [u]
let:
  g: sin(2*x + y - 3*t)
equations:
  - u_t - 0.1*lap(u) = -3*cos(2*x + y - 3*t) + 0.5*g
conditions:
  - u = g on boundary
  - u = g on t = 0
tolerance: 1e-8
exact:
  u: g
