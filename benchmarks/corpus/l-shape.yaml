# The gradient is singular at the re-entrant corner.
domain: {x: [-1, 1], y: [-1, 1]}
shapes:
  notch: box([0, -1], [1, 0])
region: domain - notch
unknowns: [u]
equations:
  - lap(u) = 0
conditions:
  - u = 0 on notch
  - u = (x^2 + y^2)^(1/3)*sin(2/3*atan2(-x - y, y - x) + pi/2) on outer
tolerance: 1e-5
exact:
  u: (x^2 + y^2)^(1/3)*sin(2/3*atan2(-x - y, y - x) + pi/2)
