import { isThin, type Figure } from '../core/figure.js';

export type Format = (value: number) => string;

export const decimal: Format = (value) => value.toFixed(2).replace(/^-(?=0\.00$)/, '');

export const percent: Format = (value) => `${(100 * value).toFixed(1).replace(/^-(?=0\.0$)/, '')}%`;

/** For a share that matters as soon as it is not 0. */
export const smallPercent: Format = (value) => (value > 0 && value < 0.0005 ? 'under 0.1%' : percent(value));

/** A score as it was given, to four digits. */
export const plain: Format = (value) => String(Number(value.toPrecision(4)));

export const whole: Format = (value) => Math.round(value).toLocaleString('en');

export const NOT_AVAILABLE = 'n/a';

/** "0.82 [0.70, 0.91]" */
export function withInterval(figure: Figure | null | undefined, format: Format = decimal): string {
  if (!figure || figure.value === null) return NOT_AVAILABLE;
  const { value, low, high } = figure;
  return low === null || high === null ? format(value) : `${format(value)} [${format(low)}, ${format(high)}]`;
}

/** For a table, whose notes explain the star. */
export function cell(figure: Figure | null | undefined, format: Format = decimal): string {
  return withInterval(figure, format) + (figure?.caveat ? '*' : '');
}

/** Like `cell`, but adds "(thin)" to a figure that rests on few items, for rows whose names don't say so. */
export function markedCell(figure: Figure | null | undefined, format: Format = decimal): string {
  return cell(figure, format) + (isThin(figure) ? ' (thin)' : '');
}

export function intervalWidth({ low, high }: Figure): number {
  return low === null || high === null ? Infinity : high - low;
}

/** A cell's value, and the interval after it with any marks. */
export function splitInterval(cell: string): [value: string, interval: string | undefined] {
  const [value, interval] = cell.split(/ (?=\[[^[]*$)/);
  return [value, interval];
}
