<script lang="ts">
  import { type Where, describeValue, describeWhere } from '../../../server/core/fields.js';
  import { api } from '../../shared/api.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import { route, whereText, whereIn } from '../../shared/page-route.js';

  const fields = new Resource(() => api<Where>('GET', 'fields'));
  const chosen = $derived(route.values.where ?? '');
  const groups = $derived(
    Object.entries(fields.value ?? {}).map(([field, values]) => ({
      field,
      parts: values.map((value) => ({
        title: describeValue(field, value),
        where: whereText({ [field]: [value] }),
      })),
    })),
  );
  const isOffered = $derived(groups.some(({ parts }) => parts.some(({ where }) => where === chosen)));
</script>

{#if groups.length > 0 || chosen}
  <label class="field">
    Part
    <select bind:value={() => chosen, (where) => route.keep({ where })}>
      <option value="">The whole run</option>
      {#if chosen && !isOffered}<option value={chosen}>{describeWhere(whereIn(chosen))}</option>{/if}
      {#each groups as { field, parts } (field)}
        <optgroup label={field}>
          {#each parts as { title, where } (where)}<option value={where}>{title}</option>{/each}
        </optgroup>
      {/each}
    </select>
  </label>
{/if}
