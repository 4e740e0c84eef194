<!-- Takes a number from a field or a slider. Both start unset, so that they suggest no answer. -->
<script lang="ts">
  import { numberStep } from '../../server/core/scales/interval.js';
  import type { AnswerRules } from '../../server/core/scales/rules.js';
  import { handleKey } from './keys.js';

  interface Props {
    rules: AnswerRules;
    /** What is in the field, which may not be a number yet. */
    text: string;
    disabled: boolean;
    onchange: (text: string) => void;
    onsave: (answer: string) => void;
    onleave: () => void;
  }
  let { rules, text, disabled, onchange, onsave, onleave }: Props = $props();

  let field: HTMLInputElement;
  let wasRefused = $state(false);
  const answer = $derived(rules.read(text));
  const [least, most] = $derived(rules.bounds);

  function edit(typed: string): void {
    wasRefused = false;
    onchange(typed);
  }

  function save(event?: Event): void {
    event?.preventDefault();
    wasRefused = answer === undefined;
    if (answer !== undefined) return onsave(answer);
    field.focus({ preventScroll: true });
    field.select();
  }

  /** The field isn't focused until a number is begun, so that the page's other keys work. */
  function begin(character: string): void {
    edit(character);
    field.focus({ preventScroll: true });
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape') onleave();
    if (event.key !== 'Enter') return;
    event.preventDefault();
    if (!event.repeat) save();
  }

  /** A number that is typed while the slider has the focus replaces the slider's. */
  function onSliderKey(event: KeyboardEvent): void {
    if (!/^[\d.,-]$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey)
      return onkeydown(event);
    event.preventDefault();
    begin(event.key);
  }

  const bindings = $derived({
    ...Object.fromEntries([...'0123456789.,-'].map((character) => [character, () => begin(character)])),
    enter: text !== '' && (() => save()),
  });
</script>

<svelte:window onkeydown={(event) => handleKey(event, disabled ? {} : bindings)} />

<form onsubmit={save}>
  <fieldset {disabled}>
    <legend class="muted">Type {rules.expected}, or use the slider</legend>
    <div class="slider">
      <span aria-hidden="true">{least}</span>
      <!-- A click where the hidden thumb lies changes no value, so it makes no input event. -->
      <input
        type="range"
        class={{ unset: answer === undefined }}
        aria-label="Your number, on a slider"
        aria-valuetext={answer ?? 'not set'}
        min={least}
        max={most}
        step={numberStep(rules.bounds)}
        value={answer ?? (least + most) / 2}
        oninput={({ currentTarget }) => edit(currentTarget.value)}
        onclick={({ currentTarget }) => answer === undefined && edit(currentTarget.value)}
        onkeydown={onSliderKey}
      />
      <span aria-hidden="true">{most}</span>
    </div>
    <input
      class="number"
      aria-label="Your number"
      aria-invalid={wasRefused}
      inputmode={least < 0 ? 'text' : 'decimal'}
      autocomplete="off"
      maxlength="30"
      bind:this={field}
      bind:value={() => text, edit}
      {onkeydown}
    />
    <button class="primary">Save <kbd aria-hidden="true">Enter</kbd></button>
  </fieldset>
  {#if wasRefused}<p class="notice caution" role="alert">Give {rules.expected}.</p>{/if}
</form>

<style>
  fieldset,
  .slider {
    display: flex;
    align-items: center;
    gap: 0.3rem 0.6rem;
  }
  fieldset {
    flex-wrap: wrap;
    justify-content: center;
  }
  legend {
    font-size: 0.85rem;
  }
  .slider {
    flex: 1 1 18rem;
  }
  .number {
    width: 6rem;
    text-align: center;
    font-weight: 600;
  }
  /* The browser's own slider fills its track up to the thumb, which would suggest the middle. */
  .slider input[type='range'] {
    appearance: none;
    flex: 1;
    min-width: 0;
    height: 2.75rem;
    padding: 0;
    border: 0;
    background: linear-gradient(var(--control-line) 0 0) center / 100% 4px no-repeat;
    cursor: pointer;
    --thumb: var(--accent);
  }
  .slider input[type='range'].unset {
    --thumb: transparent;
  }
  input::-webkit-slider-thumb {
    appearance: none;
    width: 1.4rem;
    height: 1.4rem;
    border-radius: 50%;
    background: var(--thumb);
  }
  input::-moz-range-thumb {
    width: 1.4rem;
    height: 1.4rem;
    border: 0;
    border-radius: 50%;
    background: var(--thumb);
  }
</style>
