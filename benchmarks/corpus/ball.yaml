domain: {x: [-1, 1], y: [-1, 1], z: [-1, 1]}
region: ball([0, 0, 0], 1)
unknowns: [u]
equations:
  - -lap(u) + u = -0.5*exp(x + y/2 - z/2)
conditions:
  - dn(u) + u = (x + y/2 - z/2 + 1)*exp(x + y/2 - z/2) on boundary
tolerance: 1e-7
exact:
  u: exp(x + y/2 - z/2)
