// Numbers as people type them.

const IN_THOUSANDS = /^-?[1-9]\d{0,2}([,.]\d{3})+$/;

/**
 * The number meant, or NaN. "1,200" is 1200 to some and 1.2 to others, so the one that lies
 * in `span` is taken.
 * @param {string} text
 * @param {number[]} span The usual ends, in either order.
 * @returns {number}
 */
export function typedNumber(text, span) {
  const digits = text.replace(/\s/g, "").replace("−", "-");
  const candidates = [Number(digits.replace(",", ".") || Number.NaN)];
  if (IN_THOUSANDS.test(digits)) candidates.push(Number(digits.replace(/[,.]/g, "")));
  const numbers = candidates.filter(Number.isFinite);
  return numbers.find((number) => within(number, span)) ?? numbers[0] ?? Number.NaN;
}

/**
 * @param {number} number
 * @param {number[]} span The ends, in either order.
 */
export const within = (number, span) => Math.min(...span) <= number && number <= Math.max(...span);
