# PINNacle's Poisson 2d-C.
domain: {x: [-0.5, 0.5], y: [-0.5, 0.5]}
shapes:
  holes: ball([0.3, 0.3], 0.1) + ball([-0.3, 0.3], 0.1) + ball([0.3, -0.3], 0.1) + ball([-0.3, -0.3], 0.1)
region: domain - holes
unknowns: [u]
equations:
  - lap(u) = 0
conditions:
  - u = 1 on outer
  - u = 0 on holes
tolerance: 1e-6
