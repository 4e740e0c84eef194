<script lang="ts">
  import type { Member } from '../../server/study/progress.js';
  import type { Invitation } from '../../server/study/team.js';
  import { api } from '../shared/api.js';
  import Problem from '../shared/Problem.svelte';
  import { Action } from '../shared/resource.svelte.js';
  import { duration } from '../shared/words.js';
  import ManageMember from './ManageMember.svelte';
  import NewLink from './NewLink.svelte';
  import Scroll from './Scroll.svelte';

  let { team, onchange }: { team: Member[]; onchange: () => Promise<void> } = $props();

  const action = new Action();
  let name = $state('');
  let links = $state.raw<Invitation[]>([]);
  let managedId = $state<number>();
  const managed = $derived(team.find(({ id }) => id === managedId));

  function addLink(link: Invitation): void {
    links = [...links.filter((other) => other.name !== link.name), link];
  }

  function add(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(async () => {
      addLink(await api<Invitation>('POST', 'annotators', { name: name.trim() }));
      name = '';
      await onchange();
    });
  }

  function calibrationOf({ attempts, mustCalibrate }: Member): string {
    const last = attempts.at(-1);
    if (!last) return mustCalibrate ? 'Not started' : '–';
    if (mustCalibrate) return `Under way${attempts.length > 1 ? `, attempt ${attempts.length}` : ''}`;
    return last.outcome === 'passed'
      ? `Passed, ${last.correct} of ${last.scored}`
      : last.outcome === 'waived'
        ? 'Let through'
        : '–';
  }
</script>

<section class="card">
  <h2>Team</h2>
  <Scroll label="Team">
    <table>
      <thead>
        <tr>
          <th>Name</th><th>Calibration</th><th>Labelled</th><th>Skipped</th><th>Pace</th><th>
            <span class="unseen">Manage</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {#each team as member (member.id)}
          {const { role, secondsPerItem, remaining } = $derived(member)}
          <tr>
            <th scope="row">
              {member.name}
              {#if role !== 'annotator'}<span class="tag">{role === 'owner' ? 'you' : 'simulated'}</span>
              {:else if !member.hasLink}<span class="tag">no link</span>{/if}
              {#if member.excluded}<span class="tag">left out</span>{/if}
            </th>
            <td>{calibrationOf(member)}</td>
            <td>{member.labelled}</td>
            <td>{member.skipped}</td>
            <td>
              {secondsPerItem === null
                ? '–'
                : `${Math.round(secondsPerItem)} s an item${remaining ? `, up to ${duration(secondsPerItem * remaining)} left` : ''}`}
            </td>
            <td>
              <button class="link" aria-label="Manage {member.name}" onclick={() => (managedId = member.id)}>
                Manage
              </button>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </Scroll>
  <form class="row" onsubmit={add}>
    <label class="field">Name (optional) <input bind:value={name} maxlength="100" /></label>
    <button disabled={action.busy}>Add a colleague</button>
  </form>
  <Problem error={action.error} />
  <div aria-live="polite">
    {#each links as link (link.token)}<NewLink {link} />{/each}
  </div>
</section>

{#if managed}<ManageMember
    member={managed}
    {onchange}
    onlink={addLink}
    onclose={() => (managedId = undefined)}
  />{/if}
