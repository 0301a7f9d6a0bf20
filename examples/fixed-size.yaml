# A plucked string, by one fit of a size and kind that the file chooses.
domain: {x: [0, 1], t: [0, 1]}
unknowns: [u]
equations:
  - u_tt = u_xx
conditions:
  - u = 0 on boundary
  - u = sin(pi*x) on t = 0
  - u_t = 0 on t = 0
exact: {u: sin(pi*x)*cos(pi*t)}
fit:
  hidden_dim: 300
  activation: z*tanh(z)
  solver: rrqr
