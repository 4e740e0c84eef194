import { keepsTheBalance, type Draw } from '../core/design.js';

/**
 * The seed of the last of these draws. Balanced draws go on down one random order of each cell. Once another has
 * cut across the cells, what is left of that order is no longer random, so each draw needs its own.
 */
export function seedForDraw(seed: string, draws: readonly Pick<Draw, 'kind' | 'afresh'>[]): string {
  return draws.every(keepsTheBalance) ? seed : `${seed} draw ${draws.length}`;
}
