# A round inclusion, ten times as conductive, in a uniform field.
domain: {x: [-1, 1], y: [-1, 1]}
shapes:
  core: ball([0, 0], 0.4)
unknowns: [u]
let:
  k: if(inside(core), 10, 1)
equations:
  - diff(k*u_x, x) + diff(k*u_y, y) = 0
conditions:
  - u = x*(1 - 9/11*0.16/(x^2 + y^2)) on boundary
tolerance: 1e-7
exact:
  u: if(inside(core), 2/11*x, x*(1 - 9/11*0.16/(x^2 + y^2)))
