import type { Direction, Page, PageRequest } from '@credence/registry';
import {
  ArgsType,
  InputType,
  Int,
  ObjectType,
  registerEnumType,
  Root,
  type ClassType,
} from 'type-graphql';

import { Has, MayHave } from './fields.ts';

@ObjectType({ description: 'Where a page ends.' })
class PageInfo {
  @Has(() => Boolean, 'Whether more rows follow.') hasNextPage!: boolean;
  @MayHave(() => String, 'Pass this as `after` for the next page.')
  endCursor!: string | null;
}

/** The GraphQL type of a registry `Page`. */
export function connectionOf(name: string, node: () => ClassType): ClassType {
  @ObjectType(`${name}Edge`, { description: 'A row, with its place in the list.' })
  class Edge {
    @Has(() => String, 'Pass this as `after` for the rows that follow it.') cursor!: string;
    @Has(node, 'The row.') node!: object;
  }

  @ObjectType(`${name}Connection`, { description: 'One page of a list.' })
  class Connection {
    @Has(() => [Edge], 'Its rows, each with a cursor.') edges!: Edge[];
    @Has(() => [node()], 'Its rows.') nodes!: object[];
    @Has(() => PageInfo, 'How to go on.') pageInfo!: PageInfo;
    @Has(() => Int, 'Across all pages.')
    totalCount(@Root() page: Page<object>): Promise<number> {
      return page.count();
    }
  }
  return Connection;
}

export const OrderDirection = { ASC: 'asc', DESC: 'desc' } satisfies Record<string, Direction>;
registerEnumType(OrderDirection, {
  name: 'OrderDirection',
  description: 'Ascending or descending.',
});

/** The arguments that page and order a list. By default the newest rows come first. */
export function pageArgsOf<Name extends string>(
  name: string,
  fields: Record<string, Name> & { CREATED_AT: 'createdAt' },
): ClassType<PageRequest<Name>> {
  registerEnumType(fields, {
    name: `${name}OrderField`,
    description: 'What a list can be sorted by.',
  });

  @InputType(`${name}Order`, { description: 'How to sort a list.' })
  class Order {
    @Has(() => fields, 'What to sort by.') field!: Name;
    @Has(() => OrderDirection, 'Which end comes first.', 'asc') direction!: Direction;
  }

  @ArgsType()
  class PageArgs {
    @Has(() => Int, 'At most 1,000.', 50) first!: number;
    @MayHave(() => String, 'The `endCursor` of the page before.') after?: string | null;
    @Has(() => Order, 'By default, the newest rows come first.', {
      field: 'createdAt',
      direction: 'desc',
    })
    orderBy!: Order;
  }
  return PageArgs;
}

export const TimePage = pageArgsOf('Time', { CREATED_AT: 'createdAt' });
export const NamedPage = pageArgsOf('Named', { CREATED_AT: 'createdAt', NAME: 'name' });
export const VersionPage = pageArgsOf('Version', { CREATED_AT: 'createdAt', NUMBER: 'number' });
