import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';

interface Tally {
  passed: number;
  failed: number;
}

export interface RunSettings {
  jobs: number;
  env?: Record<string, string>;
  /** For each file. */
  timeoutMinutes?: number;
  /** Prints what a file wrote also when it passes. */
  verbose?: boolean;
  /** Without them a stack names lines of the bundle, and the run takes a tenth less. Default: true. */
  sourceMaps?: boolean;
}

// A test spends its time starting git, which costs more the larger the process that starts it.
const SMALL_PROCESS = ['--max-semi-space-size=1', '--no-opt', '--single-threaded'];

/** The files under a folder that end in `ending` and, if there are filters, hold one of them in their path. */
export async function selectFiles(folder: string, ending: string, filters: string[]): Promise<string[]> {
  return (await readdir(folder, { recursive: true }))
    .map((file) => join(folder, file))
    .filter((file) => file.endsWith(ending))
    .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
    .sort();
}

/** Runs uvu files, prints a line for each and the totals, and returns the exit code. */
export async function runTestFiles(files: string[], settings: RunSettings): Promise<number> {
  const total: Tally = { passed: 0, failed: 0 };
  const compiled = await compile(files);
  const queue = files.values();
  const work = async (): Promise<void> => {
    for (const file of queue) {
      const { passed, failed } = await runFile(file, compiled, settings);
      total.passed += passed;
      total.failed += failed;
    }
  };
  await Promise.all(Array.from({ length: settings.jobs }, work));
  await rm(compiled, { recursive: true });
  console.log(`${total.passed} passed, ${total.failed} failed`);
  return total.failed === 0 && total.passed > 0 ? 0 : 1;
}

/** Into a new folder. A TypeScript loader in each process would make the suite half as slow again. */
async function compile(files: string[]): Promise<string> {
  await mkdir('.cache', { recursive: true });
  const outdir = await mkdtemp(join('.cache', 'tests-'));
  await build({
    entryPoints: files,
    outdir,
    outbase: '.',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    sourcemap: true,
    sourcesContent: false,
  });
  return outdir;
}

async function runFile(
  file: string,
  compiled: string,
  { env, timeoutMinutes = 8, verbose, sourceMaps = true }: RunSettings,
): Promise<Tally> {
  const run = await execa(
    process.execPath,
    [...SMALL_PROCESS, ...(sourceMaps ? ['--enable-source-maps'] : []), join(compiled, file.replace(/\.ts$/, '.js'))],
    {
      env: { ...env, NO_COLOR: '1', FORCE_COLOR: undefined },
      stdin: 'ignore',
      all: true,
      reject: false,
      timeout: timeoutMinutes * 60_000,
    },
  );
  const count = (label: string): number => Number(new RegExp(`^ +${label}: +(\\d+)$`, 'm').exec(run.stdout)?.[1] ?? 0);
  const passed = count('Passed');
  // uvu exits 0 for a file that forgot test.run(), so a file with no test counts as a failure.
  const failed = Math.max(count('Total') - passed, run.failed || passed === 0 ? 1 : 0);
  console.log(`${failed ? 'FAIL' : 'ok  '} ${file} (${passed} passed, ${(run.durationMs / 1000).toFixed(1)} s)`);
  if (failed || verbose) console.log(count('Total') === 0 ? `${run.all}\nNo test ran to its end in ${file}.` : run.all);
  return { passed, failed };
}
