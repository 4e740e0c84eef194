<script lang="ts">
  import type { Work } from '../../../server/study/crowd/crowd-members.js';
  import { once } from '../../label/keys.js';
  import { api, download } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { count, duration } from '../../shared/words.js';
  import Scroll from '../Scroll.svelte';

  interface Props {
    people: Work[];
    limit: number;
    onchange: () => Promise<void>;
  }
  let { people, limit, onchange }: Props = $props();

  const undoing = new Action();
  const downloading = new Action();
  const stopped = $derived(people.filter(({ stoppedBecause }) => stoppedBecause !== null));
  const finished = $derived(people.filter(({ finished, excluded }) => finished && !excluded));

  function describeState({ stoppedBecause, excluded, finished }: Work): string {
    if (stoppedBecause !== null) return 'Stopped';
    if (excluded) return 'Left out';
    return finished ? 'Finished' : 'Not finished';
  }

  function describeChecks({ checksPassed, checksFailed }: Work): string {
    const taken = checksPassed + checksFailed;
    return taken === 0 ? '–' : `${checksPassed} of ${taken}`;
  }

  async function undo({ id }: Work): Promise<void> {
    await api('PATCH', `annotators/${id}`, { excluded: false });
    await onchange();
  }
</script>

{#if stopped.length > 0}
  <section class="card">
    <h2>Stopped</h2>
    <p class="muted">
      Their labels are left out, and their items go to others. Undoing a stop counts their labels, and lets
      them go on.
    </p>
    {#each stopped as work (work.id)}
      <div class="row stop">
        <span class="grow"><strong>{work.name}</strong>: {work.stoppedBecause}</span>
        <button
          aria-label="Undo the stop of {work.name}"
          disabled={undoing.busy}
          onclick={once(() => undoing.run(() => undo(work)))}
        >
          Undo the stop
        </button>
      </div>
    {/each}
    <Problem error={undoing.error} />
  </section>
{/if}

<section class="card">
  <h2>People</h2>
  <p>Joined: {people.length}, for {count(limit, 'place')}. Finished: {finished.length}.</p>
  {#if people.length > 0}
    <Scroll label="People who joined">
      <table>
        <thead>
          <tr><th>Id</th><th>State</th><th>Labels</th><th>Checks passed</th><th>Time</th></tr>
        </thead>
        <tbody>
          {#each people as work (work.id)}
            <tr>
              <th scope="row">{work.name}</th>
              <td>{describeState(work)}</td>
              <td>{work.labels}</td>
              <td>{describeChecks(work)}</td>
              <td>{work.seconds < 60 ? `${work.seconds} s` : duration(work.seconds)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </Scroll>
    <button
      disabled={downloading.busy}
      onclick={() => downloading.run(() => download('people', 'people.csv'))}
    >
      People as CSV, for paying them
    </button>
    <Problem error={downloading.error} />
  {/if}
</section>

<style>
  .stop {
    align-items: center;
    overflow-wrap: anywhere;
  }
  td {
    white-space: nowrap;
  }
</style>
