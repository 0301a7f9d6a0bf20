# Korteweg-de Vries.
domain: {x: [-15, 25], t: [0, 2]}
periodic: [x]
unknowns: [u]
equations:
  - u_t + 6*u*u_x + u_xxx = 0
conditions:
  - u = 2/cosh(x)^2 on t = 0
tolerance: 1e-7
exact:
  u: 2/cosh(x - 4*t)^2
