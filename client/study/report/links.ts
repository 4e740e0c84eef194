import type { Behind } from '../../../server/report/document.js';
import { route, withQuery, whereText } from '../../shared/page-route.js';

/** The address of what lies behind a chart's mark or a table's row. */
export function linkTo({ items, run }: Behind): string | undefined {
  if (run !== undefined) return route.to('report', { run, judge: route.values.judge });
  if (!items) return undefined;
  return route.changed({ items: withQuery('', { ...items, where: whereText(items.where) }).slice(1) });
}
