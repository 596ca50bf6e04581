import { Command } from 'commander';

export const schemaCommand = new Command('schema')
  .description('print the JSON Schema of a workflow, for editors')
  .action(async () => {
    const { workflowJsonSchema } = await import('@morrow/workflow');
    console.log(JSON.stringify(workflowJsonSchema(), null, 2));
  });
