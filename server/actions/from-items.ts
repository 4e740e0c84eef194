import { InputError } from '../core/errors.js';
import { SCALE_NAMES, type ScaleName } from '../core/scales/rules.js';
import type { TableAnswer } from '../formats/labels/cells.js';
import { tableFromAnswers } from '../formats/labels/table-from-files.js';
import { buildReport } from './gather-findings.js';
import type { Report, ScaleReport } from '../report/exported-types.js';

type Answers = Record<string, string | number | null | undefined>;

export interface LabelledItem {
  /** People's labels by annotator, and judges' by judge. Null is a missing answer. */
  ratings: Answers;
  verdicts?: Answers;
  /** An adjudicated label. */
  reference?: string | number | null;
  /** What to break the figures down by. */
  fields?: Answers;
}

export interface ReportOptions<Scale extends ScaleName = 'nominal'> {
  scale?: Scale;
  /** Every label, or the levels from the lowest. */
  labels?: string[];
  positive?: string[];
}

/** The Report that `judgecheck agree` gives, for labels that a script holds in memory. */
export function agreementReport(items: readonly LabelledItem[], options?: ReportOptions): Report;
export function agreementReport(
  items: readonly LabelledItem[],
  options: ReportOptions<ScaleName>,
): ScaleReport;
export function agreementReport(
  items: readonly LabelledItem[],
  options: ReportOptions<ScaleName> = {},
): ScaleReport {
  if (items.length === 0) throw new InputError({ problem: 'agreementReport needs at least one item.' });
  if (options.scale !== undefined && !SCALE_NAMES.includes(options.scale))
    throw new InputError({ problem: `The scale must be one of ${SCALE_NAMES.join(', ')}.` });
  const answers = items.flatMap(({ ratings, verdicts = {}, reference, fields = {} }, index) => {
    const of = (kind: TableAnswer['kind'], given: Answers): TableAnswer[] =>
      Object.entries(given).map(([by, text]) => ({
        where: `item ${index}`,
        item: String(index),
        kind,
        by,
        text: String(text ?? '').trim(),
      }));
    return [
      ...of('person', ratings),
      ...of('judge', verdicts),
      ...of('reference', { reference }),
      ...of('field', fields),
    ];
  });
  return buildReport(tableFromAnswers(answers, options));
}
