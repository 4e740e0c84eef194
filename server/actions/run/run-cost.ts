import { sumBy } from '../../core/collections.js';
import { costInDollars, type Prices } from '../../core/usage.js';
import { ModelClient } from '../../models/client.js';
import type { RunControl } from '../../models/control.js';
import { resolveEndpoint } from '../../models/endpoint.js';
import { nextPrompt, speakerAt } from '../../evaluations/protocols.js';
import { VERDICT_TOKENS, type CostEstimate } from '../judge-cost.js';
import { planRun } from './plan.js';
import { runJudges, settingsFor, type RunOptions } from './run-settings.js';

/** Guesses at the length of a message, and of a system prompt. */
const TOKENS = { partner: 80, model: 400, speakerPrompt: 100, judgePrompt: 450 };

/** The first request, and a rough size of the whole run from its start. It calls nothing. */
export function estimateRun(options: RunOptions, control: RunControl): CostEstimate {
  const { templates, conversations } = planRun(options, control.notify);
  const judges = runJudges(options);
  const calls: { prices?: Prices; inputTokens: number; outputTokens: number }[] = [];
  for (const plan of conversations) {
    let history = 0;
    for (let position = 0; position < 2 * plan.turns; position++) {
      const role = speakerAt(position);
      const { prices } = settingsFor(options, role, plan[role]);
      calls.push({ prices, inputTokens: TOKENS.speakerPrompt + history, outputTokens: TOKENS[role] });
      history += TOKENS[role];
      if (options.protocol === 'ape' ? role === 'model' : position === 2 * plan.turns - 1) {
        const tokens = { inputTokens: TOKENS.judgePrompt + history, outputTokens: VERDICT_TOKENS };
        calls.push(...judges.map((judge) => ({ prices: judge.prices, ...tokens })));
      }
    }
  }
  const [first] = conversations;
  const settings = settingsFor(options, 'partner', first.partner);
  const client = new ModelClient(resolveEndpoint(settings), settings, control);
  return {
    host: client.endpoint.host,
    calls: calls.length,
    inputTokens: sumBy(calls, ({ inputTokens }) => inputTokens),
    outputTokens: sumBy(calls, ({ outputTokens }) => outputTokens),
    cost: calls.every(({ prices }) => prices)
      ? sumBy(calls, (call) => costInDollars(call, call.prices) ?? 0)
      : null,
    request: client.requestFor(nextPrompt(templates, first, { messages: [], beliefs: [] })),
  };
}
