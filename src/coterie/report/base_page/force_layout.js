// Layouts that cannot be worked out beforehand, as they depend on what the reader opens.
// A body is {x, y, radius}, and a spring is [one, other, weight], by the indices of its bodies.

const SWEEPS = 120;

/** Place bodies as report/force_layout.py does: they repel, and springs and the centre pull them. */
function settle(bodies, springs) {
  const charges = Float64Array.from(bodies, ({ radius }) => radius ** 2);
  const [x, y, forceX, forceY, totals] = [0, 1, 2, 3, 4].map(() => new Float64Array(bodies.length));
  let area = 0;
  charges.forEach((charge, at) => {
    const [reach, angle] = [Math.sqrt((area += charge)), at * Math.PI * (3 - Math.sqrt(5))];
    [x[at], y[at]] = [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
  for (const [one, other, weight] of springs) {
    totals[one] += weight;
    totals[other] += weight;
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    // Springs start out strong, which untangles the picture before it sets.
    const done = sweep / SWEEPS;
    const tension = 2.5 + 16 * Math.max(1 - 2 * done, 0);
    forceX.set(x.map((value) => -0.85 * value));
    forceY.set(y.map((value) => -1.15 * value));
    for (let one = 0; one < bodies.length; one++) {
      for (let other = 0; other < one; other++) {
        const across = x[one] - x[other];
        const up = y[one] - y[other];
        const push = 1 / (across * across + up * up + 0.05);
        forceX[one] += across * push * charges[other];
        forceY[one] += up * push * charges[other];
        forceX[other] -= across * push * charges[one];
        forceY[other] -= up * push * charges[one];
      }
    }
    const pull = (one, other, weight) => {
      forceX[one] += (tension * weight * (x[other] - x[one])) / totals[one];
      forceY[one] += (tension * weight * (y[other] - y[one])) / totals[one];
    };
    for (const [one, other, weight] of springs) {
      pull(one, other, weight);
      pull(other, one, weight);
    }
    const longest = Math.sqrt(area) * (0.3 * (1 - done) ** 2 + 0.002);
    for (let at = 0; at < bodies.length; at++) {
      const step = Math.min(0.6 / (1 + tension), longest / Math.hypot(forceX[at], forceY[at]));
      x[at] += step * forceX[at];
      y[at] += step * forceY[at];
    }
  }
  bodies.forEach((body, at) => Object.assign(body, { x: x[at], y: y[at] }));
}

/** One sweep that pushes overlapping bodies apart, to this gap. The smaller gives way. */
function separate(bodies, gap) {
  bodies.forEach((one, at) => {
    for (let before = 0; before < at; before++) {
      const other = bodies[before];
      const [x, y] = [one.x - other.x, one.y - other.y];
      const excess = (one.radius + other.radius + gap) / Math.sqrt(x * x + y * y) - 1;
      if (excess <= 0) continue;
      const share = other.radius / (one.radius + other.radius);
      one.x += x * excess * share;
      one.y += y * excess * share;
      other.x -= x * excess * (1 - share);
      other.y -= y * excess * (1 - share);
    }
  });
}
