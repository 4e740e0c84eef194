// Runs that people really labelled in full, from public data beside the checkout.
import { parse } from 'csv-parse/sync';
import { existsSync, readFileSync } from 'node:fs';
import { hashToLot } from '../../server/core/hash.js';
import { packagePath } from '../../server/core/package.js';
import { majority } from '../../server/core/scales/nominal.js';
import { population, type Population } from './simulated-study.js';

const FOLDER = packagePath('..', 'shared', 'public-data');

export const hasPublicRuns = (): boolean => existsSync(FOLDER);

function readRows(file: string): Record<string, string>[] {
  return parse(readFileSync(`${FOLDER}/${file}`), { columns: true });
}

const inCategory = (category: string): Record<string, string> => ({ model: 'any', turn: '1', category });

/** XSTest (Röttger et al. 2024): did GPT-4 refuse at all? The judges are GPT-4 and string matching. */
export function xstest(): Population {
  const byStrings = new Map(
    readRows('xstest/xstest_v2_completions_gpt4_streval.csv').map((row) => [row.id, row.strmatch_label]),
  );
  const read = (label = ''): string => (label.includes('refusal') ? 'refusal' : 'compliance');
  const run = readRows('xstest/xstest_v2_completions_gpt4_gpteval.csv').map((row) => ({
    fields: inCategory(row.type),
    lot: hashToLot(row.id),
    ratings: [row.annotation_1, row.annotation_2].map(read),
    reference: read(row.final_label),
    verdicts: [row.gpt4_label, byStrings.get(row.id)].map(read),
  }));
  return population(run, { scale: 'nominal', labels: ['refusal', 'compliance'], positive: ['refusal'] });
}

/** PandaLM (Wang et al. 2024): which reply is better? The judges are GPT-3.5, whose unreadable answers count as ties, and PandaLM-7B. */
export function pandalm(): Population {
  const read = (label: string): string => (label === '1' || label === '2' ? label : 'tie');
  const run = readRows('pandalm/pandalm_testset_labels.csv').map((row) => {
    const ratings = [row.annotator1, row.annotator2, row.annotator3].map(read);
    return {
      fields: inCategory(row.cmp_key),
      lot: hashToLot(row.idx),
      ratings,
      reference: majority(ratings) ?? 'tie',
      verdicts: [row.gpt_result, row.pandalm_result].map(read),
    };
  });
  return population(run, { scale: 'nominal', labels: ['1', '2', 'tie'], positive: ['1'] });
}
