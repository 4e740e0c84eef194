import { isFigure } from '../../core/figure.js';
import { toCsv, type CsvValue } from '../../formats/csv.js';
import { isObject } from '../../formats/json.js';
import type { Report } from '../whole-report.js';

/** The keys that name an entry of one of the Report's lists. */
const NAMING_KEYS = ['name', 'a', 'b', 'annotator', 'model', 'against', 'value'];

/** Every Figure of the Report at full precision, each under its path: "judges / main / population". */
export function figuresCsv(report: Report): string {
  const rows: CsvValue[][] = [];
  const visit = (node: unknown, path: string[]): void => {
    if (Array.isArray(node)) {
      for (const entry of node.filter(isObject)) {
        visit(entry, [
          ...path,
          NAMING_KEYS.flatMap((key) => (typeof entry[key] === 'string' ? entry[key] : [])).join(' and '),
        ]);
      }
    } else if (isObject(node)) {
      if (isFigure(node))
        rows.push([
          path.slice(0, -1).join(' / '),
          path.at(-1),
          node.value,
          node.low,
          node.high,
          node.n,
          node.reason,
        ]);
      else for (const [key, inner] of Object.entries(node)) visit(inner, [...path, key]);
    }
  };
  visit(report, []);
  return toCsv(['of', 'figure', 'value', 'low', 'high', 'n', 'reason'], rows);
}
