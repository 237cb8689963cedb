import type { Estimate } from './evaluations.ts';

/** Four decimals tell apart the small values that matter here, such as an AURC of 0.0021. A pixel's squared error needs six. */
export const formatValue = (value: number | null): string =>
  value?.toFixed(value !== 0 && Math.abs(value) < 0.001 ? 6 : 4) ?? '–';

export const formatInterval = ({ low, high }: Pick<Estimate, 'low' | 'high'>): string =>
  low === null ? '' : `[${formatValue(low)}, ${formatValue(high)}]`;

export const formatEstimate = (estimate: Pick<Estimate, 'value' | 'low' | 'high'>): string =>
  `${formatValue(estimate.value)} ${formatInterval(estimate)}`.trim();

export const formatPercent = (share: number): string => `${Number((100 * share).toPrecision(4))}%`;

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

/** What a spreadsheet would run. A signed number is safe. */
export const FORMULA = String.raw`^([=@\t\r]|[+-].*[^\d.])`;

const IS_FORMULA = new RegExp(FORMULA, 's');

/** Text as an exported CSV holds it. */
export const asText = (text: string): string => (IS_FORMULA.test(text) ? `'${text}` : text);
