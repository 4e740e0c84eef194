<!-- A prompt to edit and run, as a version of a judge or as the first one. The draft outlives a reload. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { VersionList } from '../../../server/actions/study-errors.js';
  import type { Prices } from '../../../server/core/usage.js';
  import type { Version } from '../../../server/report/error-sections.js';
  import { api } from '../../shared/api.js';
  import { Drafts } from '../../shared/drafts.svelte.js';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import type { TaskView } from '../../shared/words.js';
  import { studyInView } from '../report/study-context.js';
  import { work } from '../work.svelte.js';
  import { typedPrices, pricesFor } from './prices.js';
  import RunButton from './RunButton.svelte';

  let { task, judge }: { task: TaskView; judge?: string } = $props();

  interface Draft {
    name?: string;
    model?: string;
    wording?: string;
  }

  const study = studyInView();
  const known = new Resource(async () => {
    const [list, server] = await Promise.all([
      api<VersionList>('GET', forQuestion('versions', task)),
      api<{ host: string | null; prices: Prices | null }>('GET', 'model-server'),
    ]);
    return { ...list, ...server };
  });
  const drafts = new Drafts<Draft>('version', 'owner');
  const id = $derived(`${task.name} ${judge}`);
  const parent = $derived(known.value?.versions.find(({ name }) => name === judge));
  const draft = $derived({
    name: parent?.nextName ?? 'first-judge',
    model: parent?.model ?? '',
    wording: parent?.wording ?? known.value?.taskPrompt ?? '',
    ...drafts.get(id),
  });
  const edit = (part: Draft): void => drafts.set(id, { ...drafts.get(id), ...part });
  const prices = $derived(typedPrices.get(draft.model) ?? {});
  const setPrice = (part: Partial<Prices>): void => typedPrices.set(draft.model, { ...prices, ...part });
  const isUnchanged = $derived(
    draft.model === parent?.model && draft.wording.trim() === parent.wording?.trim(),
  );
  const hasTuning = $derived(judge !== undefined && study.progress.looks[task.name].tuning > 0);
  let writer = $state('');
  let rounds = $state(3);

  $effect(() => {
    if (work.ended > 0) void untrack(known.load);
  });

  // A draft has done its job once it is a stored version. Until then, a run that fails loses nothing.
  $effect(() => {
    const isStored = ({ wording, model, from }: Version): boolean =>
      from === (judge ?? null) && model === draft.model && wording?.trim() === draft.wording.trim();
    if (
      !work.isRunning &&
      known.value?.versions.some((version) => isStored(version) && version.name === draft.name)
    )
      untrack(() => drafts.discard(id));
  });
</script>

<Loading resource={known}>
  {#snippet children({ host, prices: usual })}
    {#if host === null}
      <p class="notice caution">
        To run a judge from here, start the study with a model server:
        <code>judgecheck serve --base-url URL</code>, or with <code>OPENAI_API_KEY</code> set.
      </p>
    {:else}
      {#if parent && parent.wording === null}
        <p class="muted">
          The study doesn't know the prompt of {judge}. This one is made from the question and the guidelines;
          paste your own over it.
        </p>
      {/if}
      <label class="field">
        {parent?.kind === 'template'
          ? 'Template, sent as it is'
          : 'Prompt. The conversation and the answer format are added after it'}
        <textarea rows="12" bind:value={() => draft.wording, (wording) => edit({ wording })}></textarea>
      </label>
      <div class="pairs">
        <label class="field">
          Name of the new judge <input bind:value={() => draft.name, (name) => edit({ name })} />
        </label>
        <label class="field">
          Model, at {host} <input bind:value={() => draft.model, (model) => edit({ model })} />
        </label>
        {#each ['input', 'output'] as const as tokens (tokens)}
          <label class="field">
            $ for a million {tokens} tokens
            <input
              type="number"
              min="0"
              step="any"
              placeholder={`${usual?.[tokens] ?? 'unknown'}`}
              bind:value={() => prices[tokens], (price) => setPrice({ [tokens]: price })}
            />
          </label>
        {/each}
      </div>
      <div class="row">
        <RunButton
          task={task.name}
          title={hasTuning ? 'Run it on the tuning items' : 'Run it on the sample'}
          request={{
            judge: { ...draft, from: judge },
            on: hasTuning ? 'tuning' : 'sample',
            prices: pricesFor(draft.model),
          }}
          obstacle={(!draft.model.trim() && 'Type the name of the model that is to judge.') ||
            (isUnchanged && 'Change the prompt or the model first.')}
          onstarted={() => edit(draft)}
          isMain
        />
      </div>
      {#if judge && parent?.wording}
        <details>
          <summary>Or have a model reword it</summary>
          <p class="muted">
            It reads the errors and your kinds, and never a held-out item. Its calls are reckoned at the
            prices above.
          </p>
          <div class="pairs">
            <label class="field">
              The writer model <input placeholder={parent.model} bind:value={writer} />
            </label>
            <label class="field">Rounds <input type="number" min="1" max="20" bind:value={rounds} /></label>
          </div>
          <div class="row">
            <RunButton
              task={task.name}
              title="Improve {judge}"
              request={{
                improve: { judge, writer: writer || (parent.model ?? ''), rounds },
                prices: pricesFor(parent.model),
              }}
            />
          </div>
        </details>
      {/if}
    {/if}
  {/snippet}
</Loading>

<style>
  textarea {
    font:
      0.82rem/1.45 ui-monospace,
      monospace;
  }
  .pairs {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: end;
    gap: 0.5rem;
    margin-block: 0.6rem;
  }
  .pairs input {
    width: 100%;
  }
</style>
