// Prints what belongs in schema.graphql.
import { lexicographicSortSchema, printSchema } from 'graphql';

import { schema } from './graphql/schema.ts';

console.log(printSchema(lexicographicSortSchema(schema)));
