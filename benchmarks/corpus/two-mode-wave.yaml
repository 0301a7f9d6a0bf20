domain: {x: [0, 1], t: [0, 1]}
unknowns: [u]
equations:
  - u_tt = 4*u_xx
conditions:
  - u = 0 on boundary
  - u = sin(pi*x) + sin(4*pi*x)/2 on t = 0
  - u_t = 0 on t = 0
tolerance: 1e-10
exact:
  u: sin(pi*x)*cos(2*pi*t) + sin(4*pi*x)*cos(8*pi*t)/2
