<script lang="ts">
  import type { Briefing } from '../../server/study/briefing.js';
  import type { StudyProgress } from '../../server/study/progress.js';
  import Cover from '../shared/Cover.svelte';
  import VisitLink from '../shared/VisitLink.svelte';
  import { count } from '../shared/words.js';
  import DataTable from './DataTable.svelte';
  import Team from './Team.svelte';
  import Tiles from './Tiles.svelte';

  interface Props {
    briefing: Briefing;
    progress: StudyProgress;
    onchange: () => Promise<void>;
  }
  let { briefing, progress, onchange }: Props = $props();

  const { sample, team, coverage, flags, closedShort } = $derived(progress);
  const short = $derived(closedShort.reduce((sum, { items }) => sum + items, 0));
</script>

{#if progress.standing.stage === 'labels' && progress.standing.next.action?.kind === 'visit'}
  <div class="row"><VisitLink step={progress.standing.next} isMain /></div>
{/if}
{#if sample?.needColleague}
  <p class="notice caution">
    Two people disagree on {count(sample.needColleague, 'item')}, and nobody is left to give a third label.
    Add a colleague below, or <a href="#/adjudication">decide yourself</a>.
  </p>
{/if}

{#if sample}
  <Tiles
    tiles={[
      {
        name: 'Labels',
        value: `${sample.labels} of ${sample.wanted}`,
        detail: `${sample.raters} for each item${sample.thirdOnDisagreement ? ', and a third if they disagree' : ''}`,
      },
      {
        name: 'Complete items',
        value: `${sample.complete} of ${sample.items}`,
        detail:
          short > 0
            ? `closed short: ${closedShort.map(({ cause, items }) => `${items} ${cause}`).join(', ')}`
            : 'none closed short',
      },
      {
        name: 'Conversations',
        value: progress.conversations.toLocaleString('en'),
        detail: count(progress.judges.length, 'judge'),
      },
    ]}
  />
{/if}

<Team {team} {onchange} />

{#if sample && coverage.length > 0}
  <section class="card">
    <h2>Opt-outs and coverage</h2>
    <DataTable
      title="Opt-outs"
      columns={['Category', 'Items', 'Opted out', 'People left', 'Effect']}
      rows={coverage.map(({ category, items, optedOut, willing }) => ({
        cells: [
          briefing.categories.find(({ name }) => name === category)?.title ?? category,
          `${items}`,
          `${optedOut}`,
          `${willing}`,
          willing >= sample.raters
            ? 'None'
            : `${willing} of ${sample.raters} labels an item: add a colleague`,
        ],
      }))}
    />
  </section>
{/if}

{#if flags.length > 0}
  <section class="card">
    <h2>Skips and flags</h2>
    <ul>
      {#each flags as { item, topic, annotator, broken, reason, sensitive } (`${item} ${annotator}`)}
        <li>
          {annotator}
          {broken ? 'flagged' : 'skipped'} <code>{item}</code>
          <Cover text={{ sensitive }} compact>on “{topic}”{reason ? `: ${reason}` : ''}</Cover>
        </li>
      {/each}
    </ul>
  </section>
{/if}
