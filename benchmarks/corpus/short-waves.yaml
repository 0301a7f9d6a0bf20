# About ten wavelengths across the square.
domain: {x: [0, 1], y: [0, 1]}
unknowns: [u]
equations:
  - lap(u) + 3600*u = 0
conditions:
  - u = sin(36*x + 48*y) on boundary
tolerance: 1e-8
exact:
  u: sin(36*x + 48*y)
