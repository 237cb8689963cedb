import { Arg, Field, type ClassType } from 'type-graphql';

// Short forms of type-graphql's decorators, which cannot leave out a description.

type Type = Parameters<typeof Arg>[1] & ((type?: void) => unknown);
type Decorator = ReturnType<typeof Field>;

export const Has = (type: Type, description: string, defaultValue?: unknown): Decorator =>
  Field(type, { description, defaultValue });

export const MayHave = (type: Type, description: string): Decorator =>
  Field(type, { description, nullable: true });

export const Takes = (
  name: string,
  type: Type,
  description: string,
  defaultValue?: unknown,
): ReturnType<typeof Arg> => Arg(name, type, { description, defaultValue });

export const MayTake = (name: string, type: Type, description: string): ReturnType<typeof Arg> =>
  Arg(name, type, { description, nullable: true });

export const Input = (type: () => ClassType): ReturnType<typeof Arg> =>
  Takes('input', type, 'What to do.');

/** Options for a field that reads stored rows, or does as much work. */
export const COSTLY = { complexity: 10_000 };
