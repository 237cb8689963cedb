schema: ../../schema.graphql
documents: src/**/*.graphql
generates:
  src/generated/operations.ts:
    plugins: [typescript-operations, typed-document-node]
    config:
      documentMode: string
      pureMagicComment: true
      useTypeImports: true
      strictScalars: true
      scalars:
        BigInt: number
        DateTimeISO: string
        JSON: unknown
        JSONObject: Record<string, unknown>
        Numbers: number[]
        NumbersByName: Record<string, number>
        Prediction: string | number
