<script lang="ts">
  import type { Document } from '../../../server/report/document.js';
  import type { Report } from '../../../server/report/report.js';
  import type { ItemFilter } from '../../../server/study/review.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import type { TaskView } from '../../shared/words.js';
  import DocumentView from './DocumentView.svelte';
  import Downloads from './Downloads.svelte';

  interface Props {
    task: TaskView;
    /** Left out, the report is about the judge that the sample was drawn by. */
    judge: string | undefined;
    linkTo: (filter: ItemFilter) => string;
  }
  let { task, judge, linkTo }: Props = $props();

  const page = new Resource(() =>
    api<{ report: Report; document: Document }>(
      'GET',
      forQuestion(`report/page?${new URLSearchParams(judge ? { judge } : {})}`, task),
    ),
  );
</script>

<Loading resource={page} waiting="Working out the figures…">
  {#snippet children({ report, document })}
    <DocumentView {document} {linkTo}>
      {#if report.items > 0}<Downloads {task} {judge} />{/if}
    </DocumentView>
  {/snippet}
</Loading>
