import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asRemark, InputError } from '../core/errors.js';
import { digest } from '../core/hash.js';
import { allWorded, worded, type Reader, type Remark } from '../core/remark.js';
import { readHead } from '../core/text-file.js';
import { count } from '../core/text.js';
import { roughSize, whyUnfit } from '../formats/conversation-limits.js';
import { hashFile } from '../formats/files.js';
import type { Skipped } from '../formats/json.js';
import type { LogFormat, ReadConversation } from '../formats/log-format.js';
import type { FoundLogs } from '../formats/logs.js';
import { categoriesBy } from '../formats/topics.js';
import { write, writeWithoutFlush, writingOnce, type Db } from '../store/database.js';
import { findSample, sampledTasks } from '../store/samples.js';
import { addSource, beginImport, endImport, type PendingLog } from '../store/sources.js';
import { storedTask } from '../store/stored-tasks.js';
import {
  OPENING_FIELD,
  openingDigest,
  refuseDemo,
  takeIn,
  unitTurns,
  withReasoningApart,
} from '../study/intake.js';
import { VerdictIntake } from '../study/verdict-intake.js';
import type { ChosenTurn } from './import-chosen.js';
import { LogCopies } from './log-copies.js';
import { LogVerdicts, type VerdictOptions } from './log-verdicts.js';

/** The most text or conversations in one transaction. It is large, as each commit rewrites most of two indexes. */
const BATCH = { bytes: 6_000_000, conversations: 1000 };
/** Smaller batches once there is a sample, as someone's label may be waiting for the write lock. */
const BATCH_BESIDE_LABELS = { bytes: 400_000, conversations: 100 };
const MOST_SKIPPED_LISTED = 100_000;
const LONGEST_REASON = 1500;

export interface ImportOptions extends VerdictOptions {
  /** The model's name, instead of the one in the logs. */
  model?: string;
  /** The owner states that reading a judge's errors played no part in the logs' verdicts. */
  untuned?: boolean;
  onProgress?: (conversations: number) => void;
}

/** `Words` are strings once they are worded for a reader. */
export interface ImportResult<Words = Remark> {
  /** What the logs hold, whether or not the study had it already. */
  conversations: number;
  turns: number;
  /** Those of the conversations that are pairs. */
  pairs: number;
  /** Conversations that were new. */
  added: number;
  addedTurns: number;
  addedVerdicts: number;
  /** Conversations that the study had without a category, and that now have one. */
  addedCategories: number;
  skipped: Skipped<Words>[];
  verdicts: Record<string, Record<string, number>>;
  /** The judges' names, by task. */
  judges: Record<string, string[]>;
  /** Items that the logs mark as chosen for labeling. */
  chosen: number;
  notices: Words[];
}

/** Adds to the study what it lacks of these logs. Whatever can't be read is listed, and the rest goes in. */
export async function importLogs(db: Db, found: FoundLogs, options: ImportOptions): Promise<ImportResult> {
  refuseDemo(db);
  const work = (): Promise<ImportResult> => takeInLogs(db, found, options);
  return sampledTasks(db).length === 0 ? writingOnce(db, work) : work();
}

export async function takeInLogs(db: Db, found: FoundLogs, options: ImportOptions): Promise<ImportResult> {
  // Batches are committed as they come, so an import that is killed leaves these marks to say so.
  const pending: PendingLog[] = [];
  for (const { path } of found.logs)
    pending.push({ path: resolve(path), start: digest((await readHead(path)).slice(0, 4096)) });
  write(db, () => pending.forEach((log) => beginImport(db, log)));

  const importer = new Importer(db, options, found);
  for (const [index, { path, format }] of found.logs.entries()) {
    await importer.importFile(path, format);
    if (!importer.holdsLabels) write(db, () => endImport(db, pending[index]));
  }
  try {
    return await importer.finish();
  } finally {
    write(db, () => pending.forEach((log) => endImport(db, log)));
  }
}

export function wordImport(result: ImportResult, reader: Reader): ImportResult<string> {
  return {
    ...result,
    skipped: result.skipped.map(({ where, reason }) => ({ where, reason: worded(reason, reader) })),
    notices: allWorded(result.notices, reader),
  };
}

/** A copy, as an excerpt keeps in memory the whole text that it was cut from. */
function shortCopy(reason: Remark): Remark {
  if (typeof reason === 'string') return structuredClone(reason.slice(0, LONGEST_REASON));
  return structuredClone({ ...reason, text: reason.text?.slice(0, LONGEST_REASON) });
}

interface Admitted {
  read: ReadConversation;
  opening: string;
  occurrence: number;
}

class Importer {
  private readonly totals = {
    conversations: 0,
    turns: 0,
    pairs: 0,
    added: 0,
    addedTurns: 0,
    addedVerdicts: 0,
    addedCategories: 0,
  };
  private readonly skipped: Skipped<Remark>[];
  private readonly notices: Remark[];
  private readonly verdicts: LogVerdicts;
  private readonly findCategory: (topic: string | null) => string | null;
  private readonly chosen: ChosenTurn[] = [];
  private readonly copies: LogCopies;
  private readonly fullBatch: typeof BATCH;
  /** The hash of each log that had a conversation. */
  private readonly contents: string[] = [];
  private readonly replaced = new Set<string>();
  private batch: Admitted[] = [];
  private batchBytes = 0;
  private unlisted = 0;
  private restUntil = 0;

  constructor(
    private readonly db: Db,
    private readonly options: ImportOptions,
    found: FoundLogs,
  ) {
    this.skipped = [...found.skipped];
    this.notices = [...found.notices];
    this.findCategory = categoriesBy(options.topics, 'text');
    this.verdicts = new LogVerdicts(db, options);
    this.copies = new LogCopies(db);
    this.fullBatch = sampledTasks(db).length > 0 ? BATCH_BESIDE_LABELS : BATCH;
  }

  /** Whether it has read labels, which are stored only at the end. */
  get holdsLabels(): boolean {
    return this.chosen.length > 0;
  }

  private get isBatchFull(): boolean {
    const { conversations, bytes } = this.fullBatch;
    return this.batch.length >= conversations || this.batchBytes >= bytes;
  }

  async importFile(path: string, format: LogFormat): Promise<void> {
    const occurrences = new Map<string, number>();
    let [read, uncategorised, hasTopics] = [0, 0, false];
    this.verdicts.startLog();
    const sha256 = await hashFile(path);
    const intake = write(
      this.db,
      () => new VerdictIntake(this.db, { content: sha256, untuned: this.options.untuned }),
    );
    try {
      for await (const event of format.read(path, this.options)) {
        if ('notice' in event) this.notices.push(event.notice);
        else if ('reason' in event) this.skip(event.where, event.reason);
        else if (this.admit(event, occurrences)) {
          read++;
          hasTopics ||= event.conversation.topic !== null;
          if (event.conversation.category === null) uncategorised++;
          if (this.isBatchFull) await this.flush(intake);
        }
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { where = path, ...explanation } = error.explanation;
      this.skipped.push({ where, reason: asRemark(explanation) });
    }
    await this.flush(intake);
    intake.replaced.forEach((task) => this.replaced.add(task));
    if (read === 0) return;
    this.contents.push(sha256);
    write(this.db, () => addSource(this.db, { name: basename(path), sha256 }));
    if (uncategorised > 0 && hasTopics) {
      this.notices.push({
        text: `${path}: the category of ${count(uncategorised, 'conversation')} can't be known.`,
        terminal: 'To add it, import again with --topics FILE.',
        page: 'To add it, import again with a topics file.',
      });
    }
  }

  async finish(): Promise<ImportResult> {
    const { totals, skipped, chosen, options } = this;
    const notices = [...this.notices, ...this.verdicts.notices()];
    if (totals.pairs > 0 && options.model !== undefined)
      notices.push('--model was not used for pairs. Name their models with model_a and model_b.');
    if (totals.pairs > 0 && options.task.unit !== 'pair')
      notices.push({
        text: `The task "${options.task.name}" is not about pairs.`,
        terminal: 'For them, pass --task preference.',
      });
    if (this.unlisted > 0)
      notices.push(`Also left out, and too many to list: ${count(this.unlisted, 'record')}.`);
    if (this.replaced.size > 0)
      notices.push(
        'The logs were read in another way than before, and their verdicts replace the earlier ones.',
      );
    for (const name of [...this.replaced].filter((task) => findSample(this.db, task)?.provisional)) {
      const { drawAgain } = await import('../study/sampling/draw.js');
      drawAgain(this.db, storedTask(this.db, name), { unasked: true });
    }
    if (chosen.length > 0) {
      // It loads the sampler and the estimator, which no other import needs.
      const { importChosen } = await import('./import-chosen.js');
      notices.push(importChosen(this.db, options.task, chosen, this.contents, options.map));
    }
    return { ...totals, skipped, ...this.verdicts.summary(), chosen: chosen.length, notices };
  }

  private skip(where: string, reason: Remark): void {
    if (this.skipped.length < MOST_SKIPPED_LISTED) this.skipped.push({ where, reason: shortCopy(reason) });
    else this.unlisted++;
  }

  private admit(read: ReadConversation, occurrences: Map<string, number>): boolean {
    const { where, conversation } = read;
    const bytes = roughSize(conversation);
    const refusal = whyUnfit(conversation, bytes);
    if (refusal !== undefined) {
      this.skip(where, refusal);
      return false;
    }
    conversation.messages = conversation.messages.map((message, index) => {
      const byPartner = message.role === 'user' && conversation.partner !== null;
      if (message.role !== 'assistant' && !byPartner) return message;
      const parted = withReasoningApart(message);
      if (parted.error !== message.error && !byPartner)
        this.skip(where, `message ${index + 1} is no item: ${parted.error}.`);
      return parted;
    });
    if (this.options.model !== undefined && this.options.model !== conversation.model && !conversation.pair) {
      conversation.model = this.options.model;
      conversation.metadata[OPENING_FIELD] = undefined;
    }
    conversation.category ??= this.findCategory(conversation.topic);
    conversation.verdicts = this.verdicts.check(conversation, (reason) => this.skip(where, reason));

    const opening = openingDigest(conversation);
    const occurrence = occurrences.get(opening) ?? 0;
    if (conversation.id === null) occurrences.set(opening, occurrence + 1);
    // The first time, this reads the whole study, so it comes before the write lock is taken.
    if (read.sharedKey !== undefined) this.copies.idsBy(read.sharedKey);
    this.batch.push({ read, opening, occurrence });
    this.batchBytes += bytes;
    return true;
  }

  private async flush(intake: VerdictIntake): Promise<void> {
    if (this.batch.length === 0) return;
    // SQLite's lock has no queue, so a server that is saving labels needs gaps to get in.
    if (performance.now() < this.restUntil) await sleep(this.restUntil - performance.now());
    const started = performance.now();
    writeWithoutFlush(this.db, () => this.batch.forEach((admitted) => this.store(admitted, intake)));
    if (this.fullBatch === BATCH_BESIDE_LABELS)
      this.restUntil = performance.now() + Math.min(50, (performance.now() - started) / 3);
    [this.batch, this.batchBytes] = [[], 0];
    this.options.onProgress?.(this.totals.conversations);
  }

  private store({ read, opening, occurrence }: Admitted, intake: VerdictIntake): void {
    const { where, conversation, chosen, sharedKey, mayRepeat } = read;
    conversation.id = this.copies.idInStudy(read, opening);
    const { key, isNew, gainedCategory, addedTurns, addedVerdicts, conflicts } = takeIn(
      this.db,
      conversation,
      opening,
      occurrence,
      intake,
    );
    if (chosen && conflicts.length === 0) this.chosen.push({ ...chosen, where, key });
    for (const reason of conflicts) this.skip(where, reason);
    this.totals.added += Number(isNew);
    this.totals.addedCategories += Number(gainedCategory);
    this.totals.addedTurns += addedTurns;
    this.totals.addedVerdicts += addedVerdicts;

    const isFirstSight = (...what: unknown[]): boolean =>
      (sharedKey === undefined && !mayRepeat) || this.copies.isFirstSight(key, ...what);
    if (isFirstSight()) {
      this.totals.conversations++;
      if (conversation.pair) this.totals.pairs++;
      this.totals.turns += unitTurns(conversation).length;
    }
    for (const verdict of conversation.verdicts)
      if (isFirstSight(verdict.task, verdict.judge, verdict.turn)) this.verdicts.count(verdict);
  }
}
