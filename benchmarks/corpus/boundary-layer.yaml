# The layer at x = 1 is 1e-5 wide.
domain: {x: [0, 1]}
unknowns: [u]
equations:
  - -1e-5*u_xx + u_x = 1
conditions:
  - u = 0 on boundary
tolerance: 1e-9
exact:
  u: x - exp(1e5*(x - 1))
