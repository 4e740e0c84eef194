import { remembered } from '../core/collections.js';
import type { Verdict } from '../core/conversation.js';
import type { Db } from '../store/database.js';
import { drawRestsOn } from '../store/draws.js';
import { ensureJudge } from '../store/judges.js';
import { latestLook } from '../store/looks.js';
import { importId, wasImported } from '../store/sources.js';
import { findVerdict, replaceVerdict, saveVerdict, type Origin } from '../store/verdicts.js';

/** Stores verdicts that were made elsewhere, each dated by when it came. Use it inside write transactions. */
export class VerdictIntake {
  /** The tasks whose verdicts were read in another way than before. */
  readonly replaced = new Set<string>();
  private readonly origin: Origin;
  private readonly judgesOf = remembered((task: string) =>
    remembered((name: string) => ensureJudge(this.db, task, name)),
  );
  private readonly isReplaceable = remembered((judge: number) => !drawRestsOn(this.db, judge));
  /** The verdicts met so far in this reading. Only the first for a unit and judge may replace a stored one. */
  private readonly met = new Set<string>();
  private readonly isRereading: boolean;

  /** `content` is a hash of the file, and `untuned` the owner's word that no look went into its verdicts. */
  constructor(
    private readonly db: Db,
    { content, untuned = false }: { content?: string; untuned?: boolean } = {},
  ) {
    this.isRereading = content !== undefined && wasImported(db, content);
    const source = content === undefined ? null : importId(db, content);
    this.origin = { looks: latestLook(db), vouched: untuned, source };
  }

  /** The same file with other flags replaces its own verdicts, unless a draw rests on them. */
  save(unit: number, verdict: Omit<Verdict, 'turn'>): ReturnType<typeof saveVerdict> {
    const { db, origin } = this;
    const judge = this.judgesOf(verdict.task)(verdict.judge);
    const outcome = saveVerdict(db, unit, judge, verdict, origin);
    if (!this.isRereading) return outcome;
    const isRepeat = this.met.has(`${unit} ${judge}`);
    this.met.add(`${unit} ${judge}`);
    const stored = findVerdict(db, unit, judge);
    if (isRepeat || stored.label === verdict.label || stored.source !== origin.source) return outcome;
    if (!this.isReplaceable(judge)) return outcome;
    replaceVerdict(db, unit, judge, verdict);
    this.replaced.add(verdict.task);
    return 'added';
  }
}
