# A shock forms at x = 0.
domain: {x: [-1, 1], t: [0, 1]}
unknowns: [u]
let: {nu: 0.01/pi}
equations:
  - u_t + u*u_x = nu*u_xx
conditions:
  - u = 0 on boundary
  - u = -sin(pi*x) on t = 0
tolerance: 1e-8
