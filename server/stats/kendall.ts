import type { Estimate } from '../core/figure.js';
import { NO_SHARED_ITEM } from './cohen-kappa.js';
import { CONSTANT_SIDE } from './correlation.js';
import { eachEqualRun, newSorter, zeros, type Column } from './ranks.js';

/**
 * Kendall's tau-b, in which a pair of items counts the product of their weights. Items are taken in the order
 * of x, and a Fenwick tree holds the weight passed so far at each rank of y, which avoids visiting every pair.
 */
export function kendall(
  x: Column,
  y: Column,
  weights: Column,
  orderOfX = newSorter()(x),
  orderOfY = newSorter()(y),
): Estimate {
  if (x.length === 0) return NO_SHARED_ITEM;
  const rankOfY = zeros(y.length);
  let ranks = 0;
  let passed = 0;
  let differingInY = 0;
  eachEqualRun(y, weights, orderOfY, (from, to, weight) => {
    ranks++;
    for (let index = from; index < to; index++) rankOfY[orderOfY[index]] = ranks;
    differingInY += passed * weight;
    passed += weight;
  });

  const tree = zeros(ranks + 1);
  const atRank = zeros(ranks + 1);
  let differingInX = 0;
  let alikeMinusOpposite = 0;
  passed = 0;
  eachEqualRun(x, weights, orderOfX, (from, to, weight) => {
    for (let index = from; index < to; index++) {
      const item = orderOfX[index];
      const lower = sumUpTo(tree, rankOfY[item] - 1);
      const higher = passed - lower - atRank[rankOfY[item]];
      alikeMinusOpposite += weights[item] * (lower - higher);
    }
    for (let index = from; index < to; index++) {
      const item = orderOfX[index];
      addAt(tree, rankOfY[item], weights[item]);
      atRank[rankOfY[item]] += weights[item];
    }
    differingInX += passed * weight;
    passed += weight;
  });

  if (differingInX === 0 || differingInY === 0) return CONSTANT_SIDE;
  return { value: alikeMinusOpposite / Math.sqrt(differingInX * differingInY) };
}

function addAt(tree: number[], rank: number, weight: number): void {
  for (let node = rank; node < tree.length; node += node & -node) tree[node] += weight;
}

function sumUpTo(tree: number[], rank: number): number {
  let total = 0;
  for (let node = rank; node > 0; node -= node & -node) total += tree[node];
  return total;
}
