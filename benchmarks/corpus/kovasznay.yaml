# Steady Navier-Stokes flow behind a grid, Re = 40.
domain: {x: [-0.5, 1], y: [-0.5, 1.5]}
unknowns: [u, v, p]
let:
  nu: 1/40
  a: 20 - sqrt(400 + 4*pi^2)
equations:
  - u*u_x + v*u_y + p_x = nu*lap(u)
  - u*v_x + v*v_y + p_y = nu*lap(v)
  - u_x + v_y = 0
conditions:
  - u = 1 - exp(a*x)*cos(2*pi*y) on boundary
  - v = a/(2*pi)*exp(a*x)*sin(2*pi*y) on boundary
  - p = (1 - exp(2*a))/2 on x = 1, y = 0
tolerance: 1e-9
exact:
  u: 1 - exp(a*x)*cos(2*pi*y)
  v: a/(2*pi)*exp(a*x)*sin(2*pi*y)
  p: (1 - exp(2*a*x))/2
