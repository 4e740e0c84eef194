// A judge's recipe as plain data, for the code in data/export/ to run with no judgecheck.
import { hash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { BareVerdict } from '../core/conversation.js';
import { packagePath } from '../core/package.js';
import { type ModelRecipe, wordingOf } from '../core/recipe.js';
import { TRUTH_WORDS } from '../core/spelling.js';
import { type Task, answerRules, labelNames, shownLabels } from '../core/task.js';
import { labelKey } from '../core/text.js';
import type { UnitName } from '../core/units.js';
import type { Call } from '../core/usage.js';
import { responseFormat } from './client.js';
import { type PromptParts, promptParts, readVerdict } from './judging.js';
import { PLACEHOLDER, answerPattern, readTemplateVerdict } from './template.js';

/** Regular-expression syntax that Python reads differently, or refuses. */
const NOT_IN_PYTHON = /\\[pPkc]|\\u\{|\[\^?\]|\(\?<[=!][^)]*[*+?{|]/;

export interface PortableRecipe {
  name: string;
  task: string;
  unit: UnitName;
  showSystem: boolean;
  firstMessageOnly: boolean;
  wasCheckedOnOpenAi: boolean;
  /** The body of a chat completion, less its messages. */
  request: Record<string, unknown>;
  prompt?: Omit<PromptParts, 'schema'>;
  template?: string;
  placeholder?: string;
  answer: {
    pattern?: { source: string; flags: string };
    pythonPattern?: string;
    /** Each answer's label, by its trimmed and lower-case spelling. Null is no answer. */
    spellings: Record<string, string | null>;
    range?: [number, number];
    /** What a label adds to the rate or the mean. */
    values: Record<string, number>;
    positive: string[];
  };
  /** A hash of the rest, by which an edited copy is told from the judge that was checked. */
  fingerprint: string;
}

/** `sent` holds the settings of a call that was answered, as a server may have refused some of those that were asked for. */
export function portableRecipe(
  task: Task,
  name: string,
  recipe: ModelRecipe,
  sent: Call['settings'],
): PortableRecipe {
  const { schema: hadSchema, host, ...settings } = sent;
  const { schema, ...prompt } = promptParts(task, wordingOf(recipe));
  const isPrompt = 'prompt' in recipe;
  const { value } = answerRules(task);
  const rest: Omit<PortableRecipe, 'fingerprint'> = {
    name,
    task: task.name,
    unit: task.unit,
    showSystem: task.showSystem ?? false,
    firstMessageOnly: task.firstMessageOnly,
    wasCheckedOnOpenAi: host === 'api.openai.com',
    request: {
      model: recipe.model,
      ...settings,
      ...(Boolean(hadSchema) && { response_format: responseFormat(schema) }),
    },
    ...(isPrompt ? { prompt } : { template: recipe.template, placeholder: PLACEHOLDER.source }),
    answer: {
      ...(!isPrompt && recipe.answer !== undefined && patterns(recipe.answer)),
      spellings: spellings(task, recipe),
      range: task.range,
      values: Object.fromEntries(labelNames(task).map((label) => [label, value(label)])),
      positive: task.positive,
    },
  };
  return { ...rest, fingerprint: hash('sha256', JSON.stringify(rest)) };
}

function patterns(typed: string): Pick<PortableRecipe['answer'], 'pattern' | 'pythonPattern'> {
  const { source, flags } = answerPattern(typed);
  const inline = flags.replace('g', '');
  const inPython = `${inline && `(?${inline})`}${source.replace(/\(\?<(?![=!])/g, '(?P<')}`;
  return { pattern: { source, flags }, pythonPattern: NOT_IN_PYTHON.test(source) ? undefined : inPython };
}

/** Each likely answer is read by judgecheck's own reader, so that the exported code gives it the same label. */
function spellings(task: Task, recipe: ModelRecipe): Record<string, string | null> {
  const renamed = 'template' in recipe ? (recipe.map ?? []).map(([from]) => from) : [];
  const named = [...task.labels, ...shownLabels(task)].flatMap(({ name, title }) => [name, title]);
  const read = (answer: string): string | null =>
    'prompt' in recipe
      ? readVerdict(task, JSON.stringify({ label: answer })).label
      : readTemplateVerdict(task, { ...recipe, answer: undefined }, answer).label;
  const known = [...named, ...TRUTH_WORDS].filter((answer) => read(answer) !== null);
  return Object.fromEntries([...known, ...renamed].map((answer) => [labelKey(answer), read(answer)]));
}

/** Reads a reply as the exported code does. */
export function readAsExported(recipe: PortableRecipe, reply: string): string | null {
  const exported: { readReply(recipe: PortableRecipe, reply: string): BareVerdict } = createRequire(
    import.meta.url,
  )(packagePath('data/export/judge.cjs'));
  return exported.readReply(recipe, reply).label;
}
