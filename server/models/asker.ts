// One way to ask a judge about an item, whatever its recipe.
import { sumBy } from '../core/collections.js';
import type { BareVerdict } from '../core/conversation.js';
import { WITH_A_FIRST } from '../core/pair.js';
import type { ModelRecipe } from '../core/recipe.js';
import type { Task } from '../core/task.js';
import { UNITS } from '../core/units.js';
import type { Call } from '../core/usage.js';
import {
  type ModelSettings,
  ModelClient,
  type Prompt,
  type Completion,
  DEFAULT_TIMEOUT_MS,
} from './client.js';
import { commandInput, askCommand } from './command.js';
import type { RunControl } from './control.js';
import { type EndpointOptions, resolveEndpoint } from './endpoint.js';
import { type JudgedItem, judgePrompt, failedReply, readVerdict } from './judging.js';
import { templatePrompt, readTemplateVerdict } from './template.js';

export interface CallSettings
  extends EndpointOptions, Pick<ModelSettings, 'maxTokens' | 'timeoutMs' | 'prices'> {
  concurrency: number;
  retryFailed?: boolean;
}

export interface Asker {
  /** Where the items go. */
  host: string;
  /** A model is asked about a pair in each order of its replies. */
  orders: number[];
  /** Exactly what would be sent, and how many characters of it a model would read. */
  request(item: JudgedItem): { body: object; characters: number };
  /** For a pair, the label A means whichever reply was shown first. Every call is added to `calls`. */
  ask(item: JudgedItem, calls: Call[]): Promise<BareVerdict>;
}

export function modelAsker(
  task: Task,
  recipe: ModelRecipe,
  settings: CallSettings,
  control: RunControl,
): Asker {
  const { model, reasoningEffort, temperature } = recipe;
  const own = {
    ...settings,
    model,
    reasoningEffort,
    temperature: temperature ?? undefined,
    defaultTemperature: 0,
  };
  const client = new ModelClient(resolveEndpoint(settings), own, control);
  const promptFor = (item: JudgedItem): Prompt =>
    'prompt' in recipe ? judgePrompt(task, recipe.prompt, item) : templatePrompt(recipe.template, item);
  return {
    host: client.endpoint.host,
    orders: UNITS[task.unit].orders,
    request(item) {
      const prompt = promptFor(item);
      return {
        body: client.requestFor(prompt),
        characters: sumBy(prompt.messages, ({ content }) => content.length),
      };
    },
    ask: async (item, calls) => verdictIn(task, recipe, await client.complete(promptFor(item), calls)),
  };
}

export function verdictIn(task: Task, recipe: ModelRecipe, answer: Completion): BareVerdict {
  const text = answer.kind === 'text' ? answer.text : '';
  return (
    failedReply(answer) ??
    ('prompt' in recipe ? readVerdict(task, text) : readTemplateVerdict(task, recipe, text))
  );
}

export function commandAsker(
  task: Task,
  command: string,
  { timeoutMs = DEFAULT_TIMEOUT_MS }: CallSettings,
  control: RunControl,
): Asker {
  const explained = new Set<string | undefined>();
  return {
    host: 'your command',
    orders: [WITH_A_FIRST],
    request: (item) => ({ body: commandInput(item), characters: 0 }),
    async ask(item) {
      const verdict = await askCommand(task, command, item, { timeoutMs, control });
      if (verdict.error && verdict.rationale && !explained.has(verdict.error))
        control.notify(`An item failed, as ${verdict.error}. It said: ${verdict.rationale.slice(-400)}`);
      if (verdict.rationale) explained.add(verdict.error);
      return verdict;
    },
  };
}
