import { createSubscriber } from 'svelte/reactivity';
import { on } from 'svelte/events';
import type { Where } from '../../server/core/fields.js';

const follow = createSubscriber((update) => on(window, 'hashchange', update));

/** The choices in an address. One that is undefined or empty isn't made. */
export type View = Record<string, string | undefined>;

/** The address after the #, as in `#/report?judge=mini`. */
export const route = {
  get page(): string {
    follow();
    return /^#\/([\w-]+)/.exec(location.hash)?.[1] ?? 'overview';
  },
  get query(): string {
    follow();
    return location.hash.split('?')[1] ?? '';
  },
  get values(): View {
    return Object.fromEntries(new URLSearchParams(this.query));
  },
  /** The address of a page with these choices, for the run, the question and the judge that are being shown. */
  to(page: string, choices: View = {}): string {
    const { run, question, judge } = this.values;
    const entries = Object.entries({ run, question, judge, ...choices }).filter(
      (entry): entry is [string, string] => Boolean(entry[1]),
    );
    return `#/${page}${entries.length > 0 ? `?${new URLSearchParams(entries)}` : ''}`;
  },
  /** The address of this page with some choices changed. */
  changed(choices: View): string {
    return this.to(this.page, { ...this.values, ...choices });
  },
  /** Puts a page's choices in its address, where a reload finds them. It adds no step to the history. */
  keep(choices: View): void {
    location.replace(this.changed(choices));
  },
};

/** A part of the run, as an address and a query hold it. */
export const whereText = (where: Where = {}): string | undefined =>
  Object.keys(where).length > 0 ? JSON.stringify(where) : undefined;

export function whereIn(text: string | undefined): Where {
  try {
    return { ...(JSON.parse(text ?? '{}') as Where) };
  } catch {
    return {};
  }
}

/** A path with the choices that are made. */
export function withQuery(
  path: string,
  choices: Record<string, string | number | boolean | undefined>,
): string {
  const made = Object.entries(choices).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, `${value}`]],
  );
  return made.length > 0 ? `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams(made)}` : path;
}
