<script lang="ts">
  import type { VersionList } from '../../../server/actions/study-errors.js';
  import { type Changes, describeChanges } from '../../../server/core/changes.js';
  import { withInterval } from '../../../server/report/numbers.js';
  import type { Version } from '../../../server/report/error-sections.js';
  import { TITLES } from '../../../server/report/figure-titles.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import { route } from '../../shared/page-route.js';
  import { type TaskView, count } from '../../shared/words.js';
  import { linkTo } from '../report/links.js';
  import { pricesFor } from './prices.js';
  import RunButton from './RunButton.svelte';
  import Shipping from './Shipping.svelte';
  import UnseenStep from './UnseenStep.svelte';

  let { task }: { task: TaskView } = $props();
  const list = new Resource(() => api<VersionList>('GET', forQuestion('versions', task)));

  function showFirstChange(box: HTMLElement): void {
    box.scrollTop = (box.querySelector<HTMLElement>('ins, del')?.offsetTop ?? 0) - 40;
  }
</script>

{#snippet changed(version: Version, change: 'fixed' | 'broke', changes: Changes)}
  {#if changes.items > 0}
    <a
      href={linkTo({
        items: { judge: version.name, parent: version.from ?? '', change, scope: 'population' },
      })}
    >
      {describeChanges(changes)}
    </a>
  {:else}nothing{/if}
{/snippet}

<Loading resource={list} waiting="Working out the figures…">
  {#snippet children({ versions, figure })}
    {const scored = $derived(
      versions.filter(({ tuning, unjudged }) => tuning.value !== null && unjudged === 0),
    )}
    {const best = $derived(scored.toSorted((a, b) => Number(b.tuning.value) - Number(a.tuning.value)).at(0))}
    <p>
      These figures are from the tuning items, whose errors you may read, with a failed verdict counted as an
      error. They help you choose, and flatter a reworded judge. Score only your final choice on unseen items.
    </p>
    {#each versions.toReversed() as version (version.name)}
      {const { name, from, model, writer, kind, tuning, unjudged, fixed, broke, diff, wording, unseen } =
        $derived(version)}
      <section class="card" aria-label={name}>
        <h2>
          {name}
          {#if version === best && scored.length > 1}<span class="tag">best on the tuning items</span>{/if}
        </h2>
        <p class="muted">
          {model ??
            { imported: 'Imported verdicts', command: 'A command', panel: 'A panel' }[kind as string]}{from
            ? `, from ${from}`
            : ''}{writer ? `, reworded by ${writer}` : ''}
        </p>
        <p>
          {#if tuning.value === null}No figure, as {tuning.reason}.{:else}{TITLES[figure].short}:
            <strong>{withInterval(tuning)}</strong>.{/if}
          {#if unjudged > 0}It hasn't been run on {count(unjudged, 'tuning item')}.{/if}
          {#if fixed && broke}It fixed {@render changed(version, 'fixed', fixed)}, and broke {@render changed(
              version,
              'broke',
              broke,
            )}.{/if}
        </p>
        {#if wording !== null}
          <details open={Boolean(diff) && version === versions.at(-1)}>
            <summary>{diff ? `What changed from ${from}` : 'Its prompt'}</summary>
            <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
            <p class="diff" tabindex="0" {@attach showFirstChange}>
              {#each diff ?? [{ text: wording, change: null }] as { text, change }, index (index)}{#if change === 'added'}<ins>
                    {text}
                  </ins>{:else if change}<del>{text}</del>{:else}{text}{/if}{/each}
            </p>
          </details>
        {/if}
        <div class="row">
          {#if unjudged > 0 && model}
            <RunButton
              task={task.name}
              title="Finish the tuning items"
              request={{ judge: { name }, on: 'tuning', prices: pricesFor(model) }}
            />
          {/if}
          {#if unseen}<UnseenStep {task} {version} {unseen} isMain={version === best} />
          {:else}<a class="button" href={route.to('report', { judge: name })}>See its result</a>{/if}
          <a class="button" href={route.to('errors', { judge: name })}>Read its errors, and reword it</a>
        </div>
        {#if model}<Shipping {task} judge={name} />{/if}
      </section>
    {/each}
  {/snippet}
</Loading>

<style>
  h2 {
    margin-bottom: 0;
  }
  .diff {
    position: relative;
    max-height: 14rem;
    overflow: auto;
    white-space: pre-wrap;
    font:
      0.82rem/1.5 ui-monospace,
      monospace;
    background: var(--page);
    border-radius: 8px;
    padding: 0.6rem;
  }
  ins {
    background: var(--good-wash);
    color: var(--good);
  }
  del {
    background: var(--bad-wash);
    color: var(--bad);
  }
  details {
    margin-bottom: 0.6rem;
  }
</style>
