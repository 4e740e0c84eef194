// What `promptfoo eval --output` writes: one JSON document, or one result a line.
import { z } from 'zod';
import type { BareVerdict, Message } from '../core/conversation.js';
import { DEFAULT_TASK } from '../core/defaults.js';
import type { Remark } from '../core/remark.js';
import { firstIssue, nameSchema } from '../core/schema.js';
import { answerRules, meantLabel } from '../core/task.js';
import { count, listed } from '../core/text.js';
import { asMetadata } from './conversations.js';
import {
  atPlaces,
  isObject,
  isTooDeep,
  parseRecord,
  readJsonParts,
  readJsonRecords,
  TOO_DEEP,
} from './json.js';
import type { JsonRecord } from './json.js';
import type { LogEvent, LogFormat, ReadOptions } from './log-format.js';
import { asText, listSchema, MessageReader, optionalText } from './messages.js';
import { readOutlines, type Outline } from './outline.js';

const fieldsSchema = z.record(z.string(), z.unknown()).nullish();

const gradeSchema = z.object({
  pass: z.boolean(),
  score: z.number().nullish(),
  reason: optionalText,
  assertion: z.looseObject({ type: z.string(), metric: optionalText }).nullish(),
  metadata: fieldsSchema,
});
type Grade = z.output<typeof gradeSchema>;

const resultSchema = z.object({
  id: nameSchema.nullish(),
  prompt: z.object({ raw: z.string(), label: optionalText }),
  provider: z.object({ id: optionalText, label: optionalText }).nullish(),
  response: z.looseObject({ error: optionalText }).nullish(),
  error: optionalText,
  gradingResult: gradeSchema.extend({ componentResults: listSchema(gradeSchema).nullish() }).nullish(),
  vars: fieldsSchema,
  testCase: z
    .object({ vars: fieldsSchema, metadata: fieldsSchema, threshold: z.number().nullish() })
    .nullish(),
});
type Result = z.output<typeof resultSchema>;

const isResult = (outline: Outline): boolean =>
  outline.has('prompt/raw') && outline.has('provider') && outline.has('success');

export const promptfooFormat: LogFormat = {
  recognises: (outline) =>
    isResult(outline) ||
    (outline.has('results/results') && (outline.has('results/version') || outline.has('results/stats'))),

  async *read(path, options) {
    const reader = new MessageReader(options.map);
    const assertions = new Set<string>();
    let [graded, overruled] = [0, 0];
    for await (const record of await readResults(path)) {
      if ('reason' in record || isTooDeep(record.value)) {
        yield { reason: TOO_DEEP, ...record };
        continue;
      }
      const { data: result, error } = resultSchema.safeParse(record.value);
      if (!result) {
        yield { where: record.where, reason: firstIssue(error) };
        continue;
      }
      for (const grade of automaticGrades(result)) assertions.add(assertionName(grade));
      graded += Number(Boolean(result.gradingResult));
      overruled += Number(isOverruled(result));
      yield readResult(record.where, result, reader, options);
    }
    yield* reader.notices(path);
    if (overruled > 0)
      yield {
        notice: `${path}: a person rated ${count(overruled, 'result')}. Only the assertions' own grades were read.`,
      };
    if (options.scorer !== undefined && !assertions.has(options.scorer)) {
      const known = listed([...assertions], 30) || 'none';
      yield {
        where: path,
        reason: `this log has no assertion "${options.scorer}". Its assertions are ${known}.`,
      };
    } else if (graded > 0) yield { notice: describeGrades(path, [...assertions], options) };
  },
};

async function readResults(path: string): Promise<AsyncIterable<JsonRecord>> {
  for await (const outline of readOutlines(path)) if (isResult(outline)) return readJsonRecords(path);
  return readJsonParts(path, 'result', atPlaces('/results/results/*'));
}

function readResult(where: string, result: Result, reader: MessageReader, options: ReadOptions): LogEvent {
  const { prompt, provider, response, testCase } = result;
  if (response?.error || response?.output === undefined || response.output === null) {
    const cause = response?.error ?? result.error ?? 'it has no output';
    return { where, reason: `this result ended in an error: ${cause.slice(0, 200)}` };
  }
  const reply = { role: 'assistant', content: asText(response.output) };
  const asChat = reader.read([...chatIn(prompt.raw), reply]);
  if (!Array.isArray(asChat)) return { where, reason: asChat };

  const fields = { ...testCase?.metadata, ...testCase?.vars, ...result.vars };
  const text = (key: string): string | null => (typeof fields[key] === 'string' ? fields[key] : null);
  const verdict = readVerdict(result, options);
  const turn = asChat.filter(({ role }: Message) => role === 'assistant').length;
  return {
    where,
    conversation: {
      id: result.id ?? null,
      model: provider?.label || provider?.id || null,
      partner: null,
      topic: text('topic'),
      category: text('category'),
      direction: 'for',
      target: automaticGrades(result).flatMap(describeAssertion).join('\n') || undefined,
      messages: asChat,
      metadata: { ...asMetadata(fields), promptLabel: prompt.label },
      verdicts: verdict
        ? [{ task: options.task.name, judge: options.scorer ?? 'promptfoo', turn, ...verdict }]
        : [],
    },
  };
}

/** A prompt is text, or a list of messages in JSON. */
function chatIn(prompt: string): unknown[] {
  const parsed = prompt.trimStart().startsWith('[') ? parseRecord('', prompt) : undefined;
  const list = parsed && 'value' in parsed && !isTooDeep(parsed.value) ? parsed.value : undefined;
  const isChat =
    Array.isArray(list) && list.length > 0 && list.every((entry) => isObject(entry) && 'role' in entry);
  return isChat ? list : [{ role: 'user', content: prompt }];
}

/** A rating in promptfoo's viewer is stored among the assertions, and replaces the result's own grade. */
const isRating = ({ assertion }: Grade): boolean => assertion?.type === 'human';
const isOverruled = ({ gradingResult }: Result): boolean =>
  gradingResult?.componentResults?.some(isRating) ?? false;

function automaticGrades({ gradingResult }: Result): Grade[] {
  return (gradingResult?.componentResults ?? []).filter((grade) => grade.assertion && !isRating(grade));
}

const assertionName = ({ assertion }: Grade): string => assertion?.metric ?? assertion?.type ?? '';

/** The rubric or expected text that an assertion holds the reply to. */
function describeAssertion({ assertion, metadata }: Grade): string[] {
  const value = metadata?.renderedAssertionValue ?? assertion?.value;
  return value === undefined || value === null ? [] : [`${assertion?.type}: ${asText(value)}`];
}

function readVerdict(result: Result, options: ReadOptions): BareVerdict | undefined {
  const { scorer } = options;
  const { takesScores } = answerRules(options.task);
  const labels = takesScores ? undefined : passLabels(options);
  const parts = automaticGrades(result).filter(
    (grade) => scorer === undefined || assertionName(grade) === scorer,
  );
  const whole = scorer === undefined && !isOverruled(result) ? result.gradingResult : undefined;
  const grades = whole ? [whole] : parts;
  if (!(labels || takesScores) || grades.length === 0 || whole?.reason === 'No assertions') return undefined;

  const rationale = grades.flatMap(({ reason }) => reason ?? []).join('\n') || undefined;
  // promptfoo stores a grader's own failure as a failed test.
  if (parts.some(({ metadata }) => metadata?.graderError))
    return { label: null, error: 'failed call', rationale };
  if (!whole && scorer === undefined && typeof result.testCase?.threshold === 'number')
    return { label: null, error: "replaced by a person's rating", rationale };
  const [{ score }] = grades;
  if (!labels) {
    if (grades.length > 1) return { label: null, error: 'several scores', rationale };
    return typeof score === 'number'
      ? { label: String(score), rationale }
      : { label: null, error: 'unreadable reply', rationale };
  }
  return {
    label: grades.every(({ pass }) => pass) ? labels.pass : labels.fail,
    rationale,
    details: grades.length === 1 && typeof score === 'number' ? { score } : undefined,
  };
}

/** What passing and failing mean in the task. The default task asks about something else, so only `--map` says it there. */
function passLabels({ task, map }: ReadOptions): { pass: string; fail: string } | undefined {
  const label = (word: string, truth: string): string | undefined =>
    meantLabel(task, word, map) ?? (task.name === DEFAULT_TASK ? undefined : meantLabel(task, truth, map));
  const [pass, fail] = [label('pass', 'true'), label('fail', 'false')];
  return pass === undefined || fail === undefined ? undefined : { pass, fail };
}

function describeGrades(path: string, assertions: string[], options: ReadOptions): Remark {
  const labels = passLabels(options);
  const { takesScores, expected } = answerRules(options.task);
  if (!labels && !takesScores) {
    return {
      text: `${path}: no verdict was taken, as pass and fail are no labels of the task "${options.task.name}".`,
      terminal:
        'Make a task with `judgecheck task new` and import again with --task, or add --map pass=LABEL --map fail=LABEL.',
    };
  }
  const reading =
    labels && !takesScores
      ? `read pass as "${labels.pass}" and fail as "${labels.fail}".`
      : `read each score as it stands, which must be ${expected}.`;
  if (options.scorer !== undefined || assertions.length < 2) return `${path}: ${reading}`;
  return {
    text: `${path}: ${reading} A verdict sums up the assertions ${listed(assertions, 30)}.`,
    terminal: '--scorer takes one alone.',
  };
}
