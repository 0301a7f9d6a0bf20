# 135 periods, with both conditions at an interior point.
domain: {x: [-300, 300]}
unknowns: [u]
equations:
  - u_xx/2 + u = 0
conditions:
  - u = 1 on x = 0
  - u_x = 0 on x = 0
tolerance: 1e-9
exact:
  u: cos(sqrt(2)*x)
