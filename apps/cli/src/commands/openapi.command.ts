import { Command } from 'commander';
import { loadServices } from '../services.js';
import { VERSION } from '../version.js';

export const openapiCommand = new Command('openapi')
  .description("print the HTTP API's OpenAPI document")
  .action(async () => {
    const { describeApi } = await import('@morrow/service');
    console.log(JSON.stringify(await describeApi(await loadServices(), VERSION), null, 2));
  });
