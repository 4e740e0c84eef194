<script lang="ts" module>
  import type { Ruling } from '../../server/store/rulings.js';
  import { Drafts } from '../shared/drafts.svelte.js';

  const drafts = new Drafts<Ruling>('ruling', 'owner');
</script>

<script lang="ts">
  import { tick, type Snippet } from 'svelte';
  import { api, isConflict } from '../shared/api.js';
  import Problem from '../shared/Problem.svelte';
  import { forQuestion } from '../shared/task-questions.js';
  import { Action } from '../shared/resource.svelte.js';
  import { taskRules, labelTitle, type TaskView } from '../shared/words.js';
  import { focusNextOpen } from './cards.js';

  interface Props {
    task: TaskView;
    item: string;
    ruling: Ruling | null;
    /** What the button says. */
    verb: string;
    onchange: () => Promise<void>;
    /** Other things to do with the item. */
    children?: Snippet;
  }
  let { task, item, ruling, verb, onchange, children }: Props = $props();

  const action = new Action();
  let place: HTMLElement;
  const { control, bounds, expected } = $derived(taskRules(task));
  const path = $derived(forQuestion(`rulings/${item}`, task));
  const draft = $derived(drafts.get(path) ?? { label: '', reason: '' });
  const edit = (part: Partial<Ruling>): void => drafts.set(path, { ...draft, ...part });

  async function save(): Promise<void> {
    try {
      await api('PUT', path, { ...draft, onlyNew: true });
    } catch (error) {
      if (isConflict(error)) await onchange();
      throw error;
    }
    await onchange();
    drafts.discard(path);
    await tick();
    const card = place.closest('article') ?? place;
    const nextQuestion = card.querySelector<HTMLElement>('form input');
    if (nextQuestion) nextQuestion.focus();
    else focusNextOpen(card);
  }

  /** The ruling goes back into the form, so withdrawing it loses nothing. */
  async function withdraw(withdrawn: Ruling): Promise<void> {
    await api('DELETE', path);
    if (!drafts.get(path)) drafts.set(path, withdrawn);
    await onchange();
    await tick();
    place.querySelector<HTMLElement>('input:checked, input[type=number]')?.focus();
  }
</script>

<div bind:this={place}>
  {#if ruling}
    <p class="notice good">
      <strong>{labelTitle(task, ruling.label)}.</strong>
      {ruling.reason}
      <button class="link" onclick={() => action.run(() => withdraw(ruling))}>Withdraw</button>
    </p>
  {:else}
    <form
      onsubmit={(event) => {
        event.preventDefault();
        void action.run(save);
      }}
    >
      {#if control === 'number'}
        <p>
          <label class="field">
            The right number
            <input
              type="number"
              required
              step="any"
              min={bounds[0]}
              max={bounds[1]}
              value={draft.label}
              onchange={({ currentTarget }) => edit({ label: currentTarget.value })}
            />
            <span class="muted">{expected}</span>
          </label>
        </p>
      {:else}
        <fieldset class="row">
          <legend>The right label</legend>
          {#each task.labels as { name } (name)}
            <label class="choice">
              <input
                type="radio"
                name="label"
                value={name}
                required
                checked={draft.label === name}
                onchange={() => edit({ label: name })}
              />
              {labelTitle(task, name)}
            </label>
          {/each}
        </fieldset>
      {/if}
      <div class="row">
        <label class="field grow">
          Reason <input
            required
            maxlength="4000"
            bind:value={() => draft.reason, (reason) => edit({ reason })}
          />
        </label>
        <button class="primary" disabled={action.busy}>{verb}</button>
        {@render children?.()}
      </div>
    </form>
  {/if}
  <Problem error={action.error} />
</div>
