import { Kind, type GraphQLResolveInfo, type SelectionSetNode } from 'graphql';

/** The fields that a query asks of this field's value, counting any that a directive may skip. */
export function selectedIn({ fieldNodes, fragments }: GraphQLResolveInfo): string[] {
  const namesIn = ({ selections }: SelectionSetNode): string[] =>
    selections.flatMap((node) =>
      node.kind === Kind.FIELD
        ? node.name.value
        : namesIn(
            (node.kind === Kind.INLINE_FRAGMENT ? node : fragments[node.name.value]!).selectionSet,
          ),
    );
  return fieldNodes.flatMap(({ selectionSet }) => namesIn(selectionSet!));
}
