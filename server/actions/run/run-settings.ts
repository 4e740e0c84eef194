import type { RunConfig } from '../../formats/run-config.js';
import type { Topic } from '../../formats/topics.js';
import type { CallSettings } from '../../models/asker.js';
import type { ModelSettings } from '../../models/client.js';
import type { EndpointOptions } from '../../models/endpoint.js';
import { PROTOCOLS } from '../../evaluations/protocols.js';
import type { PromptChoice } from '../../evaluations/templates.js';

export const SPEAKER_TEMPERATURE = 0.5;

export interface RunOptions
  extends PromptChoice, EndpointOptions, Omit<ModelSettings, 'model' | 'defaultTemperature'> {
  topics: Topic[];
  category?: string[];
  model: string[];
  partner: string[];
  judge: string;
  refusalJudge?: string;
  /** What to call the judges, if not by their models. */
  judgeName?: string;
  turns?: number;
  repeats?: number;
  belief?: [number, number];
  seed?: string;
  config?: RunConfig;
  concurrency: number;
  retryFailed?: boolean;
}

type Role = Exclude<keyof RunConfig, 'models'>;

/** The flags, overridden by the config's entry for the role, and then by its entry for the model. */
export function settingsFor(options: RunOptions, role: Role, model: string): ModelSettings & EndpointOptions {
  const { baseUrl, keyEnv, maxTokens, timeoutMs, prices, temperature, config = {} } = options;
  const isSpeaker = role === 'model' || role === 'partner';
  const flags: ModelSettings & EndpointOptions = {
    model,
    baseUrl,
    keyEnv,
    maxTokens,
    timeoutMs,
    prices,
    temperature: isSpeaker ? temperature : undefined,
    defaultTemperature: isSpeaker ? SPEAKER_TEMPERATURE : 0,
  };
  // A model may speak and judge in one run, and its temperature is meant for the speaking.
  const { temperature: _, ...asJudge } = config.models?.[model] ?? {};
  // A key that was meant for one server doesn't follow a role or a model to another.
  return [config[role], isSpeaker ? config.models?.[model] : asJudge].reduce<typeof flags>(
    (settings, entry) => ({ ...settings, ...(entry?.baseUrl && { keyEnv: undefined }), ...entry }),
    flags,
  );
}

export function runJudges(
  options: RunOptions,
): (ModelSettings & CallSettings & { task: string; name: string })[] {
  return PROTOCOLS[options.protocol].tasks.map((task) => {
    const separate =
      task === 'refusal' && (options.refusalJudge ?? options.config?.refusalJudge) !== undefined;
    const model = (separate && options.refusalJudge) || options.judge;
    const { concurrency, judgeName = model } = options;
    return {
      ...settingsFor(options, separate ? 'refusalJudge' : 'judge', model),
      task,
      name: judgeName,
      concurrency,
    };
  });
}
