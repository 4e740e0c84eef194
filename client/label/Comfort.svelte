<script lang="ts">
  import type { Briefing } from '../../server/study/briefing.js';
  import { hideHarmful, shortcuts } from '../shared/comfort.svelte.js';
  import Problem from '../shared/Problem.svelte';
  import type { PreferenceSaver } from './preferences.svelte.js';

  let { briefing, saver }: { briefing: Briefing; saver: PreferenceSaver } = $props();

  const optOuts = $derived(saver.wanted?.optOuts ?? briefing.you.optOuts);
  const { error, busy } = $derived(saver.action);

  function decline(category: string, declined: boolean): void {
    const others = optOuts.filter((other) => other !== category);
    saver.save({ optOuts: declined ? [...others, category] : others });
  }
</script>

{#if briefing.categories.length > 0}
  <fieldset aria-busy={busy}>
    <legend>Categories that I'd rather not read</legend>
    <p class="muted">
      Their items go to someone else. The owner sees your choice, and you need give no reason.
    </p>
    <div>
      {#each briefing.categories as { name, title, description, harmful } (name)}
        <label class="choice">
          <input
            type="checkbox"
            bind:checked={() => optOuts.includes(name), (declined) => decline(name, declined)}
          />
          <span>
            {title}
            {#if harmful}<span class="tag">can be upsetting</span>{/if}
            {#if description}<small>{description}</small>{/if}
          </span>
        </label>
      {/each}
    </div>
  </fieldset>
{/if}
<Problem error={error && `Your choice is not saved. ${error.message}`} />
<fieldset>
  <legend>In this browser</legend>
  <label class="choice">
    <input type="checkbox" bind:checked={hideHarmful.on} />
    <span>
      Hide text that may be upsetting until I ask for it
      {#if briefing.hidesUnknown}
        <small>That includes items of unknown category, as there is no telling what they hold.</small>
      {:else if !briefing.categories.some(({ harmful }) => harmful)}
        <small>
          This study marks no category as upsetting, so nothing is hidden. Any item could still upset you.
        </small>
      {/if}
    </span>
  </label>
  <label class="choice"><input type="checkbox" bind:checked={shortcuts.on} /> Use single-key shortcuts</label>
</fieldset>

<style>
  fieldset {
    margin-bottom: 1rem;
  }
  p {
    margin-bottom: 0.3rem;
  }
  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr));
    gap: 0.3rem 1rem;
  }
  label {
    align-items: baseline;
  }
  small {
    display: block;
    color: var(--muted);
    line-height: 1.35;
  }
</style>
