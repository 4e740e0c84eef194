<script lang="ts">
  import { untrack } from 'svelte';
  import { describeValue } from '../../../server/core/fields.js';
  import type { ReviewedItem } from '../../../server/study/review.js';
  import { api } from '../../shared/api.js';
  import Dialog from '../../shared/Dialog.svelte';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import { count, type TaskView } from '../../shared/words.js';
  import Paged from '../Paged.svelte';
  import ItemCard from './ItemCard.svelte';

  let { task, query, onclose }: { task: TaskView; query: string; onclose: () => void } = $props();

  const items = new Resource(() => api<ReviewedItem[]>('GET', forQuestion(`report/items?${query}`, task)));
  const { field, value, reference, judge, verdict } = Object.fromEntries(
    new URLSearchParams(untrack(() => query)),
  );
</script>

<Dialog
  title={field
    ? `Items with ${describeValue(field, value)}`
    : `People say ${reference}, ${judge} says ${verdict}`}
  {onclose}
>
  <Loading resource={items}>
    {#snippet children(all)}
      <p class="muted">
        {count(all.length, 'labelled item')}. Held-out items and split votes are never listed.
      </p>
      <Paged entries={all} toKey={({ id }) => id}>
        {#snippet children(item)}<ItemCard {task} {item} />{/snippet}
      </Paged>
    {/snippet}
  </Loading>
</Dialog>
