# PINNacle's lid-driven cavity, Re = 100.
domain: {x: [0, 1], y: [0, 1]}
unknowns: [u, v, p]
let: {nu: 0.01}
equations:
  - u*u_x + v*u_y + p_x = nu*lap(u)
  - u*v_x + v*v_y + p_y = nu*lap(v)
  - u_x + v_y = 0
conditions:
  - u = 8*x*(1 - x) on y = 1
  - u = 0 on boundary where y < 1
  - v = 0 on boundary
  - p = 0 on x = 0, y = 0
tolerance: 1e-3
