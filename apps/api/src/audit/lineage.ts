import {
  lineageOf,
  Relation,
  type Lineage as Traced,
  type Link,
  type Row,
} from '@credence/registry';
import { Ctx, ObjectType, Query, registerEnumType, Resolver, Root } from 'type-graphql';

import { ProjectArg } from '../graphql/common.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { COSTLY, Has, MayHave, MayTake } from '../graphql/fields.ts';
import { Run } from '../runs/types.ts';

registerEnumType(Relation, {
  name: 'Relation',
  description: 'What a link leads from, and to.',
  valuesConfig: {
    ADDED: { description: "A file's hash, to the dataset that was read from it." },
    HELD_OUT: { description: 'A dataset, to the rows that were held out of it.' },
    FITTED: { description: 'A dataset, to a version that was trained or calibrated on it.' },
    BASE: { description: 'A version, to one that is built on it.' },
    EVALUATED: { description: 'A dataset, to a version that was measured on it.' },
    OOD: { description: 'An OOD set, to a version that was measured on it.' },
  },
});

@ObjectType({ description: 'One step of a lineage.' })
class LineageLink {
  @Has(() => Relation, 'What the two ends are.') relation!: Link['relation'];
  @Has(() => String, 'A reference, or a hash.') from!: string;
  @Has(() => String, 'A reference.') to!: string;
  @MayHave(() => Run, 'The one that made the link.')
  run(@Root() link: Link, @Ctx() { loaders }: Context): Promise<Row.Run> | null {
    return loadIf(loaders.run, link.runId);
  }
}

@ObjectType({ description: 'What something came from, and what came from it.' })
class Lineage {
  @Has(() => [LineageLink], 'From the original file on.') upstream!: Link[];
  @Has(() => [LineageLink], 'The first 1,000.') downstream!: Link[];
  @Has(() => Boolean, 'Whether there are more.') truncated!: boolean;
}

@Resolver()
export class LineageResolver {
  @Query(() => Lineage, {
    ...COSTLY,
    description: 'Of either a model version or a dataset version.',
  })
  lineage(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('version', () => String, "A model version's reference.") version?: string | null,
    @MayTake('dataset', () => String, "A dataset version's reference.") dataset?: string | null,
  ): Promise<Traced> {
    return lineageOf(caller, project, { version, dataset });
  }
}
