<script lang="ts">
  import type { ReviewedItem } from '../../../server/study/review.js';
  import Loading from '../../shared/Loading.svelte';
  import { Resource } from '../../shared/resource.svelte.js';
  import { type TaskView, count } from '../../shared/words.js';
  import Paged from '../Paged.svelte';
  import ItemCard from './ItemCard.svelte';
  import { studyInView } from './study-context.js';

  let { task, load }: { task: TaskView; load: () => Promise<ReviewedItem[]> } = $props();
  const study = studyInView();
  const items = new Resource(async () => {
    const all = await load();
    void study.reload();
    return all;
  });
</script>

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
