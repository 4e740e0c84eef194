<!-- Follows the advice on more labels: shows what the draw would cost and buy, and asks before making it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { SampleOptions } from '../../../server/study/sampling/draw.js';
  import { api } from '../../shared/api.js';
  import Confirm from '../../shared/Confirm.svelte';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { count } from '../../shared/words.js';
  import { describeAddition, type Drawn } from '../drawn.js';

  interface Props {
    add: number;
    options: Pick<SampleOptions, 'aim' | 'second' | 'where'>;
    button?: string;
    isMain: boolean;
    ondrawn?: () => Promise<void>;
    /** Why, before what the draw would do. */
    children?: Snippet;
  }
  let { add, options, button, isMain, ondrawn, children }: Props = $props();

  const action = new Action();
  let previewed = $state.raw<Drawn>();
  let drawn = $state.raw<Drawn>();

  async function preview(): Promise<void> {
    previewed = await api<Drawn>('POST', 'sample', { ...options, add, preview: true });
  }

  /** By the size that was shown, so that a request that is sent twice draws once. */
  async function draw(size: number): Promise<void> {
    drawn = await api<Drawn>('POST', 'sample', { ...options, size });
    await ondrawn?.();
  }
</script>

<div role="status">
  {#if drawn}
    The sample now has {count(drawn.size, 'item')}. Next, <a href="#/label">label the new ones</a>.
  {:else}
    <button class={{ primary: isMain }} disabled={action.busy} onclick={() => action.run(preview)}>
      {button ?? `Draw ${count(add, 'more item')}`}
    </button>
  {/if}
</div>

<!-- Wrapped, as a notice takes the margin from its last child, which would push the dialog off centre. -->
<div>
  {#if previewed}
    {const { size, added, outlook, notes } = $derived(previewed)}
    <Confirm
      question="Grow the sample to {count(size, 'item')}?"
      verb="Grow it"
      {action}
      work={() => draw(size)}
      onclose={() => (previewed = undefined)}
    >
      {@render children?.()}
      <p>{describeAddition(added, options.where)}</p>
      <p>{outlook}</p>
      {#each notes as note (note)}<p>{note}</p>{/each}
    </Confirm>
  {:else}
    <Problem error={action.error} />
  {/if}
</div>
