// How values are spread along a slider or an axis, and how they are written.
const radiusOf = (epsilon) => Math.sqrt(-Math.log(epsilon));
const SCALES = {
  linear: { to: (value) => value, from: (place) => place },
  log: { to: Math.log, from: Math.exp },
  radius: {
    to: (epsilon) => Math.log(radiusOf(epsilon)),
    from: (place) => Math.exp(-Math.exp(2 * place)),
  },
};

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** Maps values between `start` and `end` to shares from 0 to 1, and back. */
export function scaleOf(kind, [start, end]) {
  const { to, from } = SCALES[kind];
  const width = to(end) - to(start) || 1;
  return {
    share: (value) => clamp((to(value) - to(start)) / width || 0, 0, 1),
    value: (share) => from(to(start) + share * width),
  };
}

export const threeDigits = (value) => Number(value.toPrecision(3));

/** As few digits as tell neighbouring values apart. For ε they are those of 1 − ε. */
export function tidy(parameter, value) {
  if (parameter.kind === "integer") return Math.round(value);
  if (parameter.scale !== "radius" || value < 0.5) return threeDigits(value);
  return Number(value.toFixed(clamp(2 - Math.floor(Math.log10(1 - value)), 0, 16)));
}

export const radiusText = (epsilon) => `r = ${threeDigits(radiusOf(epsilon))}`;

export const score = (value) =>
  typeof value === "number" ? value.toFixed(2).replace("-", "−") : (value ?? "–");

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** About `count` round values between the ends. */
export function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) =>
    Number(((first + i) * step).toPrecision(10)),
  );
}
