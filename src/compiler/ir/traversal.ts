/** Everything reachable, each after whatever leads to it except around a cycle. Earlier edges tend to come first. */
export function reversePostOrder<Vertex>(start: Vertex, edgesOf: (vertex: Vertex) => readonly Vertex[]): Vertex[] {
  const finished: Vertex[] = [];
  const seen = new Set([start]);
  const path = [{ vertex: start, unvisited: [...edgesOf(start)] }];
  while (path.length > 0) {
    const next = path[path.length - 1].unvisited.pop();
    if (next === undefined) {
      finished.push(path.pop()!.vertex);
    } else if (!seen.has(next)) {
      seen.add(next);
      path.push({ vertex: next, unvisited: [...edgesOf(next)] });
    }
  }
  return finished.reverse();
}
