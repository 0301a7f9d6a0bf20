# A rod with cold ends. It suits train as well as solve.
domain: {x: [0, 1], t: [0, 0.1]}
unknowns: [u]
equations:
  - u_t = u_xx
conditions:
  - u = 0 on boundary
  - u = sin(pi*x) on t = 0
exact: {u: exp(-pi^2*t)*sin(pi*x)}
