// The README of a release, in the form that Hugging Face reads.
import { stringify } from 'yaml';
import type { ScaleName } from '../core/scales/rules.js';
import type { Task } from '../core/task.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import type { ScoreName } from '../estimate/scales/figure-names.js';
import type { Section } from './document.js';
import { TITLES } from './figure-titles.js';
import { verdictColumn } from './items-table.js';
import { methodsParagraph } from './methods.js';
import { documentMarkdown } from './render/markdown-document.js';
import { quotedScores, resultSentences } from './sentences.js';

/** A figure of the report that scikit-learn has too. */
interface Metric {
  figure: ScoreName;
  name: string;
  /** What turns a column of text into the metric's input. */
  cast?: string;
  options?(labels: string[]): string[];
}

const KAPPA: Metric = { figure: 'cohenKappa', name: 'cohen_kappa_score' };
const METRICS: Record<ScaleName, Metric> = {
  nominal: KAPPA,
  pairwise: KAPPA,
  ordinal: {
    ...KAPPA,
    figure: 'weightedKappa',
    options: (levels) => [`labels=${JSON.stringify(levels)}`, 'weights="quadratic"'],
  },
  interval: { figure: 'meanAbsoluteError', name: 'mean_absolute_error', cast: '.astype(float)' },
};

/** Python code that computes one of the report's figures from items.csv, without judgecheck. */
function pythonFor({ scale, labels }: Figures, judge: string): { code: string; figure: ScoreName } {
  const [reference, verdict] = ['items["reference"]', `items[${JSON.stringify(verdictColumn(judge))}]`];
  const weights = 'sample_weight=items["weight"].astype(float)';
  const { figure, name: metric, cast = '', options } = METRICS[scale];
  const given = ['people', 'judge', ...(options?.(labels) ?? []), weights];
  const code = [
    'import pandas as pd',
    `from sklearn.metrics import ${metric}`,
    '',
    'items = pd.read_csv("items.csv", dtype=str, keep_default_na=False)',
    'items = items[items["weight"] != ""]',
    `people, judge = ${reference}${cast}, ${verdict}${cast}`,
    `print(${metric}(${given.join(', ')}))`,
  ];
  return { code: code.join('\n'), figure };
}

function redoSection(figures: Figures): string[] {
  const { standing, judges } = figures;
  const again =
    '`judgecheck agree FOLDER` gives every figure, interval and conclusion again, from the labels, the verdicts and the draws.';
  if (!standing || standing.figure.value === null) return [again];
  const { code, figure } = pythonFor(figures, standing.judge);
  const value = quotedScores(judges[0], standing.basis).scores[figure]?.value;
  const fence = '`'.repeat(Math.max(3, code.split('`').length));
  return [
    again,
    `From the table alone, this prints the judge's ${TITLES[figure].inText}${value == null ? '' : `, ${value.toFixed(4)}`}:`,
    `${fence}python\n${code}\n${fence}`,
  ];
}

export function dataCard(figures: Figures, task: Task, { hasText }: { hasText: boolean }): string {
  // Hugging Face's datasets library reads every configuration in one format, so only the CSV file is listed.
  const configs = [{ config_name: 'default', data_files: 'items.csv' }];
  const header = stringify({
    pretty_name: `${task.title}: people's labels and judges' verdicts`,
    tags: ['llm-as-a-judge', 'judgecheck'],
    configs,
  });
  const contents = [
    [
      'items.csv',
      "a row for each drawn item, with each label, the reference, each verdict, and the item's weight in the conclusion, which is empty where it plays no part",
    ],
    ['labels.jsonl', 'each label that counts, by pseudonym; a tie-breaking one goes only into the reference'],
    ['verdicts.jsonl', "each judge's verdict on each drawn item; a null label is a failure"],
    ['run.jsonl', "the first judge's verdicts on every conversation, by which models are compared"],
    [
      'study.json',
      "the draws with their strata, the looks at the judge's errors, rulings, and changes made after a look",
    ],
    ['judges.json', "each judge's recipe, where the study knows it"],
    ['task.yaml', 'the question, with its guidelines and worked examples'],
    ...(hasText ? [['texts.jsonl', "each item's conversation"]] : []),
  ];
  const sections: Section[] = [
    { id: 'result', title: 'Result', sentences: resultSentences(figures) },
    { id: 'methods', title: 'Who labelled, and how', sentences: [methodsParagraph(figures)] },
    {
      id: 'files',
      title: 'Files',
      table: {
        columns: ['File', 'Holds'],
        rows: contents.map((cells) => ({ cells })),
        notes: [
          `Annotators are numbered at random. ${hasText ? 'Their notes are left out.' : "The conversations' text, judges' reasons and people's notes are left out."} No licence is stated: add one before you publish.`,
        ],
      },
    },
  ];
  const body = documentMarkdown({ title: task.title, target: {}, sections });
  return `---\n${header}---\n\n${body}\n## Redo it\n\n${redoSection(figures).join('\n\n')}\n`;
}
