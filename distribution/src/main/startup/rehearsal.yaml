# Solved once for each installation, to record which classes belong in the class archive.
domain: {x: [0, 1], t: [0, 1]}
unknowns: [u]
let:
  k: 1 + x/2
  g: exp(-t)*sin(x)
equations:
  - u_t = k*lap(u) + (k - 1)*g
conditions:
  - u = g on x = 0
  - dn(u) + u = exp(-t)*(cos(1) + sin(1)) on x = 1
  - u = g on t = 0
exact: {u: g}
