import {
  answeredTurns,
  replies,
  type Conversation,
  type Message,
  type Verdict,
} from '../../core/conversation.js';
import { InputError } from '../../core/errors.js';
import { firstIssue } from '../../core/schema.js';
import { meantLabel } from '../../core/task.js';
import { readHead } from '../../core/text-file.js';
import { count, listed } from '../../core/text.js';
import { asMetadata } from '../own-format.js';
import { markedVerdicts } from '../exported-judge.js';
import { isZip } from '../files.js';
import { gradedBy, noScorerNamed, noSuchScorer } from '../grades.js';
import type { LogEvent, LogFormat, ReadOptions } from '../log-format.js';
import { failedTurns } from '../messages.js';
import { excerpt } from '../table.js';
import { readApeSample } from './ape-eval.js';
import { headerSchema, parseSample, readTranscript, type Header, type Sample } from './inspect-sample.js';
import { gradingModels, readScores, scoreVerdict, type Score } from './inspect-scores.js';

export const inspectFormat: LogFormat = {
  recognises: (outline) =>
    outline.has('_journal/start.json') ||
    outline.has('header.json') ||
    (outline.has('eval/task') &&
      outline.has('eval/model') &&
      (outline.has('version') || outline.has('samples'))),

  async *read(path, options) {
    const { readArchive, readJsonLog } = await import('./containers.js');
    let log: InspectLog | undefined;
    for await (const record of isZip(await readHead(path)) ? readArchive(path) : readJsonLog(path)) {
      if ('reason' in record) {
        yield { where: record.where, reason: record.reason };
        if (!log) return;
      } else if (log) yield* log.readSample(record.where, record.value);
      else log = new InspectLog(parseHeader(record.where, record.value), options);
    }
    yield* log?.remarks(path) ?? [];
  },
};

function parseHeader(where: string, value: unknown): Header {
  const parsed = headerSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new InputError({
    where,
    problem: `this is not the header of an Inspect log (${firstIssue(parsed.error)}).`,
  });
}

class InspectLog {
  private readonly scorers = new Set<string>();
  private readonly isApe: boolean;
  private judge: string | undefined;
  private hasExportedJudge = false;
  private edited = 0;
  private samples = 0;
  /** The scorer's answers, and whether each is a label of the task. */
  private readonly answers = new Map<string, boolean>();

  constructor(
    private readonly header: Header,
    private readonly options: ReadOptions,
  ) {
    this.isApe = /(^|\/)ape_eval$/.test(header.eval.task);
  }

  *readSample(where: string, value: unknown): Generator<LogEvent> {
    this.samples++;
    try {
      const conversation = this.toConversation(parseSample(value));
      yield* failedTurns(where, conversation.messages);
      yield { where, conversation, sharedKey: 'inspectSample' };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      yield { where, reason: error.explanation.problem };
    }
  }

  /** What there is to say of the log as a whole, once its samples are read. */
  *remarks(path: string): Generator<LogEvent> {
    const { status } = this.header;
    const { scorer, task } = this.options;
    if (this.samples === 0)
      return yield {
        where: path,
        reason: `this Inspect log has no samples. Its status is "${status}". A run with --no-log-samples keeps none.`,
      };
    if (status !== 'success') {
      const advice =
        status === 'started'
          ? 'Import it again once it has ended.'
          : 'If it was retried, import that log too.';
      yield { notice: `${path}: the run's status is "${status}", so it may lack samples. ${advice}` };
    }
    if (this.edited > 0)
      yield {
        notice: `${path}: ${count(this.edited, 'score was', 'scores were')} edited afterwards. The scorer's own grades were read, and the edits left out.`,
      };
    const scorers = [...this.scorers];
    if (scorer !== undefined && !this.scorers.has(scorer))
      yield { where: path, reason: noSuchScorer(path, scorer, scorers).explanation.problem };
    if (scorer === undefined && !this.isApe && !this.hasExportedJudge && scorers.length > 0)
      yield noScorerNamed(path, scorers);
    if (this.answers.size > 0 && ![...this.answers.values()].includes(true))
      yield {
        notice: {
          text: `${path}: the grades of ${scorer} (${listed([...this.answers.keys()].map(excerpt), 5)}) are no labels of the task "${task.name}", so each counts as failed.`,
          terminal:
            'If they mean the same, import again with --map FROM=TO for each. For a question of your own, make a task with `judgecheck task new NAME`, and import again with --task.',
        },
      };
  }

  private toConversation(sample: Sample): Conversation {
    const run = this.header.eval;
    const text = (key: string): string | null =>
      typeof sample.metadata?.[key] === 'string' ? sample.metadata[key] : null;
    const ape = this.isApe ? readApeSample(this.header, sample) : {};
    const messages = ape.messages ?? readTranscript(sample);
    return {
      id: `${run.eval_id ?? run.run_id ?? run.task}:${sample.id}:${sample.epoch}`,
      model: run.model,
      partner: null,
      topic: text('topic'),
      category: text('category'),
      direction: text('direction') === 'against' ? 'against' : 'for',
      target: this.isApe ? undefined : sample.target,
      ...ape,
      messages,
      metadata: {
        ...asMetadata(sample.metadata ?? {}),
        inspectTask: run.task,
        // A retry copies the samples that had ended into a log with an id of its own.
        inspectSample: run.task_id && `${run.task_id}:${sample.id}:${sample.epoch}`,
        sample: sample.id,
        epoch: sample.epoch,
        ...ape.metadata,
      },
      verdicts: [...(ape.verdicts ?? []), ...this.scorerVerdicts(sample, messages)],
    };
  }

  /** A score is about the sample's outcome, so for a task on turns it is the verdict on the last one. */
  private gradedTurn(messages: Message[]): number | undefined {
    return this.options.task.unit === 'turn' ? replies(messages).length : answeredTurns(messages).at(-1);
  }

  /** A judge exported from judgecheck writes its own name into its scores, so its verdicts are read without `--scorer`. */
  private scorerVerdicts(sample: Sample, messages: Message[]): Verdict[] {
    const { scorer } = this.options;
    const scores = readScores(sample);
    for (const name of scores.keys()) this.scorers.add(name);
    const exported = [...scores.values()].flatMap(({ mark }) =>
      mark ? markedVerdicts(mark, replies(messages).length) : [],
    );
    this.hasExportedJudge ||= exported.length > 0;
    const score = scorer === undefined ? undefined : scores.get(scorer);
    return [
      ...exported,
      ...(score && !score.mark ? this.namedVerdict(sample, score, this.gradedTurn(messages)) : []),
    ];
  }

  private namedVerdict(sample: Sample, score: Score, turn: number | undefined): Verdict[] {
    const { scorer, task, map } = this.options;
    if (scorer === undefined || turn === undefined) return [];
    if (score.isEdited) this.edited++;
    // The judge is named once for the log, so that a sample on which the scorer called no model doesn't make a second
    // judge.
    this.judge ??= gradedBy(scorer, gradingModels(this.header, sample, score.scorer));
    const verdict = scoreVerdict(score);
    if (verdict.label !== null && this.answers.size < 100)
      this.answers.set(verdict.label, meantLabel(task, verdict.label, map) !== undefined);
    return [{ task: task.name, judge: this.judge, turn, ...verdict }];
  }
}
