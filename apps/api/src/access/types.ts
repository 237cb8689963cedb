import { Role } from '@credence/registry';
import { Field, ID, ObjectType, registerEnumType } from 'type-graphql';

import { Stored } from '../graphql/common.ts';

registerEnumType(Role, { name: 'Role' });

@ObjectType()
export class User {
  @Field(() => ID) id!: string;
  @Field(() => String) name!: string;
  @Field(() => String) email!: string;
}

@ObjectType({ description: "A team's space. Nothing in one project refers to another." })
export class Project extends Stored {
  @Field(() => String) name!: string;
}

@ObjectType()
export class Membership {
  @Field(() => Project) project!: Project;
  @Field(() => Role) role!: Role;
}
