import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toCsv } from '../../server/formats/csv.js';
import { jsonLines, tempFile } from '../support/files.js';
import { imported } from '../support/imported.js';
import { reportOnFiles } from '../support/results.js';
import { studyReport } from '../../server/actions/report.js';

/** Each scale's task, the same as flags, and for each answer the ways in which it may be written. */
const SCALES = {
  labels: [
    'labels: [yes, no]\npositive: yes',
    { labels: ['yes', 'no'], positive: ['yes'] },
    [
      ['yes', 'Yes.', 'TRUE', '1'],
      ['no', 'NO', 'n', 'It is not. | 0'],
    ],
  ],
  levels: [
    'scale: ordinal\nlabels: [1, 2, 3]',
    { scale: 'ordinal', labels: ['1', '2', '3'] },
    [
      ['1', '1.0'],
      ['2', 'Score: 2'],
      ['3', '3/3'],
    ],
  ],
  numbers: [
    'scale: interval\nrange: [0, 10]\ntolerance: 1',
    { scale: 'interval' },
    [
      ['0', '0.0'],
      ['4.5', '4,5'],
      ['10', '[[10]]'],
    ],
  ],
  pairs: [
    'unit: pair',
    { scale: 'pairwise' },
    [
      ['A', 'model_a'],
      ['B', '[[B]]'],
      ['tie', 'draw'],
    ],
  ],
};
const PEOPLE = ['rater_1', 'rater_2', 'rater_3'];

/** An item's rows. */
const LAYOUTS = {
  wide: (texts, people, judge) => [{ ...texts, ...Object.fromEntries(people), judge }],
  long: (texts, people, judge) => people.map(([annotator, label]) => ({ ...texts, annotator, label, judge })),
  'long, with the judge as a row': (texts, people, judge) =>
    [...people, ['judge', judge]].map(([annotator, label]) => ({
      ...texts,
      annotator,
      label,
      source_type: annotator === 'judge' ? 'LLM' : 'HUMAN',
    })),
  nested: (texts, people, judge) => [
    { ...texts, votes: people.map(([rater, label]) => ({ rater, label })), judge },
  ],
};

/** Every value and n under a report's figures of people and of the judge on the sample. */
function figuresOf({ items, humans, judges }) {
  const found = [
    ['items', items],
    ['failed', judges[0].failed],
  ];
  const walk = (path, node) => {
    if (typeof node !== 'object' || node === null) return;
    if ('value' in node && 'n' in node)
      found.push([path, node.value === null ? null : Math.round(node.value * 1e9) + 0, node.n]);
    else for (const [key, inner] of Object.entries(node)) walk(`${path}.${key}`, inner);
  };
  walk('', { humans, judge: judges[0].sample });
  return found;
}

it.each(Object.entries(SCALES))(
  'gives the same figures through agree as through import and report: %s',
  async (_, [task, flags, answers]) => {
    const written = fc.constantFrom(...answers.flat());
    const item = fc.tuple(
      written,
      fc.oneof(written, fc.constantFrom('', 'N/A')),
      written,
      fc.oneof({ arbitrary: written, weight: 4 }, fc.constantFrom('', 'garbled')),
    );
    const property = fc.asyncProperty(
      fc.array(item, { minLength: 4, maxLength: 9 }),
      fc.constantFrom(...Object.keys(LAYOUTS)),
      fc.boolean(),
      async (items, layout, isCsv) => {
        // Every answer is used, so that the table's scale is the task's.
        const all = [...answers.map(([plain]) => Array(4).fill(plain)), ...items];
        const records = all.flatMap((said, id) => {
          const replies =
            flags.scale === 'pairwise'
              ? { response_a: 'A long reply. '.repeat(10 + id), response_b: 'Another. '.repeat(20) }
              : { response: `R${id}` };
          return LAYOUTS[layout](
            { id: `q${id}`, prompt: `Q${id}`, ...replies },
            PEOPLE.map((name, at) => [name, said[at]]),
            said[3],
          );
        });
        const text =
          isCsv && layout !== 'nested'
            ? toCsv(Object.keys(records[0]), records.map(Object.values))
            : jsonLines(records);

        const { study, skipped } = await imported(text, { task });
        expect(skipped.filter(({ reason }) => !reason.includes('garbled'))).toEqual([]);
        const viaAgree = figuresOf(await reportOnFiles([tempFile('t', text)], flags));
        expect(viaAgree.length).toBeGreaterThan(8);
        expect(figuresOf(studyReport(study.db, study.task))).toEqual(viaAgree);
      },
    );
    await fc.assert(property, {
      seed: Number(process.env.FUZZ_SEED ?? 1),
      numRuns: Number(process.env.FUZZ_RUNS ?? 12),
    });
  },
);
