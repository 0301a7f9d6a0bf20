domain: {x: [0, 2*pi], t: [0, 1]}
periodic: [x]
unknowns: [u]
equations:
  - u_t + 50*u_x = 0
conditions:
  - u = sin(x) on t = 0
tolerance: 1e-9
exact:
  u: sin(x - 50*t)
