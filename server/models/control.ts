import { EventEmitter, once, setMaxListeners } from 'node:events';
import { sumBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { money, type Call } from '../core/usage.js';

/** Calls that are under way at Ctrl-C get this long to finish, as they are paid for either way. */
const GRACE_MS = 5000;
const RESUME = 'What was finished is saved: the same command goes on from here.';
const ROUNDING = 1e-12;

/** One model in one role. Its calls cost about the same, so its past calls predict the next one's cost. */
type Caller = object;

/** What all the calls of one run share: its spending, and whether it has been stopped. */
export class RunControl {
  /** Null until a call's cost is known. */
  cost: number | null = null;
  inputTokens = 0;
  outputTokens = 0;
  private readonly dearestCall = new Map<Caller, number>();
  private readonly underWay: Caller[] = [];
  private readonly calls = new EventEmitter<{ ended: [] }>().setMaxListeners(0);
  private interrupted = false;
  private readonly stopping = new AbortController();
  private readonly cutting = new AbortController();

  constructor(
    readonly notify: (message: string) => void,
    private readonly maxCost?: number,
    /** Says what is about to be done, which is of no interest once the run is over. */
    readonly announce = notify,
  ) {
    setMaxListeners(0, this.stopping.signal, this.cutting.signal);
  }

  /** Once this is aborted no call starts, and its reason says why. */
  get stopped(): AbortSignal {
    return this.stopping.signal;
  }

  /** Once this is aborted, calls under way end too. */
  get cutOff(): AbortSignal {
    return this.cutting.signal;
  }

  /** Stops the run. If it had already stopped, the earlier reason is kept and returned. */
  stop(reason: unknown): unknown {
    this.stopping.abort(reason);
    return this.stopped.reason;
  }

  /** Ctrl-C. A second one ends the calls under way at once. */
  interrupt(): void {
    if (this.interrupted) return this.cutting.abort();
    this.interrupted = true;
    this.stop(new InputError({ problem: 'Interrupted.', fix: RESUME }));
    setTimeout(() => this.cutting.abort(), GRACE_MS).unref();
  }

  /** The terminal was closed. Nobody is waiting, so the calls under way may take their time. */
  hangUp(): void {
    this.stop(new InputError({ problem: 'Interrupted, as the terminal was closed.', fix: RESUME }));
  }

  /** Runs a call unless the run has stopped. Near the limit it waits to see what the calls under way cost. */
  async admit<Result>(caller: Caller, call: () => Promise<Result>): Promise<Result> {
    while (!this.stopped.aborted && !this.canAfford(caller)) {
      if (this.underWay.length > 0) await once(this.calls, 'ended');
      else {
        const problem = `Stopped at ${money(this.cost ?? 0)}, as another call would likely pass --max-cost.`;
        this.stop(new InputError({ problem, fix: RESUME }));
      }
    }
    this.stopped.throwIfAborted();
    this.underWay.push(caller);
    try {
      return await call();
    } finally {
      this.underWay.splice(this.underWay.indexOf(caller), 1);
      this.calls.emit('ended');
    }
  }

  /** Each call is reckoned at its caller's dearest so far. A caller with no known cost makes one call at a time. */
  private canAfford(caller: Caller): boolean {
    if (this.maxCost === undefined) return true;
    if (!this.dearestCall.has(caller) && this.underWay.includes(caller)) return false;
    const dearestOfAll = Math.max(0, ...this.dearestCall.values());
    const expected = sumBy([...this.underWay, caller], (one) => this.dearestCall.get(one) ?? dearestOfAll);
    return (this.cost ?? 0) + expected <= this.maxCost + ROUNDING;
  }

  record(caller: Caller, { cost, inputTokens, outputTokens }: Call, answered: boolean): void {
    this.inputTokens += inputTokens ?? 0;
    this.outputTokens += outputTokens ?? 0;
    if (cost !== null) {
      this.cost = (this.cost ?? 0) + cost;
      // What a rejected call cost says nothing of the next answer's.
      if (answered || cost > 0)
        this.dearestCall.set(caller, Math.max(cost, this.dearestCall.get(caller) ?? 0));
    } else if (answered && this.maxCost !== undefined) {
      this.stop(
        new InputError({
          problem: "--max-cost can't be kept, as a call's cost is unknown.",
          fix: 'Give --input-price and --output-price; the server must also report its usage.',
        }),
      );
    }
  }
}
