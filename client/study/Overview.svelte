<script lang="ts">
  import type { Page } from '../../server/core/step.js';
  import type { Briefing } from '../../server/study/briefing.js';
  import type { StudyProgress, Standing } from '../../server/study/progress.js';
  import { route } from '../shared/page-route.js';
  import VisitLink from '../shared/VisitLink.svelte';
  import { count } from '../shared/words.js';

  let { briefing, progress }: { briefing: Briefing; progress: StudyProgress } = $props();
  const { standing, sample, team, conversations, judges } = $derived(progress);
  const owner = $derived(team.find(({ role }) => role === 'owner'));
  const people = $derived(
    team.filter(({ hasLink, labelled, role }) => labelled > 0 || (hasLink && role !== 'owner')),
  );
  const stages = $derived<{ stage: Standing['stage']; page: Page; title: string; state: string }[]>([
    {
      stage: 'logs',
      page: 'logs',
      title: 'Add logs',
      state:
        conversations > 0
          ? `${count(conversations, 'conversation')}, ${count(judges.length, 'judge')}. Question: ${briefing.task.title}`
          : 'What your judge has scored, and the question that it answered',
    },
    {
      stage: 'sample',
      page: 'sample',
      title: 'Draw a sample',
      state: sample ? count(sample.items, 'item') : 'About a hundred items are enough to start',
    },
    {
      stage: 'labels',
      page: 'team',
      title: 'Label it',
      state: sample
        ? `${sample.labels} of ${count(sample.wanted, 'label')}, ${count(people.length, 'person', 'people')}`
        : 'Alone or with others, without seeing the verdicts',
    },
    {
      stage: 'review',
      page: 'adjudication',
      title: 'Review',
      state: sample?.ties
        ? `${count(sample.ties, 'split vote')} open`
        : 'Settle the items on which people differ',
    },
    { stage: 'results', page: 'report', title: 'Results', state: 'Whether the judge can be trusted' },
  ]);
  const current = $derived(stages.findIndex(({ stage }) => stage === standing.stage));
</script>

<section class="notice" aria-label="Where the study stands">
  <p><strong>{standing.text}</strong> {standing.next.text}.</p>
  {#if briefing.demo}
    <p>
      In this demo the conversations are model-written, and the judges and two annotators are simulated. You
      are the third annotator: label a few items, and see the report's figures move.
    </p>
  {/if}
  <div class="row">
    <VisitLink step={standing.next} isMain />
    {#if standing.stage === 'labels' && owner?.remaining}
      {#if sample && sample.raters > 1 && !briefing.demo}<a class="button" href={route.to('team')}>
          Invite people
        </a>{/if}
    {/if}
    {#if standing.stage !== 'results' && sample?.labels && (briefing.demo || !owner?.hasStarted || !owner.remaining)}
      <a class="button" href={route.to('report')}>See the results so far</a>
    {/if}
    {#if standing.stage === 'results' && !briefing.demo}<a class="button" href={route.to('logs')}>
        Add a new run
      </a>{/if}
  </div>
</section>

<ol class="card">
  {#each stages as { stage, page, title, state }, index (stage)}
    <li aria-current={index === current ? 'step' : undefined}>
      <span class={['mark', { done: index < current }]} aria-hidden="true">
        {index < current ? '✓' : index + 1}
      </span>
      <div>
        <a href={route.to(page)}>{title}</a>
        {#if index < current}<span class="unseen">(done)</span>{/if}
        <p class="muted">{state}</p>
        {#if stage === 'labels' && sample}<progress
            aria-label="Labels"
            max={sample.wanted}
            value={sample.labels}
          ></progress>{/if}
      </div>
    </li>
  {/each}
</ol>

<style>
  ol {
    list-style: none;
  }
  li {
    display: flex;
    gap: 0.8rem;
    padding-block: 0.45rem;
  }
  li div {
    flex: 1;
    min-width: 0;
  }
  li p {
    margin: 0;
  }
  progress {
    max-width: 20rem;
    margin-top: 0.2rem;
  }
  .mark {
    flex: none;
    display: grid;
    place-items: center;
    width: 1.8rem;
    height: 1.8rem;
    border: 1px solid var(--control-line);
    border-radius: 50%;
    color: var(--muted);
  }
  .done {
    border-color: transparent;
    background: var(--good-wash);
    color: var(--good);
  }
  [aria-current] .mark {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }
  [aria-current] a {
    font-weight: 600;
  }
</style>
