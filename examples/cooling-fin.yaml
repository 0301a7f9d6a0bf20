# A fin that thins toward its tip, held hot at its root and cooled along its length.
domain: {x: [0, L]}
unknowns: [T]
let:
  L: 0.05
  T_air: 293
  area: (1 - 10*x)^2
equations:
  - diff(area*T_x, x) = 600*(T - T_air)
conditions:
  - T = 373 on x = 0
  - dn(T) + 40*(T - T_air) = 0 on x = L
exact: {T: T_air + 80*(1 - 10*x)^2}
tolerance: 1e-10
