import * as assert from 'uvu/assert';
import { log } from '../../lib/index.ts';
import { runScript } from '../support/agents.ts';
import { examplesOf, MY_AGENT } from '../support/examples.ts';
import { refusal } from '../support/refusal.ts';
import type { Folder } from '../support/sandbox.ts';
import { test } from '../support/test.ts';
import { followHint, World } from '../support/world.ts';

const untried = new Map([...examplesOf('agents.md'), ...examplesOf('tasks/owners.md')]);

function example(heading: string): string {
  const code = untried.get(heading) ?? assert.unreachable(`No example under "${heading}"`);
  untried.delete(heading);
  return code ?? '';
}

const shell = async (where: Folder, script: string) => (await followHint(where, { hint: script })).stdout;

test('a fan-out and a throwaway container give one pull request for each task', async () => {
  const world = await World.create({ config: example('Reasons to wait') });
  const { dev, forge, sandbox } = world;
  sandbox.program('my-agent', MY_AGENT);
  assert.match(await shell(dev, example('A parallel fan-out')), /Add pie/);
  const results = dev
    .read('../results.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.equal([results.length, results.filter(({ attempts }) => attempts === 1).length], [3, 2]);

  world.teammatePushes('main', 'Other work', { 'other.txt': 'x\n' });
  const { path } = sandbox.folder('container');
  const container = dev.at(path, { HOME: path, REPO_URL: world.cloneUrl, TASK: 'Add tea' });
  assert.is(JSON.parse(await shell(container, example('A throwaway container'))).pr.number, 3);
  assert.equal((await forge.pulls()).map(({ title }) => title.split(' - ')[1]).sort(), [
    'Add pie',
    'Add soup',
    'Add tea',
  ]);

  await world.start({ files: ['migrations/001.sql'], push: false });
  await refusal(world.start({ ticket: 'ENG-2', files: ['migrations'], dryRun: true }), 'files_busy');
});

test('the loop waits for the first ticket to merge', async () => {
  const { dev, sandbox, remote } = await World.withoutForge();
  sandbox.program('my-agent', MY_AGENT);
  await shell(dev, example('Any other agent'));
  // The merge happens during the wait. A second wait would never end.
  sandbox.program(
    'sleep',
    'mkdir "$HOME/slept" && git push -q origin eng-42_export-menus_grace-hopper:main || kill $PPID',
  );
  await shell(dev, example('What to do for each error class'));
  assert.match(remote.git('ls-tree', '--name-only', 'eng-43_print-menus_grace-hopper'), 'ENG-42.txt\nENG-43.txt');
});

test('a known agent opens the pull request, and answers its review', async () => {
  const { dev, sandbox, forge, remote } = await World.create();
  const result = JSON.stringify({ type: 'result', is_error: false, result: 'Adds soup.' });
  sandbox.program('claude', `grep -o 'Add pie' >> menu; echo soup >> menu; echo '${result}'`);
  await shell(dev, example('Coding agents'));
  await forge.review(1, 'rita', 'changes_requested', 'Add pie');
  await shell(dev, example('Answer CI and the review'));
  assert.is(remote.git('show', 'refs/pull/1/head:menu'), 'soup\nAdd pie\nsoup');
});

test('a ticket changes hands', async () => {
  const { dev } = await World.create();
  await shell(dev, `set -e\n${example('Owners')}`);
  const { events } = await log({ ...dev.call, ticket: 'ENG-44' });
  assert.equal(
    events.flatMap((event) => ('label' in event ? `${event.type} ${event.label}` : [])),
    ['claimed ada', 'claimed grace', 'released grace'],
  );
});

test('a run cannot change the paths that the example protects', async () => {
  const { dev } = await World.withoutForge({ config: example('Protect paths') });
  const { details } = await refusal(
    runScript(dev, 'echo >> .ticketgit; mkdir .github; touch .github/a b'),
    'unwanted_content',
  );
  assert.equal(
    details.findings.map(({ path }) => path),
    ['.github/a', '.ticketgit'],
  );
});

test('no example is left out', () => assert.equal([...untried.keys()], []));

test.run();
