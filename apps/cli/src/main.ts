import { ProblemError } from '@morrow/client';
import { program } from './program.js';
import { plain, plainLines } from './terminal/plain.js';

/** A failed connection to a name with several addresses has no message of its own. */
function reasonOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(reasonOf).join('; ');
  if (error instanceof ProblemError) return plain(`${error.message} (${error.code})`);
  return error instanceof Error ? error.message : String(error);
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  if (program.args[0] !== 'serve') process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = 1;
  if (process.env.MORROW_LOG_LEVEL === 'debug') console.error(error);
  // A start-up that failed half way may have left sockets open, so the process is ended, once the message is out.
  process.stderr.write(`morrow: ${plainLines(reasonOf(error))}\n`, () =>
    process.stdout.write('', () => process.exit()),
  );
}
