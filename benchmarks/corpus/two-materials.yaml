# Glass under copper: temperature and heat flux are continuous at y = 0.5.
domain: {x: [0, 1], y: [0, 1]}
unknowns: [T]
let:
  k: if(y < 0.5, 1.38, 400)
equations:
  - diff(k*T_x, x) + diff(k*T_y, y) = 0
conditions:
  - T = 293.15 on y = 0
  - k*dn(T) = 200 on y = 1
  - dn(T) = 0 on x = 0
  - dn(T) = 0 on x = 1
tolerance: 1e-10
exact:
  T: 293.15 + 200*min(y, 0.5)/1.38 + 200*max(y - 0.5, 0)/400
