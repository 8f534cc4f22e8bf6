// Runs the files that `npm test` has no time for. Arguments are parts of file names to select.
import { availableParallelism } from 'node:os';
import { runTestFiles, selectFiles } from './test-files.ts';

const files = await selectFiles('test', '.long.ts', process.argv.slice(2));

process.exitCode = await runTestFiles(files, { jobs: availableParallelism() + 1 });
