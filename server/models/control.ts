import { setMaxListeners } from 'node:events';
import { InputError } from '../core/errors.js';
import { money, type Call } from '../core/usage.js';

/** Calls that are under way at Ctrl-C get this long to finish, as they are paid for either way. */
const GRACE_MS = 5000;

/** What all the calls of one run share: its spending, and whether it has been stopped. */
export class RunControl {
  /** Null until a call's cost is known. */
  cost: number | null = null;
  inputTokens = 0;
  outputTokens = 0;
  private pricedCalls = 0;
  private underWay = 0;
  private readonly stopping = new AbortController();
  private readonly cutting = new AbortController();

  constructor(
    readonly notify: (message: string) => void,
    private readonly maxCost?: number,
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

  /** The first reason stands. */
  stop(reason: unknown): unknown {
    this.stopping.abort(reason);
    return this.stopped.reason;
  }

  interrupt(): void {
    if (this.stopped.aborted) return this.cutting.abort();
    this.stop(
      new InputError({
        problem: 'Interrupted.',
        fix: 'What was finished is saved: the same command goes on from here.',
      }),
    );
    setTimeout(() => this.cutting.abort(), GRACE_MS).unref();
  }

  /** Runs a call unless the run has stopped, or this call and those under way would likely pass the limit. */
  async admit<Result>(call: () => Promise<Result>): Promise<Result> {
    const spent = this.cost ?? 0;
    const expected = spent + ((this.underWay + 1) * spent) / Math.max(1, this.pricedCalls);
    if (this.maxCost !== undefined && expected > this.maxCost + 1e-12) {
      this.stop(
        new InputError({
          problem: `Stopped at ${money(spent)}, as another call would likely pass --max-cost.`,
          fix: 'What was finished is saved: the same command goes on from here.',
        }),
      );
    }
    this.stopped.throwIfAborted();
    this.underWay++;
    try {
      return await call();
    } finally {
      this.underWay--;
    }
  }

  record({ cost, inputTokens, outputTokens }: Call, answered: boolean): void {
    this.inputTokens += inputTokens ?? 0;
    this.outputTokens += outputTokens ?? 0;
    if (cost !== null) [this.cost, this.pricedCalls] = [(this.cost ?? 0) + cost, this.pricedCalls + 1];
    else if (answered && this.maxCost !== undefined) {
      this.stop(
        new InputError({
          problem: "--max-cost can't be kept, as a call's cost is unknown.",
          fix: 'Give --input-price and --output-price; the server must also report its usage.',
        }),
      );
    }
  }
}
