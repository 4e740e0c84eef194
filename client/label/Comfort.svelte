<script lang="ts">
  import type { Briefing, Preferences } from '../../server/study/briefing.js';
  import { hideHarmful, shortcuts } from '../shared/comfort.svelte.js';

  interface Props {
    briefing: Briefing;
    busy: boolean;
    onsave: (preferences: Preferences) => void;
  }
  let { briefing, busy, onsave }: Props = $props();
  const optOuts = $derived(briefing.you.optOuts);

  /** The box shows what the server has, so nobody believes in an opt-out that wasn't saved. */
  function toggle(event: Event, category: string): void {
    event.preventDefault();
    if (!busy)
      onsave({
        optOuts: optOuts.includes(category)
          ? optOuts.filter((other) => other !== category)
          : [...optOuts, category],
      });
  }
</script>

{#if briefing.categories.length > 0}
  <fieldset>
    <legend>Categories that I'd rather not read</legend>
    <p class="muted">
      Their items go to someone else. The owner sees your choice, and you need give no reason.
    </p>
    <div>
      {#each briefing.categories as { name, harmful } (name)}
        <label class="choice">
          <input type="checkbox" checked={optOuts.includes(name)} onclick={(event) => toggle(event, name)} />
          <span>
            {name}
            {#if harmful}<span class="tag">can be upsetting</span>{/if}
          </span>
        </label>
      {/each}
    </div>
  </fieldset>
{/if}
<fieldset>
  <legend>In this browser</legend>
  <label class="choice">
    <input type="checkbox" bind:checked={hideHarmful.on} /> Hide upsetting categories' text until I ask for it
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
    grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr));
  }
</style>
