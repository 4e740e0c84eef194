<script lang="ts">
  import { untrack } from 'svelte';
  import { SAMPLE_DEFAULTS } from '../../../server/core/defaults.js';
  import type { Aim } from '../../../server/core/design.js';
  import type { Where } from '../../../server/core/fields.js';
  import type { StudyProgress } from '../../../server/study/progress.js';
  import type { SampleOptions } from '../../../server/study/sampling/draw.js';
  import type { SampleSettings } from '../../../server/study/sampling/stored-sample.js';
  import { api } from '../../shared/api.js';
  import Confirm from '../../shared/Confirm.svelte';
  import { bringIntoView } from '../../shared/in-view.js';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { route } from '../../shared/page-route.js';
  import VisitLink from '../../shared/VisitLink.svelte';
  import { type TaskView, taskRules, count } from '../../shared/words.js';
  import DataTable from '../DataTable.svelte';
  import { type Grid, type Drawn, lastingChanges } from '../drawn.js';
  import AimChoice from './AimChoice.svelte';

  interface Props {
    sample: Grid | null;
    usual: SampleSettings;
    task: TaskView;
    progress: StudyProgress;
    /** The values that new items can be held to. */
    fields: Where;
    ondrawn: () => Promise<void>;
  }
  let { sample, usual, task, progress, fields, ondrawn }: Props = $props();
  const { judges, askable, standing } = $derived(progress);

  interface Outcome {
    asked: SampleOptions;
    grid: Drawn;
    /** What it would change for good. Null once it is stored. */
    lasting: string[] | null;
    /** It left the sample as it was. */
    isIdle?: boolean;
  }

  const action = new Action<Outcome>();
  const form = $state(
    untrack(() => ({
      size: sample?.size ?? SAMPLE_DEFAULTS.size,
      raters: usual.raters,
      thirdOnDisagreement: usual.thirdOnDisagreement,
      by: usual.by,
      seed: usual.seed,
      judge: usual.judge ?? judges.at(0),
      holdout: false,
      field: '',
      values: [] as string[],
    })),
  );
  let aim = $state<Aim>();
  let second = $state<string>();
  let also = $state<string[]>([]);
  let confirming = $state.raw<Outcome>();
  /** The sample that can only grow. One that nobody has seen can be drawn again. */
  const fixed = $derived(sample?.provisional ? null : sample);
  const outcome = $derived(action.result);
  const shown = $derived(outcome?.grid ?? sample);
  const others = $derived(judges.filter((judge) => judge !== (fixed ? fixed.judge : form.judge)));
  const heldOutShare = $derived(sample?.holdout ?? null);
  /** Half a condition is refused, never dropped: the draw would go to the whole run. */
  const hasCondition = $derived(form.field !== '');
  const ratersIn = (settings: Pick<Grid, 'raters' | 'thirdOnDisagreement'>): SampleOptions['raters'] =>
    settings.thirdOnDisagreement ? '2+1' : settings.raters;

  function options(): SampleOptions {
    const { size, by, seed, judge, holdout, field, values } = form;
    const raters = ratersIn(form);
    return {
      size,
      // Sent untouched, it would undo a change that was made somewhere else.
      ...(!(sample && raters === ratersIn(sample)) && { raters }),
      aim,
      ...(aim === 'difference' && { second }),
      ...(hasCondition && { where: { [field]: [...values] } }),
      ...(holdout && heldOutShare === null && { holdout: 0.5 }),
      ...(also.length > 0 && { also: [...also] }),
      ...(!fixed && { by: [...by], seed, judge }),
    };
  }

  async function preview(asked: SampleOptions): Promise<Outcome> {
    const grid = await api<Drawn>('POST', 'sample', { ...asked, preview: true });
    return { asked, grid, lasting: lastingChanges(fixed, grid, asked) };
  }

  async function draw(asked: SampleOptions): Promise<Outcome> {
    const before = JSON.stringify(sample);
    const grid = await api<Drawn>('POST', 'sample', asked);
    await ondrawn();
    const isIdle = JSON.stringify(sample) === before;
    also = [];
    const { size, raters, thirdOnDisagreement } = grid;
    Object.assign(form, { size, raters, thirdOnDisagreement, field: '', values: [] });
    return { asked, grid, lasting: null, isIdle };
  }

  function balanceBy(field: string, isOn: boolean): void {
    form.by = [...form.by.filter((other) => other !== field), ...(isOn ? [field] : [])];
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const wantsToDraw = event.submitter?.getAttribute('value') === 'draw';
    void action.run(async () => {
      if (hasCondition && form.values.length === 0) throw new Error(`Tick at least one ${form.field}.`);
      const previewed = await preview(options());
      if (!wantsToDraw) return previewed;
      if (!previewed.lasting?.length) return draw(previewed.asked);
      confirming = previewed;
      return previewed;
    });
  }
</script>

{#snippet cannotBeUndone(lasting: string[] | null)}
  {#if lasting?.length}
    <p><strong>{fixed ? 'Growing' : 'Drawing'} the sample can't be undone.</strong></p>
    <ul>
      {#each lasting as change (change)}<li>{change}</li>{/each}
    </ul>
  {/if}
{/snippet}

<form onsubmit={submit} oninput={action.clear}>
  {#if !fixed}
    <fieldset class="row">
      <legend>Who labels?</legend>
      <label class="choice">
        <input
          type="radio"
          name="who"
          checked={form.raters === 1 && !form.thirdOnDisagreement}
          onchange={() => Object.assign(form, { raters: 1, thirdOnDisagreement: false })}
        /> Only me
      </label>
      <label class="choice">
        <input
          type="radio"
          name="who"
          checked={form.raters > 1 || form.thirdOnDisagreement}
          onchange={() => (form.raters = SAMPLE_DEFAULTS.raters)}
        /> Several people, which also shows how well they agree
      </label>
    </fieldset>
  {/if}
  <div class="row">
    <label class="field">
      Items <input type="number" min={fixed?.size ?? 1} required bind:value={form.size} />
    </label>
    <label class="field">
      Labels for each
      {#if form.thirdOnDisagreement}<input type="number" value="2" disabled />
      {:else}<input type="number" min="1" max="100" required bind:value={form.raters} />{/if}
    </label>
    {#if !fixed}
      <label class="field">Seed <input class="short" required bind:value={form.seed} /></label>
      {#if judges.length > 1}
        <label class="field">
          Judge
          <select bind:value={form.judge}>
            {#each judges as judge (judge)}<option>{judge}</option>{/each}
          </select>
        </label>
      {/if}
    {:else if Object.keys(fields).length > 0}
      <label class="field">
        New items from
        <select bind:value={form.field} onchange={() => (form.values = [])}>
          <option value="">The whole run</option>
          {#each Object.keys(fields) as field (field)}<option value={field}>
              Some values of {field}
            </option>{/each}
        </select>
      </label>
    {/if}
  </div>
  {#if hasCondition}
    <fieldset class="row">
      <legend>Only where {form.field} is</legend>
      {#each fields[form.field] as value (value)}<label class="choice">
          <input type="checkbox" {value} bind:group={form.values} />
          {value}
        </label>{/each}
    </fieldset>
  {:else if !fixed && Object.keys(fields).length > 0}
    <fieldset class="row">
      <legend>Balance by</legend>
      {#each Object.keys(fields) as field (field)}<label class="choice">
          <input
            type="checkbox"
            bind:checked={() => form.by.includes(field), (isOn) => balanceBy(field, isOn)}
          />
          {field}
        </label>{/each}
    </fieldset>
  {/if}
  <AimChoice bind:aim bind:second {others} rules={taskRules(task)} />
  {#if fixed || form.raters > 1 || form.thirdOnDisagreement}<p>
      <label class="choice">
        <input type="checkbox" bind:checked={form.thirdOnDisagreement} />
        Ask two people, and a third only if they disagree
      </label>
    </p>{/if}
  <p>
    <label class="choice">
      {#if heldOutShare === null}
        <input type="checkbox" bind:checked={form.holdout} /> Hold out half, to score reworded judges on
      {:else}
        <input type="checkbox" checked disabled />
        Hold out {heldOutShare === 0.5 ? 'half' : `${Math.round(100 * heldOutShare)}%`}: this is on, and stays
        on
      {/if}
    </label>
  </p>
  {#if askable.length > 0}
    <fieldset class="row">
      <legend>Also ask, on the same screen</legend>
      {#each askable as { name, title } (name)}
        <label class="choice"><input type="checkbox" value={name} bind:group={also} /> {title}</label>
      {/each}
    </fieldset>
  {/if}
  <div class="row">
    <button disabled={action.busy}>Preview</button>
    <button class="primary" value="draw" disabled={action.busy}>{fixed ? 'Grow' : 'Draw'}</button>
    <span class="muted">
      {#if sample && !fixed}Nobody has seen the items below yet, so you can still draw others.{:else}A sample
        can grow later. It never loses an item or a label.{/if}
    </span>
  </div>
</form>

{#if confirming}
  {const { asked, grid, lasting } = $derived(confirming)}
  <Confirm
    question={fixed ? 'Grow the sample?' : 'Draw the sample?'}
    verb={fixed ? 'Grow it' : 'Draw it'}
    {action}
    work={() => draw(asked)}
    onclose={() => (confirming = undefined)}
  >
    <p>{grid.outlook}</p>
    {@render cannotBeUndone(lasting)}
  </Confirm>
{:else}
  <Problem error={action.error} />
{/if}

<div aria-live="polite">
  {#if outcome}
    {const { grid, lasting, isIdle } = $derived(outcome)}
    <div class={['notice', isIdle ? 'caution' : !lasting && 'good']} {@attach bringIntoView}>
      <p>
        {#if lasting}Preview of {count(grid.size, 'item')}. Nothing is stored yet.
        {:else if isIdle}Nothing was drawn. The sample still has {count(grid.size, 'item')}.
        {:else}The sample has {count(grid.size, 'item')}.{/if}
      </p>
      {#if grid.outlook}<p>{grid.outlook}</p>{/if}
      {#each grid.notes as note (note)}<p>{note}</p>{/each}
      {@render cannotBeUndone(lasting)}
      {#if !lasting && !isIdle}
        <div class="row">
          <VisitLink step={standing.next} isMain />{#if grid.raters > 1}<a
              class="button"
              href={route.to('team')}
            >
              Invite people
            </a>{/if}
        </div>
      {/if}
    </div>{/if}
</div>
{#if shown}
  <DataTable
    title="Drawn of available"
    columns={shown.grid.columns}
    rows={shown.grid.rows.map((cells) => ({ cells }))}
    notes={[
      `Columns are the verdicts of ${shown.judge ?? 'no judge'}. Seed ${shown.seed}.`,
      ...(shown.also.length > 0 ? [`Each item also asks ${shown.also.join(', ')}.`] : []),
    ]}
  />
{/if}

<style>
  [type='number'],
  .short {
    width: 7rem;
  }
</style>
