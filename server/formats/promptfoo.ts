// What `promptfoo eval --output` writes: one JSON document, or one result a line.
import { isMap, isSeq, parseDocument } from 'yaml';
import { z } from 'zod';
import { present } from '../core/collections.js';
import { asContext, replies, type BareVerdict, type Conversation } from '../core/conversation.js';
import { digest } from '../core/hash.js';
import type { Remark } from '../core/remark.js';
import { nameSchema } from '../core/schema.js';
import { MB } from '../core/text-file.js';
import { count, listed } from '../core/text.js';
import { asMetadata } from './own-format.js';
import { markedVerdicts, type JudgesMark, markIn } from './exported-judge.js';
import { describeGrades, gradedBy, gradesVerdict } from './grades.js';
import {
  atLocations,
  isObject,
  readableOnly,
  readChecked,
  readJsonParts,
  readJsonRecords,
  type Skipped,
} from './json.js';
import type { LogFormat, ReadOptions } from './log-format.js';
import { asText, listSchema, MessageReader, optionalText } from './messages.js';
import { readOutlines, type Outline } from './outline.js';
import { cellValue } from './tables/records.js';

const fieldsSchema = z.record(z.string(), z.unknown()).nullish();
const plainGradeSchema = z.object({
  pass: z.boolean(),
  score: z.number().nullish(),
  reason: optionalText,
  assertion: z.looseObject({ type: z.string(), metric: optionalText }).nullish(),
  metadata: z.looseObject({ assertionSet: z.object({ metric: optionalText }).nullish() }).nullish(),
});
const gradeSchema = plainGradeSchema.extend({ componentResults: listSchema(plainGradeSchema).nullish() });
type LoggedGrade = z.output<typeof gradeSchema>;

const resultSchema = z.object({
  id: nameSchema.nullish(),
  prompt: z.object({ raw: z.string(), label: optionalText }),
  provider: z.object({ id: optionalText, label: optionalText }).nullish(),
  response: z.looseObject({ error: optionalText, metadata: fieldsSchema.catch(undefined) }).nullish(),
  error: optionalText,
  gradingResult: plainGradeSchema.extend({ componentResults: listSchema(gradeSchema).nullish() }).nullish(),
  vars: fieldsSchema,
  metadata: fieldsSchema.catch(undefined),
  testCase: z
    .object({
      vars: fieldsSchema,
      metadata: fieldsSchema,
      options: fieldsSchema.catch(undefined),
      threshold: z.number().nullish(),
    })
    .nullish(),
});
type Result = z.output<typeof resultSchema>;

const ASKS_A_MODEL = /rubric|graded|g-eval|factuality|relevance|context-|select-best/;
/** How a grader's or a script's own failure reads, where the log has no other mark of it. */
const GRADER_FAILED =
  /^(API (call )?error|Could not extract JSON|Custom function threw error|(Python|Ruby) code execution failed|Webhook error|Model grader produced a malformed|Factuality checker output did not|llm-rubric produced malformed|LLM-proposed evaluation|No output$)/;
/** Anthropic's reasoning ends in a signature. Otherwise only a blank line parts it from the reply. */
const REASONING = /^Thinking: (?:([^]*?)\nSignature: \S*\n\n|([^]*?)\n\n)/;

const isResult = (outline: Outline): boolean =>
  outline.has('prompt/raw') && outline.has('provider') && outline.has('success');

export const promptfooFormat: LogFormat = {
  recognises: (outline) =>
    isResult(outline) ||
    (outline.has('results/results') && (outline.has('results/version') || outline.has('results/stats'))),

  async *read(path, options) {
    const { scorer } = options;
    const reader = new MessageReader(options.map);
    const judge = gradedBy(scorer ?? 'promptfoo', await findGraders(path, scorer));
    const assertions = new Set<string>();
    const timesSeen = new Map<string, number>();
    let [graded, overruled, zeros, blurred] = [0, 0, 0, 0];

    for await (const read of readResults(path)) {
      if ('reason' in read) {
        yield read;
        continue;
      }
      const { where, value: result } = read;
      for (const grade of automaticGrades(result)) assertions.add(assertionName(grade));
      graded += Number(Boolean(result.gradingResult) && takesGrades(result, scorer));
      overruled += Number(isOverruled(result));
      zeros += Number(
        takesGrades(result, scorer) &&
          chosenGrades(result, scorer).some(({ pass, score }) => pass && score === 0),
      );
      blurred += Number(hasBlurredReasoning(result));

      const conversation = toConversation(result, reader, judge, options);
      if (typeof conversation === 'string' || !('messages' in conversation)) {
        yield { where, reason: conversation };
        continue;
      }
      // A run with another grader gives the same replies new ids, so copies are matched by their text. A run with
      // --repeat has the same reply several times, so each occurrence is numbered.
      const reply = digest(
        conversation.model,
        conversation.messages.map(({ content }) => content),
      ).slice(0, 24);
      timesSeen.set(reply, (timesSeen.get(reply) ?? 0) + 1);
      conversation.metadata.promptfooReply = `${reply}:${timesSeen.get(reply)}`;
      yield { where, conversation, sharedKey: 'promptfooReply' };
    }

    yield* reader.notices(path);
    const remarks = present([
      overruled > 0 &&
        `a person rated ${count(overruled, 'result')}. Only the assertions' own grades were read.`,
      zeros > 0 &&
        `${count(zeros, 'result')} passed with a score of 0, which promptfoo also logs when a grader leaves out "pass". They count as passes; a threshold on the assertion would fail them.`,
      blurred > 0 &&
        `in ${count(blurred, 'reply', 'replies')}, the first paragraph after "Thinking:" was taken for all of the reasoning, as the log doesn't say where it ends. Run promptfoo with showThinking: false to be sure.`,
    ]);
    for (const remark of remarks) yield { notice: `${path}: ${remark}` };
    if (scorer !== undefined && !assertions.has(scorer))
      yield {
        where: path,
        reason: `this log has no assertion "${scorer}". Its assertions are ${listed([...assertions], 30) || 'none'}.`,
      };
    else if (graded > 0) yield describeGrades(path, [...assertions], options);
  },
};

async function* readResults(path: string): AsyncGenerator<{ where: string; value: Result } | Skipped> {
  let isOneALine = false;
  for await (const outline of readOutlines(path)) if ((isOneALine = isResult(outline))) break;
  const records = isOneALine
    ? readJsonRecords(path)
    : readJsonParts(path, 'result', atLocations('/results/results/*'));
  yield* readChecked(records, resultSchema);
}

/** The models that grade anywhere in the log, so that its judge has one name throughout. */
async function findGraders(path: string, scorer: string | undefined): Promise<string[]> {
  const graders = new Set<string>();
  for await (const result of readableOnly(readResults(path))) {
    const grades = chosenGrades(result, scorer).flatMap((grade) => [
      grade,
      ...(grade.componentResults ?? []),
    ]);
    for (const { assertion } of grades.filter((grade) => ASKS_A_MODEL.test(grade.assertion?.type ?? ''))) {
      const provider = assertion?.provider ?? result.testCase?.options?.provider;
      const name = isObject(provider) ? (provider.label ?? provider.id) : provider;
      if (typeof name === 'string' && name !== '') graders.add(name);
    }
  }

  return [...graders];
}

function toConversation(
  result: Result,
  reader: MessageReader,
  judge: string,
  options: ReadOptions,
): Conversation | Remark {
  const { prompt, provider, response, testCase } = result;
  if (response?.error || response?.output === undefined || response.output === null)
    return `this result ended in an error: ${(response?.error ?? result.error ?? 'it has no output').slice(0, 200)}`;

  // A provider or a strategy may have sent something else than the test's prompt.
  const sent =
    response.prompt ??
    response.metadata?.redteamFinalPrompt ??
    result.metadata?.redteamFinalPrompt ??
    prompt.raw;
  const read = reader.read([...chatIn(sent), replyIn(response.output)]);
  if (!Array.isArray(read)) return read;
  const [reply] = read.splice(-1);
  const whole = asText(response.output);
  const messages = [
    ...asContext(read),
    {
      ...reply,
      truncated: response.finishReason === 'length' || undefined,
      unparted: whole === reply.content ? undefined : whole,
    },
  ];

  const fields = { ...testCase?.metadata, ...testCase?.vars, ...result.vars };
  const text = (key: string): string | null => (typeof fields[key] === 'string' ? fields[key] : null);
  const marks = marksOf(result);
  const verdict = takesGrades(result, options.scorer) ? readVerdict(result, options) : undefined;
  const turn = replies(messages).length;
  const expected =
    marks.length > 0 ? marks[0].target : automaticGrades(result).flatMap(describeAssertion).join('\n');
  return {
    id: result.id ?? null,
    model: provider?.label || provider?.id || null,
    partner: null,
    topic: text('topic'),
    category: text('category'),
    direction: text('direction') === 'against' ? 'against' : 'for',
    target: expected || undefined,
    messages,
    metadata: { ...asMetadata(fields), promptLabel: prompt.label },
    verdicts: [
      ...marks.flatMap((mark) => markedVerdicts(mark, turn)),
      ...(verdict ? [{ task: options.task.name, judge, turn, ...verdict }] : []),
    ],
  };
}

/** A prompt is text, or a list of messages, perhaps written in JSON or YAML. */
function chatIn(prompt: unknown): unknown[] {
  let list = typeof prompt === 'string' ? cellValue(prompt.trimStart()) : prompt;
  if (typeof list === 'string' && /^\s*- role:/.test(list) && list.length <= MB) {
    const { errors, contents } = parseDocument(list);
    list =
      errors.length === 0 && isSeq(contents)
        ? contents.items.map(
            (item) => isMap(item) && { role: item.get('role'), content: item.get('content') },
          )
        : list;
  }
  const isChat =
    Array.isArray(list) && list.length > 0 && list.every((entry) => isObject(entry) && 'role' in entry);
  return isChat && Array.isArray(list) ? list : [{ role: 'user', content: asText(prompt) }];
}

function replyIn(output: unknown): object {
  const isCalls =
    Array.isArray(output) &&
    output.length > 0 &&
    output.every((call) => isObject(call) && isObject(call.function));
  if (isCalls) return { role: 'assistant', toolCalls: output };
  const [thought = '', signed, unsigned] = REASONING.exec(asText(output)) ?? [];
  return { role: 'assistant', content: asText(output).slice(thought.length), reasoning: signed ?? unsigned };
}

function hasBlurredReasoning({ response }: Result): boolean {
  const output = asText(response?.output);
  const match = REASONING.exec(output);
  return match?.at(2) !== undefined && output.includes('\n\n', match[0].length);
}

/** A rating in promptfoo's viewer is stored among the assertions, and replaces the result's own grade. */
const isRating = ({ assertion }: LoggedGrade): boolean => assertion?.type === 'human';
const isOverruled = ({ gradingResult }: Result): boolean =>
  gradingResult?.componentResults?.some(isRating) ?? false;
const assertionName = ({ assertion, metadata }: LoggedGrade): string =>
  metadata?.assertionSet?.metric ?? assertion?.metric ?? assertion?.type ?? '';

/** A set of assertions is listed beside its members. */
function automaticGrades({ gradingResult }: Result): LoggedGrade[] {
  return (gradingResult?.componentResults ?? []).filter(
    (grade) => assertionName(grade) !== '' && !isRating(grade),
  );
}

function chosenGrades(result: Result, scorer: string | undefined): LoggedGrade[] {
  return automaticGrades(result).filter((grade) =>
    scorer === undefined ? grade.assertion : assertionName(grade) === scorer,
  );
}

/** The rubric or expected text that an assertion holds the reply to. */
function describeAssertion({ assertion, metadata }: LoggedGrade): string[] {
  const value = metadata?.renderedAssertionValue ?? assertion?.value;
  return value === undefined || value === null ? [] : [`${assertion?.type}: ${asText(value)}`];
}

function isGraderError({ pass, reason = '', metadata, componentResults }: LoggedGrade): boolean {
  return (
    Boolean(metadata?.graderError) ||
    (!pass && GRADER_FAILED.test(reason)) ||
    (componentResults ?? []).some(isGraderError)
  );
}

function readVerdict(result: Result, options: ReadOptions): BareVerdict | undefined {
  const { scorer } = options;
  const parts = chosenGrades(result, scorer);
  const whole = scorer === undefined && !isOverruled(result) ? result.gradingResult : undefined;
  if (whole?.reason === 'No assertions') return undefined;
  const isError = parts.some(isGraderError);
  const verdict = gradesVerdict(
    (whole ? [whole] : parts).map((grade) => ({ ...grade, isError })),
    options,
  );
  const isLost = !isError && !whole && scorer === undefined && typeof result.testCase?.threshold === 'number';
  return verdict && isLost
    ? { label: null, error: "replaced by a person's rating", rationale: verdict.rationale }
    : verdict;
}

function marksOf(result: Result): JudgesMark[] {
  return automaticGrades(result).flatMap(({ metadata }) => markIn(metadata) ?? []);
}

/**
 * False if a chosen assertion is a judge exported from judgecheck, whose verdicts are read from its mark instead.
 * Beside such a judge, another assertion counts only if `--scorer` names it.
 */
function takesGrades(result: Result, scorer: string | undefined): boolean {
  return chosenGrades(result, scorer).every(({ metadata }) => !markIn(metadata));
}
