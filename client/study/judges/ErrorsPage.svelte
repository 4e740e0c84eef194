<!-- A judge's errors, one at a time and by keyboard, beside its prompt. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteMap, SvelteSet } from 'svelte/reactivity';
  import type { ErrorList } from '../../../server/actions/study-errors.js';
  import { findName } from '../../../server/core/text.js';
  import type { Table } from '../../../server/report/document.js';
  import type { JudgeError } from '../../../server/study/judge-errors.js';
  import { handleKey } from '../../label/keys.js';
  import { api, type Failure, errorMessage, download } from '../../shared/api.js';
  import Cover from '../../shared/Cover.svelte';
  import Loading from '../../shared/Loading.svelte';
  import Problem from '../../shared/Problem.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Resource, Action } from '../../shared/resource.svelte.js';
  import { route } from '../../shared/page-route.js';
  import { type TaskView, count } from '../../shared/words.js';
  import DataTable from '../DataTable.svelte';
  import ItemCard from '../report/ItemCard.svelte';
  import { studyInView } from '../report/study-context.js';
  import { work } from '../work.svelte.js';
  import VersionForm from './VersionForm.svelte';
  let { task, judge, where }: { task: TaskView; judge: string; where: string | undefined } = $props();
  const study = studyInView();
  const list = new Resource(async () => {
    const reply = await api<ErrorList & { table?: Table }>(
      'GET',
      forQuestion('errors', task, { judge, where }),
    );
    void study.reload();
    return reply;
  });
  const action = new Action();
  /** Kinds as they were just given, so that the keys never wait for the shares. */
  const given = new SvelteMap<string, string | null>();
  /** In the order in which they came, as each has a key. */
  const names = new SvelteSet<string>();
  let newKind = $state('');
  let kindField = $state<HTMLInputElement>();
  let problem = $state.raw<Failure>();
  let cover = $state<ReturnType<typeof Cover>>();
  let saving = Promise.resolve();

  const errors = $derived(list.value?.errors ?? []);
  let chosen = $state(untrack(() => route.values.item));
  const index = $derived(
    Math.max(
      0,
      errors.findIndex(({ id }) => id === chosen),
    ),
  );
  const error = $derived(errors.at(index));
  const kindOf = ({ id, kind }: JudgeError): string | null =>
    given.has(id) ? (given.get(id) ?? null) : kind;
  const kinds = $derived([...names]);

  $effect.pre(() => list.value?.names.forEach((name) => names.add(name)));
  $effect(() => {
    if (work.ended > 0) void untrack(list.load);
  });

  function move(steps: number): void {
    chosen = errors.at(Math.min(errors.length - 1, Math.max(0, index + steps)))?.id;
    history.replaceState(null, '', route.changed({ item: chosen }));
  }

  /** Choosing the kind that it has takes it away. */
  function sort(typed: string): void {
    if (!error || typed.trim() === '') return;
    const name = findName(kinds, typed) ?? typed.trim();
    const { id } = error;
    const kind = kindOf(error) === name ? null : name;
    names.add(name);
    given.set(id, kind);
    problem = undefined;
    if (kind) move(1);
    saving = saving.then(async () => {
      try {
        await api('PUT', forQuestion(`errors/${id}/kind`, task), { kind: kind ?? '' });
        void list.load();
      } catch (failure) {
        given.delete(id);
        problem = { message: `The kind “${name}” was not saved. ${errorMessage(failure)}` };
      }
    });
  }

  function addKind(event: SubmitEvent): void {
    event.preventDefault();
    sort(newKind);
    newKind = '';
    kindField?.blur();
  }

  async function toggleRuling({ id, isOverruled }: JudgeError): Promise<void> {
    if (isOverruled) await api('DELETE', forQuestion(`rulings/${id}`, task));
    else await api('POST', forQuestion(`errors/${id}/overrule`, task), { judge });
    await list.load();
  }

  const rule = $derived(error?.verdict != null && (() => action.run(() => toggleRuling(error))));
  const bindings = $derived({
    ...Object.fromEntries(kinds.slice(0, 9).map((name, at) => [`${at + 1}`, () => sort(name)])),
    j: () => move(1),
    arrowright: () => move(1),
    k: () => move(-1),
    arrowleft: () => move(-1),
    n: () => kindField?.focus(),
    p: rule,
    ' ': cover?.isCovered() && cover.reveal,
  });
</script>

<svelte:window onkeydown={(event) => handleKey(event, bindings)} />

<Loading resource={list}>
  {#snippet children({ table, unjudged, unsettled })}
    <div class="panes">
      <section class="card" aria-label="Errors">
        {#if unjudged > 0}<p class="muted">
            {judge} hasn't been run on {count(unjudged, 'labelled item')}, which may hide further errors.
          </p>{/if}
        {#if unsettled > 0}<p class="muted">
            People split evenly on {count(unsettled, 'item')}, where no verdict is shown until you settle it
            under
            <a href={route.to('adjudication')}>Review</a>.
          </p>{/if}
        {#if error}
          <div class="row">
            <h2 aria-live="polite">Error {index + 1} of {errors.length}</h2>
            <button class="quiet" disabled={index === 0} onclick={() => move(-1)}>
              Previous <kbd>K</kbd>
            </button>
            <button class="quiet" disabled={index === errors.length - 1} onclick={() => move(1)}>
              Next <kbd>J</kbd>
            </button>
          </div>
          <fieldset class="row">
            <legend class="muted">What kind of error is it?</legend>
            {#each kinds as name, at (name)}
              <button
                class={{ primary: kindOf(error) === name }}
                aria-pressed={kindOf(error) === name}
                onclick={() => sort(name)}
              >
                {#if at < 9}<kbd>{at + 1}</kbd>{/if}
                {name}
              </button>
            {/each}
            <form onsubmit={addKind}>
              <input
                aria-label="A new kind"
                placeholder="Name a new kind (N)"
                maxlength="60"
                bind:this={kindField}
                bind:value={newKind}
              />
              <button>Add</button>
            </form>
          </fieldset>
          <Problem error={problem ?? action.error} />
          {#key error.id}<article data-error={error.id}>
              <ItemCard {task} item={error} bind:cover />
            </article>{/key}
          {#if rule}
            <div class="row ruling">
              <button disabled={action.busy} onclick={rule}>
                {error.isOverruled ? 'Take my ruling back' : 'People were wrong'} <kbd>P</kbd>
              </button>
              <span class="muted grow">
                A ruling counts while you tune. As you have seen the verdict, no conclusion rests on it.
              </span>
            </div>
          {/if}
        {:else}
          <p>{judge} has no error among the items that may be read{where ? ' in this part' : ''}.</p>
          <a class="button primary" href={route.to('versions')}>See the versions</a>
        {/if}
      </section>
      <div>
        {#if table}
          <section class="card" id="kinds">
            <h2>Kinds of error</h2>
            <DataTable title="Kinds of error" {...table} />
            <button
              class="link"
              onclick={() =>
                action.run(() =>
                  download(forQuestion('exports/disagreements', task, { judge }), 'errors.csv'),
                )}
            >
              Download as CSV
            </button>
          </section>
        {/if}
        <section class="card">
          <h2>A new version of {judge}</h2>
          <VersionForm {task} {judge} />
        </section>
      </div>
    </div>
  {/snippet}
</Loading>

<style>
  h2 {
    margin-right: auto;
  }
  .ruling {
    align-items: center;
    margin: 0;
  }
  .panes {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0 1rem;
    align-items: start;
  }
  form {
    display: flex;
    gap: 0.3rem;
    min-width: 0;
  }
  form input {
    min-width: 0;
  }
  article {
    margin-bottom: 0.75rem;
  }
  @media (min-width: 56rem) {
    .panes {
      grid-template-columns: minmax(0, 4fr) minmax(0, 3fr);
    }
  }
</style>
