// What each kind of draw is asked for, and what it decides.
import { type Where } from '../../core/fields.js';
import { type DrawRequest } from '../../sampling/balanced.js';
import type { Plan } from '../../sampling/strata.js';
import { type StoredDraw } from '../../store/draws.js';
import { type DescribedItem } from '../../store/items.js';

/** What every sampler is told. */
export interface GrowthRequest extends Pick<DrawRequest, 'reserved' | 'allotment' | 'seed'> {
  items: DescribedItem[];
}

export type Decided = Plan & Pick<StoredDraw, 'judges' | 'paired' | 'steeredBy'> & { where?: Where };
