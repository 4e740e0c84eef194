<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { StudyProgress } from '../../server/study/progress.js';
  import { tryStorage } from '../shared/storage.js';
  import { count } from '../shared/words.js';

  let { progress, shows, children }: { progress: StudyProgress; shows: string; children: Snippet } = $props();

  const owner = untrack(() => progress.team.find(({ role }) => role === 'owner'));
  // An owner who doesn't label is warned once: a look would mark any label that they gave later.
  const remaining = owner && (owner.hasStarted || !owner.hasLooked) ? owner.remaining : 0;
  /** The warning is given once for a run in a tab, whichever page it was on. */
  const ACCEPTED = untrack(() => `judgecheck:look-anyway:${progress.run ?? progress.runs[0]}`);
  const wasAccepted = tryStorage(() => sessionStorage.getItem(ACCEPTED));
  let accepted = $state(remaining === 0 || Boolean(wasAccepted));

  function accept(): void {
    tryStorage(() => sessionStorage.setItem(ACCEPTED, 'yes'));
    accepted = true;
  }
</script>

{#if accepted}
  {@render children()}
{:else}
  <div class="notice caution">
    <h2>{owner?.hasStarted ? 'You are still labeling' : 'Do you mean to label too?'}</h2>
    <p>
      This shows {shows}, and you have {count(remaining, 'item')} left. What you see may sway you, so the report
      will say how many labels you gave after looking.
    </p>
    <div class="row">
      <a class="button primary" href="#/label">Label first</a>
      <button onclick={accept}>Look anyway</button>
    </div>
  </div>
{/if}
