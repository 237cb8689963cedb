import type { Direction, Page, PageRequest } from '@credence/registry';
import {
  ArgsType,
  Field,
  InputType,
  Int,
  ObjectType,
  registerEnumType,
  Root,
  type ClassType,
} from 'type-graphql';

@ObjectType()
class PageInfo {
  @Field(() => Boolean) hasNextPage!: boolean;
  @Field(() => String, { nullable: true, description: 'Pass this as `after` for the next page.' })
  endCursor!: string | null;
}

/** The GraphQL type of a registry `Page`. */
export function connectionOf(name: string, node: () => ClassType): ClassType {
  @ObjectType(`${name}Edge`)
  class Edge {
    @Field(() => String) cursor!: string;
    @Field(node) node!: object;
  }

  @ObjectType(`${name}Connection`)
  class Connection {
    @Field(() => [Edge]) edges!: Edge[];
    @Field(() => [node()]) nodes!: object[];
    @Field(() => PageInfo) pageInfo!: PageInfo;
    @Field(() => Int, { description: 'Across all pages.' })
    totalCount(@Root() page: Page<object>): Promise<number> {
      return page.count();
    }
  }
  return Connection;
}

export const OrderDirection = { ASC: 'asc', DESC: 'desc' } satisfies Record<string, Direction>;
registerEnumType(OrderDirection, { name: 'OrderDirection' });

/** The arguments that page and order a list. By default the newest rows come first. */
export function pageArgsOf<Name extends string>(
  name: string,
  fields: Record<string, Name> & { CREATED_AT: 'createdAt' },
): ClassType<PageRequest<Name>> {
  registerEnumType(fields, { name: `${name}OrderField` });

  @InputType(`${name}Order`)
  class Order {
    @Field(() => fields) field!: Name;
    @Field(() => OrderDirection, { defaultValue: 'asc' }) direction!: Direction;
  }

  @ArgsType()
  class PageArgs {
    @Field(() => Int, { defaultValue: 50, description: 'At most 1,000.' }) first!: number;
    @Field(() => String, { nullable: true }) after?: string | null;
    @Field(() => Order, { defaultValue: { field: 'createdAt', direction: 'desc' } })
    orderBy!: Order;
  }
  return PageArgs;
}

export const TimePage = pageArgsOf('Time', { CREATED_AT: 'createdAt' });
export const NamedPage = pageArgsOf('Named', { CREATED_AT: 'createdAt', NAME: 'name' });
export const VersionPage = pageArgsOf('Version', { CREATED_AT: 'createdAt', NUMBER: 'number' });
