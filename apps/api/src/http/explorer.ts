import type { RequestHandler } from 'express';

const WELCOME = `# Sign in to the dashboard, or under Headers
# give {"Authorization": "Bearer KEY"}.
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
  response.send(
    renderGraphiQL({
      title: 'Credence API',
      logo: ' ',
      favicon: '/icon.svg',
      endpoint: '/graphql',
      defaultQuery: WELCOME,
      // A key must not stay in the browser.
      shouldPersistHeaders: false,
    }),
  );
};
