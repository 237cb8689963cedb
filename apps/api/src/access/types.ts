import { rightsOf, Role } from '@credence/registry';
import {
  GraphQLISODateTime,
  ID,
  InputType,
  ObjectType,
  registerEnumType,
  Root,
} from 'type-graphql';

import { ProjectInput, Stored } from '../graphql/common.ts';
import { Has, MayHave } from '../graphql/fields.ts';

registerEnumType(Role, {
  name: 'Role',
  description: 'Each may do all that the one before it may.',
});

@ObjectType({ description: 'A person, or a service account.' })
export class User {
  @Has(() => ID, 'It never changes.') id!: string;
  @Has(() => String, 'As they chose it.') name!: string;
  @Has(() => String, "A service account's is made up.") email!: string;
  @Has(() => Boolean, 'Whether it acts only through keys that an admin makes.') isService!: boolean;
}

@ObjectType({ description: "A team's space. Nothing in one project refers to another." })
export class Project extends Stored {
  @Has(() => String, 'What operations take as `project`.') name!: string;
}

@ObjectType({ description: 'One of your roles.' })
export class Membership {
  @Has(() => Project, 'Where you have it.') project!: Project;
  @Has(() => Role, "At most your key's.") role!: Role;
  @Has(() => [String], 'What it lets you do, of `read`, `write`, `review` and `administer`.')
  rights(@Root() { role }: Membership): string[] {
    return rightsOf(role);
  }
}

@ObjectType({ description: "A user's place in a project." })
export class Member {
  @Has(() => User, 'Who it is.') user!: User;
  @Has(() => Role, 'What they may do.') role!: Role;
}

@ObjectType({ description: 'An offer of a role, which works once.' })
export class Invitation extends Stored {
  @Has(() => String, 'Whom it is for.') email!: string;
  @Has(() => Role, 'What they will be.') role!: Role;
  @Has(() => GraphQLISODateTime, 'A week after it was made.') expiresAt!: Date;
}

@ObjectType({ description: 'A key, of which only the hash is stored.' })
export class ApiKey extends Stored {
  @Has(() => String, 'What it is for.') name!: string;
  @MayHave(() => Role, 'The most that it may do, in its one project. Null if it is unscoped.')
  role!: Role | null;
  @MayHave(() => GraphQLISODateTime, 'Null if it never does.') expiresAt!: Date | null;
  @MayHave(() => GraphQLISODateTime, 'Null unless it was.') revokedAt!: Date | null;
  @MayHave(() => GraphQLISODateTime, 'Its last use, to the minute.') usedAt!: Date | null;
}

@InputType({ description: 'A member, and the role that they are to have.' })
export class MemberInput extends ProjectInput {
  @Has(() => String, "An email address, or a service account's name.") member!: string;
  @Has(() => Role, 'What they may do.') role!: Role;
}
