import { z } from 'zod';
import { manualPage } from '../core/package.js';
import { parseYaml } from '../core/yaml.js';
import { readText } from '../core/text-file.js';

const price = z.number().min(0);
const serverSchema = z
  .strictObject({
    baseUrl: z.url({ protocol: /^https?$/ }),
    keyEnv: z.string(),
    temperature: z.number().min(0).max(2),
    maxTokens: z.int().positive(),
    prices: z.strictObject({ input: price, output: price, cached: price.optional() }),
  })
  .partial();

const configSchema = z
  .strictObject({
    model: serverSchema,
    partner: serverSchema,
    judge: serverSchema,
    refusalJudge: serverSchema,
    models: z.record(z.string(), serverSchema),
  })
  .partial();

/** Servers, keys and prices by role, or by a model's name, which takes precedence. */
export type RunConfig = z.output<typeof configSchema>;

export function readRunConfig(path: string): RunConfig {
  return parseYaml(readText(path), configSchema, {
    path,
    fix: `${manualPage('logs')} describes the keys.`,
  });
}
