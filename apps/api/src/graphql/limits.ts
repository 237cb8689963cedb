import { LIMITS, pastLimit } from '@credence/contracts';
import {
  getArgumentValues,
  getNamedType,
  getNullableType,
  getOperationAST,
  getVariableValues,
  GraphQLError,
  isListType,
  Kind,
  type ExecutionArgs,
  type FieldNode,
  type GraphQLObjectType,
  type SelectionSetNode,
} from 'graphql';

/** What a list with no pages is taken to hold. */
const USUAL_LENGTH = 5;
/** A mutation takes its project's lock. */
const MUTATION_COST = 10_000;

interface Size {
  depth: number;
  /** Of what is fetched once. */
  cost: number;
  /** Of what is fetched for each row of a page. */
  perRow: number;
}

/** Why a valid operation asks for too much, if it does. */
export function excessOf({
  schema,
  document,
  operationName,
  variableValues,
}: Pick<ExecutionArgs, 'schema' | 'document' | 'operationName' | 'variableValues'>):
  | GraphQLError
  | undefined {
  const operation = getOperationAST(document, operationName);
  const { coerced } = getVariableValues(
    schema,
    operation?.variableDefinitions ?? [],
    variableValues ?? {},
  );
  // Execution reports both.
  if (!operation || !coerced) return undefined;
  const fragments = new Map(
    document.definitions.flatMap((each) =>
      each.kind === Kind.FRAGMENT_DEFINITION ? [[each.name.value, each.selectionSet]] : [],
    ),
  );
  // Fragments that spread each other twice over would otherwise take exponential time.
  const known = new Map<SelectionSetNode, Size>();

  function sizeOf(set: SelectionSetNode, type: GraphQLObjectType): Size {
    const total = known.get(set) ?? { depth: 0, cost: 0, perRow: 0 };
    if (known.has(set)) return total;
    for (const node of set.selections) {
      const { depth, cost, perRow } =
        node.kind === Kind.FIELD
          ? sizeOfField(node, type)
          : sizeOf(
              node.kind === Kind.INLINE_FRAGMENT
                ? node.selectionSet
                : fragments.get(node.name.value)!,
              type,
            );
      Object.assign(total, {
        depth: Math.max(total.depth, depth),
        cost: total.cost + cost,
        perRow: total.perRow + perRow,
      });
    }
    known.set(set, total);
    return total;
  }

  const counted = new Map<SelectionSetNode, number>();
  const fieldsIn = (set: SelectionSetNode): number =>
    counted.getOrInsertComputed(set, () =>
      set.selections.reduce((sum, node) => {
        const inner =
          node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node.selectionSet;
        return sum + Number(node.kind === Kind.FIELD) + (inner ? fieldsIn(inner) : 0);
      }, 0),
    );

  function sizeOfField(node: FieldNode, parent: GraphQLObjectType): Size {
    const field = parent.getFields()[node.name.value];
    // Introspection, whose nesting graphql limits itself.
    if (!field) return { depth: 1, cost: node.selectionSet ? LIMITS.queryCost / 10 : 1, perRow: 0 };
    const own =
      parent === schema.getMutationType()
        ? MUTATION_COST
        : ((field.extensions.complexity as number) ?? 1);
    if (!node.selectionSet) return { depth: 1, cost: own, perRow: 0 };
    const inner = sizeOf(node.selectionSet, getNamedType(field.type) as GraphQLObjectType);
    const depth = inner.depth + 1;
    if (parent.name.endsWith('Connection') && isListType(getNullableType(field.type)))
      return { depth, cost: 0, perRow: 1 + inner.cost };
    const { first = USUAL_LENGTH } = getArgumentValues(field, node, coerced) as { first?: number };
    const rows = Math.max(1, Math.min(first, LIMITS.pageSize));
    const each = inner.cost + rows * inner.perRow;
    return {
      depth,
      cost: own + (isListType(getNullableType(field.type)) ? rows : 1) * each,
      perRow: 0,
    };
  }

  const { depth, cost } = sizeOf(operation.selectionSet, schema.getRootType(operation.operation)!);
  const refusal = (message: string): GraphQLError =>
    new GraphQLError(message, { extensions: { http: { status: 400 } } });
  if (depth > LIMITS.queryDepth)
    return refusal(`The query is ${depth} fields deep, past the limit of ${LIMITS.queryDepth}.`);
  if (cost > LIMITS.queryCost)
    return refusal(
      `The query could cost ${cost.toLocaleString('en-US')}, past the limit of ${LIMITS.queryCost.toLocaleString('en-US')}. Ask for smaller pages with "first", or for fewer fields.`,
    );
  if (fieldsIn(operation.selectionSet) <= LIMITS.queryFields) return undefined;
  return refusal(
    pastLimit('With its fragments written out, the query', LIMITS.queryFields, 'fields').message,
  );
}
