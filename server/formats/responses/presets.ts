// Other tools' files that are tables, each as the flags that read it.
import { z } from 'zod';
import { present } from '../../core/collections.js';
import { A, B, TIE } from '../../core/pair.js';
import { readNumber } from '../../core/scales/interval.js';
import { readSide } from '../../core/scales/pairwise.js';
import { truthValue } from '../../core/spelling.js';
import { gradedBy, gradesVerdict, type JudgesVerdict } from '../grades.js';
import { IDS } from '../labels/names.js';
import type { ReadOptions } from '../log-format.js';
import { listSchema, optionalText } from '../messages.js';
import type { Outline } from '../outline.js';
import type { Lookup } from '../tables/paths.js';
import { asCell } from '../tables/records.js';

export interface Preset {
  title: string;
  /**
   * Sets of keys, as an `Outline` spells them, that occur together only in this tool's records. Any one set identifies
   * it.
   */
  keys: string[][];
  rows?: string[];
  /** As in `--columns`. One that the file lacks is passed over. */
  columns: Record<string, string | string[]>;
  /** Columns that must be worked out of others. */
  computed?: Record<string, (value: Lookup) => unknown>;
  /** For a grade that no column holds as it stands. */
  verdict?: (value: Lookup, options: ReadOptions) => JudgesVerdict | undefined;
  /** What `--scorer` can name. */
  scorers?: (value: Lookup) => string[];
  /** Without `--scorer`, the grades of all the scorers are combined into one verdict. */
  hasOverallGrade?: boolean;
  isOfPairs?: boolean;
  hasRepeats?: boolean;
  /** People add columns of their own to it, so obvious names count as in any table. */
  mayHaveMore?: boolean;
}

export function fitsPreset({ keys }: Preset, outline: Outline): boolean {
  return keys.some((together) => together.every((key) => outline.has(key)));
}

const textIn = (value: unknown): string | undefined => asCell(value) || undefined;
const numberIn = (value: unknown): number | undefined => readNumber(asCell(value));

/** A metric's number as a grade. Only 0 and 1 are a fail and a pass. */
function metricVerdict(judge: string, value: unknown, options: ReadOptions): JudgesVerdict | undefined {
  const truth = truthValue(asCell(value));
  const score = numberIn(value) ?? (truth === undefined ? undefined : Number(truth));
  const verdict = gradesVerdict([{ pass: truth, score }], options);
  return verdict && { judge, ...verdict };
}

const deepEvalMetrics = listSchema(
  z.object({
    name: z.string(),
    success: z
      .unknown()
      .optional()
      .transform((value) => truthValue(asCell(value))),
    score: z.unknown().optional().transform(numberIn),
    reason: optionalText,
    error: optionalText,
    evaluationModel: optionalText,
  }),
).catch([]);

const deepEval: Preset = {
  title: "DeepEval's test cases",
  keys: [['testrundata/testcases'], ['testcases/*/actualoutput']],
  rows: ['testRunData.testCases', 'testCases'],
  columns: { prompt: 'input', response: 'actualOutput', target: 'expectedOutput' },
  hasOverallGrade: true,
  scorers: (value) => deepEvalMetrics.parse(value('metricsData')).map(({ name }) => name),
  verdict(value, options) {
    const { scorer } = options;
    const metrics = deepEvalMetrics
      .parse(value('metricsData'))
      .filter(({ name }) => name === (scorer ?? name));
    const grades = metrics.map(({ success, score, reason, error }) => ({
      pass: success,
      score,
      reason: error ?? reason,
      isError: Boolean(error),
    }));
    const verdict = gradesVerdict(grades, options);
    const models = present(metrics.map(({ evaluationModel }) => evaluationModel));
    return verdict && { judge: gradedBy(scorer ?? 'deepeval', models), ...verdict };
  },
};

const RAGAS_INPUTS = ['user_input', 'response', 'reference', 'retrieved_contexts', 'reference_contexts'];

const ragas: Preset = {
  title: "Ragas's results",
  keys: [['user_input', 'response', 'retrieved_contexts']],
  columns: { prompt: 'user_input', response: 'response', target: 'reference' },
  mayHaveMore: true,
  scorers: (value) =>
    Object.entries(value('') ?? {}).flatMap(([name, cell]) =>
      name && ![...RAGAS_INPUTS, ...IDS].includes(name) && numberIn(cell) !== undefined ? name : [],
    ),
  verdict: (value, options) =>
    options.scorer ? metricVerdict(options.scorer, value(options.scorer), options) : undefined,
};

const lmEval: Preset = {
  title: "lm-evaluation-harness's samples",
  keys: [['doc_id', 'resps', 'filtered_resps']],
  columns: { prompt: '(request)', response: '(reply)', target: 'target', id: 'doc_id' },
  computed: {
    '(request)': (value) => value('arguments.gen_args_0.arg_0') ?? value('arguments.0.0'),
    // A multiple-choice task logs likelihoods here, and no text.
    '(reply)': (value) => [value('resps.0.0')].find((reply) => typeof reply === 'string'),
  },
  // A reply is logged once for each filter.
  hasRepeats: true,
  scorers: (value) => z.array(z.string()).catch([]).parse(value('metrics')),
  verdict: (value, options) =>
    options.scorer
      ? metricVerdict(
          present([options.scorer, textIn(value('filter'))]).join(':'),
          value(options.scorer),
          options,
        )
      : undefined,
};

const alpacaEval: Preset = {
  title: "AlpacaEval's annotations",
  keys: [['instruction', 'output_1', 'output_2', 'preference', 'annotator']],
  columns: {
    prompt: 'instruction',
    a: 'output_1',
    b: 'output_2',
    model_a: 'generator_1',
    model_b: 'generator_2',
    category: 'dataset',
  },
  isOfPairs: true,
  verdict(value) {
    const judge = textIn(value('annotator')) ?? 'alpaca_eval';
    // `preference` is 1 plus the chance that the second reply is better. Older versions wrote 0 for a tie.
    const preference = numberIn(value('preference')) ?? NaN;
    if (preference === 0 || preference === 1.5) return { judge, label: TIE };
    if (preference >= 1 && preference <= 2) return { judge, label: preference < 1.5 ? A : B };
    return { judge, label: null, error: 'unreadable reply' };
  },
};

/** A pair has one prompt. In a second turn the two sides' histories differ, so each reply carries its own. */
function withSecondTurn([first, question, second]: unknown[]): unknown {
  return second === undefined
    ? first
    : `${asCell(first)}\n\n[User] ${asCell(question)}\n\n[Assistant] ${asCell(second)}`;
}

/** MT-Bench logs the texts only inside the judge's prompt: a question and an answer, once or twice. */
function judgedExchange(value: Lookup, side: string): string[] {
  const prompt = asCell(value('g1_user_prompt'));
  const between = (start: string, end: string): string | undefined => {
    const [from, to] = [prompt.indexOf(start), prompt.lastIndexOf(end)];
    return from < 0 || to < from ? undefined : prompt.slice(from + start.length, to);
  };
  const whose = `Assistant ${side}'s`;
  const turns = between(
    `<|The Start of ${whose} Conversation with User|>`,
    `<|The End of ${whose} Conversation`,
  );
  if (turns !== undefined) {
    const parts = turns.split(new RegExp(`\\n### (?:User|Assistant ${side}):\\n`)).slice(1);
    return parts.length === 4 ? parts : [];
  }
  const question = prompt.replace('[User Question]', '').split('\n[The Start of ')[0];
  return present([question, between(`[The Start of ${whose} Answer]`, `[The End of ${whose} Answer]`)]);
}

const mtBenchJudgments: Preset = {
  title: "MT-Bench's pairwise judgments",
  keys: [['g1_winner', 'g2_winner', 'model_1', 'model_2']],
  columns: {
    prompt: '(question)',
    a: '(first)',
    b: '(second)',
    model_a: 'model_1',
    model_b: 'model_2',
    category: 'category',
  },
  computed: {
    '(question)': (value) => value('question') || judgedExchange(value, A)[0],
    '(first)': (value) => value('answer_1') || withSecondTurn(judgedExchange(value, A).slice(1)),
    '(second)': (value) => value('answer_2') || withSecondTurn(judgedExchange(value, B).slice(1)),
  },
  isOfPairs: true,
  verdict: (value) => ({
    judge: textIn(value('judge_model')) ?? textIn(value('judge.0')) ?? 'mt-bench',
    label: null,
    rationale: textIn(value('g1_judgment')),
    details: { orders: ['g1_winner', 'g2_winner'].map((key) => readSide(asCell(value(key))) ?? null) },
  }),
};

const votedOn =
  (column: string) =>
  (value: Lookup): unknown =>
    withSecondTurn(
      (numberIn(value('turn')) === 2 ? [1, 2, 3] : [1]).map((at) => value(`${column}.${at}.content`)),
    );

const mtBenchVotes: Preset = {
  title: "MT-Bench's votes",
  keys: [['question_id', 'winner', 'judge', 'turn', 'conversation_a', 'conversation_b']],
  columns: {
    prompt: 'conversation_a.0.content',
    a: '(first)',
    b: '(second)',
    model_a: 'model_a',
    model_b: 'model_b',
    id: ['question_id', 'model_a', 'model_b', 'turn'],
    rater: 'judge',
    label: 'winner',
  },
  computed: {
    '(first)': votedOn('conversation_a'),
    '(second)': votedOn('conversation_b'),
    source_type: (value) => (asCell(value('judge')).startsWith('gpt') ? 'LLM' : 'HUMAN'),
  },
  isOfPairs: true,
};

/** By their names for `--format`. */
export const PRESETS = {
  'alpaca-eval': [alpacaEval],
  deepeval: [deepEval],
  'lm-eval': [lmEval],
  'mt-bench': [mtBenchJudgments, mtBenchVotes],
  ragas: [ragas],
};
