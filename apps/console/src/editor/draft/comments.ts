import { isCollection, isNode, isPair, isScalar, type Node } from 'yaml';

/** Every comment on a part of a document and inside it, in the order of the text. */
export function commentsIn(part: unknown): string[] {
  if (isPair(part)) return [...commentsIn(part.key), ...commentsIn(part.value)];
  if (!isNode(part)) return [];
  const inside = isCollection(part) ? (part.items as unknown[]).flatMap(commentsIn) : [];
  return [part.commentBefore, ...inside, part.comment].filter((comment) => typeof comment === 'string');
}

export const joined = (...comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join('\n') || undefined;

/** Gives a new node the comments of the one whose place it takes. */
export function inPlaceOf(old: unknown, fresh: Node): Node {
  if (!isNode(old)) return fresh;
  fresh.spaceBefore = old.spaceBefore;
  const comments = joined(...commentsIn(old));
  if (isScalar(fresh) && !isCollection(old) && !old.comment?.includes('\n'))
    [fresh.commentBefore, fresh.comment] = [old.commentBefore, old.comment];
  else if (isScalar(fresh) && !comments?.includes('\n')) fresh.comment = comments;
  else fresh.commentBefore = comments;
  return fresh;
}
