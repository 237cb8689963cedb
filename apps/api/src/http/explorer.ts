import type { RequestHandler } from 'express';

const WELCOME = `# Sign in to the dashboard first, or give {"Authorization": "Bearer KEY"} under Headers.
# The book on the left describes every field.
{
  models {
    nodes {
      name
      aliases {
        name
        version {
          reference
        }
      }
    }
  }
}
`;

/** GraphiQL as one page that loads nothing else. It is 9 MB, so it is read only when someone asks. */
export const explorer: RequestHandler = async (_request, response) => {
  const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
  const name = 'Credence';
  response.send(
    renderGraphiQL({
      title: `${name} API`,
      logo: name,
      favicon: '/icon.svg',
      endpoint: '/graphql',
      defaultQuery: WELCOME,
      // A key must not stay in the browser.
      shouldPersistHeaders: false,
    }),
  );
};
