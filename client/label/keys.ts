import { shortcuts } from '../shared/comfort.svelte.js';

export type Bindings = Record<string, (() => unknown) | false | undefined>;

/** Runs the binding of a key, once however long it is held, unless the key is meant for something else. */
export function handleKey(event: KeyboardEvent, bindings: Bindings): void {
  const target = event.target instanceof Element ? event.target : undefined;
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    target?.closest('input:not([type=checkbox]), textarea, select') ||
    document.querySelector('dialog[open]')
  )
    return;
  const activates =
    (event.key === 'Enter' || event.key === ' ') && target?.closest('button, a, summary, input');
  // On some layouts the digits need Shift; their keys should work without it.
  const binding =
    !activates &&
    (shortcuts.on || event.key === 'Escape') &&
    (bindings[event.key.toLowerCase()] || bindings[event.code.replace(/^Digit/, '')]);
  if (binding || (activates && event.repeat)) event.preventDefault();
  if (binding && !event.repeat) binding();
}

/** A click handler that lets the second click of a double click pass: it would land on the next item. */
export function once(action: () => unknown): (event: MouseEvent) => void {
  return ({ detail }) => void (detail <= 1 && action());
}

/** Moves a screen reader, and the view, to the start of something new. */
export function startHere(element: HTMLElement): void {
  if (!document.querySelector('dialog[open]')) element.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** A control that was clicked gives up the focus, or it would take the next Space or Enter for itself. */
export function releaseFocus({ detail, target }: MouseEvent): void {
  if (detail === 0 || !(target instanceof Element) || target.closest('dialog')) return;
  const release = (): void => {
    const focused = document.activeElement;
    if (
      focused instanceof HTMLElement &&
      focused.matches('button, summary, [type=checkbox]') &&
      !focused.closest('dialog, ol')
    )
      focused.blur();
  };
  release();
  // A click on a label focuses its box only afterwards.
  if (target.closest('label')) setTimeout(release);
}
