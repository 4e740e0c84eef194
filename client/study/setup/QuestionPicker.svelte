<script lang="ts">
  import type { ScaleSpec } from '../../../server/core/scales/rules.js';
  import type { Task } from '../../../server/core/task.js';
  import type { Briefing } from '../../../server/study/briefing.js';
  import type { QuestionOffer } from '../../../server/study/choosing.js';
  import { api, switchToken, download } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { route } from '../../shared/page-route.js';
  import TaskEditor from './TaskEditor.svelte';

  interface Props {
    briefing: Briefing;
    tasks: QuestionOffer['tasks'];
    /** If not, the owner's task is only the default. */
    isChosen: boolean;
    /** Those of the files that are being imported, the likeliest first. */
    scales?: { name: string; scale: ScaleSpec }[];
    onchange: () => Promise<void>;
  }

  let { briefing, tasks, isChosen, scales = [], onchange }: Props = $props();
  const action = new Action();
  const current = $derived(tasks.find(({ name }) => name === briefing.task.name));
  let view = $state<'list' | 'new' | 'edit'>();

  const asked = ({ question }: Task): string => (typeof question === 'string' ? question : question.for);
  const answersTo = (task: Task): string =>
    task.range
      ? `a number from ${task.range.join(' to ')}`
      : task.labels.map(({ title }) => title).join(' / ');

  async function turnTo(wanted: { name: string } | { task: unknown }): Promise<void> {
    const { token } = await api<{ token?: string }>('PUT', 'task', wanted);
    if (token) switchToken(token);
    route.keep({ question: undefined });
    await onchange();
    view = undefined;
  }
</script>

{#if view === 'new' || view === 'edit'}
  <TaskEditor
    edited={view === 'edit' ? current : undefined}
    {scales}
    onsave={(task) => turnTo({ task })}
    oncancel={() => (view = undefined)}
  />
{:else if isChosen && current && !view}
  <p><strong>{current.title}.</strong> {asked(current)} <span class="muted">{answersTo(current)}</span></p>
  <div class="row">
    {#if !briefing.demo}
      <button onclick={() => (view = 'list')}>Choose another question</button>
      {#if !current.isBuiltIn && typeof current.question === 'string'}<button onclick={() => (view = 'edit')}>
          Edit it
        </button>{/if}
    {/if}
    <button onclick={() => action.run(() => download('task/file', `${current.name}.yaml`))}>
      Download it as a task file
    </button>
  </div>
{:else}
  {#if isChosen}<p class="muted">
      Each question has its own verdicts, sample and labels. Nothing is lost, and you can come back.
    </p>{/if}
  <div class="row">
    <button class="primary" onclick={() => (view = 'new')}>Write my own question</button>
    {#if isChosen}<button onclick={() => (view = undefined)}>Cancel</button>{/if}
  </div>
  <p class="muted">Or take one of these, if it is what the judge was asked:</p>
  <ul>
    {#each tasks as task (task.name)}
      <li>
        <button disabled={action.busy} onclick={() => action.run(() => turnTo({ name: task.name }))}>
          <strong>{task.title}</strong> <span>{asked(task)}</span>
          <span class="muted">{answersTo(task)}</span>
        </button>
      </li>
    {/each}
  </ul>
{/if}
<Problem error={action.error} />

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr));
    gap: 0.6rem;
    list-style: none;
    padding: 0;
  }
  li button {
    flex-direction: column;
    align-items: start;
    gap: 0.1rem;
    width: 100%;
    height: 100%;
    text-align: left;
  }
</style>
