import { Command } from 'commander';

export const schemaCommand = new Command('schema')
  .description('print the JSON Schema of a workflow, for editors')
  .option('--source', 'print that of a source')
  .action(async ({ source }: { source?: boolean }) => {
    const { jsonSchemaOf, sourceSchema, workflowSchema } = await import('@morrow/workflow');
    const schema = source
      ? jsonSchemaOf(sourceSchema, 'Morrow source')
      : jsonSchemaOf(workflowSchema, 'Morrow workflow');
    console.log(JSON.stringify(schema, null, 2));
  });
