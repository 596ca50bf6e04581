import { createHash } from 'node:crypto';
import type { Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { z } from 'zod';
import { describeConditions } from '../http/conditions.js';
import { PROBLEM_TYPE, problemSchema } from '../http/problem.js';
import { ServiceModule } from '../service.module.js';

interface Converted {
  schema: object;
  components: Record<string, object>;
}

/** zod names recursive schemas `__schema0` and so on afresh in each conversion, so those are renamed by content. */
function convert(schema: z.ZodType, io: 'input' | 'output'): Converted {
  // Inside a list, a recursive schema becomes a definition rather than a reference to the root.
  const converted = z.toJSONSchema(z.array(schema), { target: 'openapi-3.0', io, unrepresentable: 'any' });
  const definitions = (converted.definitions ?? {}) as Converted['components'];
  const nameOf = (local: string): string => {
    const content = JSON.stringify(definitions[local]).replace(/__schema\d+/g, '');
    return `Nested${createHash('sha256').update(content).digest('hex').slice(0, 8)}`;
  };
  const text = JSON.stringify({ schema: converted.items, components: definitions });
  return JSON.parse(text.replace(/__schema\d+/g, nameOf)) as Converted;
}

/** Reads the modules' decorators and starts nothing, so it needs no settings or database. It mutes Nest's logger. */
export async function describeApi(modules: readonly Type[], version: string): Promise<OpenAPIObject> {
  const app = await NestFactory.create(ServiceModule.around(modules), new FastifyAdapter(), {
    preview: true,
    logger: false,
    abortOnError: false,
  });
  const head = new DocumentBuilder()
    .setTitle('Morrow')
    .setDescription(
      'Runs automation actions later, exactly when they are due. `x-role` is the role that an operation needs.',
    )
    .setVersion(version)
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'key' })
    .build();
  const document = SwaggerModule.createDocument(app, head, {
    // The bundler adds digits to the names of classes.
    operationIdFactory: (controller, method) => `${controller.replace(/Controller\d*$/, '')}_${method}`,
    standardSchemaConverter: (schema, { schemaType }) => convert(schema as z.ZodType, schemaType),
  });
  await app.close();
  return withCommonParts(document);
}

function withCommonParts(document: OpenAPIObject): OpenAPIObject {
  const text = JSON.stringify(convert(problemSchema, 'output')).replaceAll('#/definitions/', '#/components/schemas/');
  const { schema, components } = JSON.parse(text) as Converted;
  const problem = { description: 'A refusal or a failure.', content: { [PROBLEM_TYPE]: { schema } } };
  for (const path of Object.values(document.paths)) {
    for (const operation of [path.get, path.post, path.put, path.patch, path.delete]) {
      if (!operation) continue;
      operation.responses.default ??= problem;
      describeConditions(operation, operation === path.get);
    }
  }
  return {
    ...document,
    components: { ...document.components, schemas: { ...document.components?.schemas, ...components } },
  };
}
