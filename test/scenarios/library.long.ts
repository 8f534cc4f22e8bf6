import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { list, publish, status } from '../../lib/index.ts';
import { packagePath } from '../../lib/system/package.ts';
import { isRunning, Pause, runScript, worktreeIn } from '../support/agents.ts';
import { examplesOf, MY_AGENT } from '../support/examples.ts';
import { installPacked } from '../support/packed.ts';
import { refusal } from '../support/refusal.ts';
import { test } from '../support/test.ts';
import { World } from '../support/world.ts';

const MISUSE = `import { type RunResult, run, start } from 'ticketgit';
// @ts-expect-error
await start({ title: 'No ticket' });
const result: RunResult = await run({ task: 'Add soup', command: ['my-agent'] });
// @ts-expect-error
result.pr.number;
`;

const CROWD = `import { status } from 'ticketgit';
const { signal } = new AbortController();
await Promise.allSettled(Array.from({ length: 24 }, (_, at) => status({ ticket: at % 2 ? 'ENG-42' : '?', signal })));
`;

test("the manual's examples type-check and run on the packed tarball, and the library prints nothing", async () => {
  const { dev, sandbox, forge } = await World.create();
  sandbox.program('my-agent', MY_AGENT);
  const app = sandbox.folder('app');
  await installPacked(app);
  mkdirSync(join(app.path, 'node_modules', '@types'));
  symlinkSync(packagePath('node_modules', '@types', 'node'), join(app.path, 'node_modules', '@types', 'node'));
  const examples = [...examplesOf('library.md').values()];
  const compilerOptions = { module: 'nodenext', strict: true, checkJs: true, noEmit: true, types: ['node'] };
  app.write({
    ...Object.fromEntries(examples.map((code, at) => [`${at}.mjs`, code])),
    'crowd.mjs': CROWD,
    'misuse.mts': MISUSE,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  const quiet = { exitCode: 0, stdout: '', stderr: '' };
  assert.equal(await app.exec(packagePath('node_modules', '.bin', 'tsc'), []), quiet);

  const outcomes = [];
  for (const name of [...examples.keys(), 'crowd'])
    outcomes.push(await dev.exec('node', [join(app.path, `${name}.mjs`)]));
  const printed = ['Opened #1', 'Not yet: waiting_on_ticket', 'Delivered Add soup\nDelivered Add pie', ''];
  assert.equal(
    outcomes,
    printed.map((stdout) => ({ ...quiet, stdout })),
  );
  assert.is((await forge.pulls()).length, 3);
});

test('results and errors are those of the command line', async () => {
  const world = await World.withoutForge();
  const { dev } = world;
  const printed = async (...args: string[]) => JSON.parse((await dev.cli(...args, '--json')).stdout);
  await world.start();
  assert.equal(await status(dev.call), await printed('status'));
  const error = await refusal(publish(dev.call), 'nothing_to_publish');
  assert.equal({ ok: false, error: error.toJSON() }, await printed('publish'));
});

test('aborting one call stops its agent and frees its ticket, and leaves another call alone', async () => {
  const world = await World.create();
  const { dev, forge } = world;
  const before = world.remoteRefs();
  await refusal(world.start({ signal: AbortSignal.abort() }), 'interrupted');
  const atForge = new AbortController();
  forge.intercept({ run: () => atForge.abort(), fault: 'hang' });
  await refusal(world.start({ signal: atForge.signal }), 'interrupted');
  assert.is(world.remoteRefs(), before);

  const [first, second] = [new Pause(world.sandbox, 'first'), new Pause(world.sandbox, 'second')];
  const stop = new AbortController();
  const script = (pause: Pause) => `echo "$DISH" > menu.txt; ${pause.script}`;
  const cook = (DISH: string) => dev.at(dev.path, { DISH });
  const aborted = refusal(runScript(cook('soup'), script(first), { signal: stop.signal, repair: 3 }), 'interrupted');
  const other = runScript(cook('pie'), script(second), { ticket: 'ENG-2' });
  const [pid] = await Promise.all([first.reached(), second.reached()]);
  stop.abort();
  assert.equal([worktreeIn(dev, await aborted).read('menu.txt'), await isRunning(dev, pid)], ['soup\n', false]);
  second.end();
  assert.is(world.remote.git('show', `${(await other).sha}:menu.txt`), 'pie');
  assert.equal(
    (await list(dev.call)).tickets.map(({ owner }) => owner),
    [null, null],
  );
});

test.run();
