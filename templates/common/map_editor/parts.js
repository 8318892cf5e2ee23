// Things grouped by which can reach which, the largest group first.

export function partsOf(things, neighboursOf) {
  const unseen = new Set(things);
  const parts = [];
  for (const first of unseen) {
    const part = [first];
    unseen.delete(first);
    for (const here of part) part.push(...neighboursOf(here).filter((there) => unseen.delete(there)));
    parts.push(part);
  }
  return parts.sort((one, other) => other.length - one.length);
}
