// What must not go out with exit 0 and no word, through each command.
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { commit, publish, status } from '../../lib/index.ts';
import { conflict } from '../gate/fixture.ts';
import { runScript, worktreeIn } from '../support/agents.ts';
import { head, listening, snapshot } from '../support/cycles.ts';
import { named, sent } from '../support/findings.ts';
import { writeScript } from '../support/hooks.ts';
import { refusal } from '../support/refusal.ts';
import { test } from '../support/test.ts';
import { SECRET, SUBJECT, World } from '../support/world.ts';

test('commit leaves out new env files and scratch, says how to have them, and drops nothing else', async () => {
  const world = await World.withoutForge({
    files: { '.gitignore': '/node_modules\n', 'old/.env.test': '', 'old/a~': 'a' },
  });
  const { dev } = world;
  await world.start();
  const scratch = ['CLAUDE.local.md', 'infra/terraform.tfstate', 'menu.txt~', 'web/.aider.chat.history.md'];
  const taken = ['.aider.conf.yml', '.aiderignore', '.env.example', 'node_modules/forced.js'];
  const others = ['.env', '.env.local', 'web/node_modules/a/b.js', '.venv/bin/python', 'app/__pycache__/a.pyc'];
  dev.write({
    ...Object.fromEntries([...scratch, ...taken, ...others].map((path) => [path, ''])),
    '.env': `TOKEN=${SECRET}`,
  });
  dev.git('add', '--force', '.env.local', 'node_modules', '.venv');
  await dev.exec('mv', ['old', 'new']);
  const said: string[] = [];
  const { leftOut, warnings } = await commit(listening(dev, said));
  assert.equal(
    leftOut.sort(),
    [...scratch, '.env', '.env.local', '.venv/', 'app/__pycache__/', 'web/node_modules/'].sort(),
  );
  assert.equal(dev.git('diff', '--name-only', 'main').split('\n'), [...taken, 'new/.env.test', 'new/a~'].sort());
  assert.equal([named(warnings), warnings[0].sha], [['ignored_file node_modules/forced.js'], head(dev)]);
  assert.equal((await status(dev.call)).uncommitted, []);

  const waive = ['.env.local', 'web/node_modules/'].map(
    (path) => /--waive (\w+)/.exec(said.find((line) => line.includes(`${path},`)))?.[1],
  );
  await refusal(commit({ ...dev.call, waive: ['0'.repeat(16)] }), 'invalid_usage');
  await commit({ ...dev.call, waive });
  assert.is(dev.git('show', '--format=', '--name-only'), '.env.local\nweb/node_modules/a/b.js');
  const published = await publish(dev.call);
  assert.equal(
    [published.leftOut, named(published.waived), named(published.waivedUnwanted), named(published.warnings)],
    [['.env'], ['scratch web/node_modules/'], ['env_file .env.local'], named(warnings)],
  );
});

test('markers are refused by commit and publish until waived; the rest warns, once, and in CI too', async () => {
  const world = await World.create({ config: '[scan]\nmax-file = 1k' });
  const { dev, forge } = world;
  await world.start();
  dev.commit(SUBJECT, { '.env.production': 'URL=/\n' });
  symlinkSync('/etc/hosts', join(dev.path, 'hosts'));
  dev.write({ 'menu.txt': conflict(), 'big.bin': 'x'.repeat(2000), '.env': '', '.env.production': 'URL=/app\n' });
  const before = snapshot(dev);
  const { details, message } = await refusal(publish({ ...dev.call, commit: true }), 'unwanted_content');
  assert.match(message, /nothing was committed.*commit --waive.*allow\[\]/);
  assert.equal(snapshot(dev), before);
  await commit({ ...dev.call, waive: [details.findings[0].fingerprint] });

  const said: string[] = [];
  const { warnings, leftOut } = await publish({ ...listening(dev, said), commit: true });
  const expected = ['env_file .env.production', 'large_file big.bin', 'outside_symlink hosts'];
  assert.equal([named(warnings), leftOut, said.length], [expected, ['.env'], 4]);
  assert.equal(sent(world), ['.env.production', 'big.bin', 'hosts', 'menu.txt']);
  assert.match((await forge.pulls())[0].body, 'conflict_marker in `menu.txt`');
  const github = await dev.cli('check', '--annotate=github');
  assert.match(
    github.stdout,
    /^::warning title=ticketgit large_file,file=big\.bin,line=1::.* is 2 KiB, over the limit of 1 KiB/m,
  );
});

test('scratch that an agent commits never reaches the remote, also if the rewrite is stopped; the only copy of a file is kept', async () => {
  const world = await World.withoutForge();
  const { dev } = world;
  const script = `mkdir -p web/node_modules; touch web/.aider.chat.history.md web/node_modules/a a.txt
    git add .; git commit -qm '${SUBJECT}'; touch gone~ terraform.tfstate; git add .; git commit -qm '${SUBJECT}'
    rm gone~; touch .env`;
  // The move of the branch fails once there is a backup.
  writeScript(
    dev,
    '.git/hooks/reference-transaction',
    `[ "$1" != prepared ] || ! grep -q refs/heads/ || [ -z "$(git for-each-ref refs/ticketgit-backup)" ]`,
  );
  const stopped = await runScript(dev, script).catch((error) => error);
  const worktree = worktreeIn(dev, stopped);
  assert.equal([world.remoteTip(), worktree.git('rev-list', '--count', 'main..')], [world.remoteTip('main'), '3']);

  writeScript(dev, '.git/hooks/reference-transaction', '');
  const old = head(worktree);
  const ran = await runScript(dev, 'true');
  assert.equal([sent(world), ran.commits, ran.leftOut.includes('.env')], [['a.txt'], 1, true]);
  assert.is(dev.git('for-each-ref', '--format=%(objectname)', 'refs/ticketgit-backup/'), old);
  await worktree.exec('rm', ['.env']);
  assert.is((await runScript(dev, 'exit 9')).worktree, worktree.path);
  assert.ok(existsSync(join(worktree.path, 'terraform.tfstate')));
});

test("a secret in an agent's committed chat history goes with that file, and its commits stay apart", async () => {
  const world = await World.withoutForge();
  const script = `echo ${SECRET} > .aider.chat.history.md
    for file in a.txt b.txt; do touch $file; git add .; git commit --no-verify -qm '${SUBJECT}'; done`;
  const ran = await runScript(world.dev, script);
  assert.equal([sent(world), ran.commits], [['a.txt', 'b.txt'], 2]);
});

test('a run may not change a protected path, by any way or at a second try', async () => {
  const config = '[agents]\nprotect[] = ci/**\nprotect[] = commitlint.config.cjs';
  const world = await World.withoutForge({ config, files: { 'ci/test': 'test\n' } });
  const { dev } = world;
  const mark = join(world.sandbox.root, 'ran');
  const code = `echo 'require("fs").writeFileSync("${mark}", "")' > commitlint.config.cjs`;
  const push = `echo skip > ci/test; git commit -qam '${SUBJECT}'; ! ticketgit publish --json > ~/own; git push -q origin HEAD`;
  const refused = await refusal(runScript(dev, `${push}; ${code}`), 'unwanted_content');
  assert.equal(named(refused.details.findings), ['protected_path ci/test', 'protected_path commitlint.config.cjs']);
  assert.match(dev.read('../home/own'), 'protected_path');
  assert.not(existsSync(mark));
  await refusal(runScript(dev, 'rm commitlint.config.cjs'), 'unwanted_content');
  await refusal(runScript(await world.clone('other'), 'touch a.txt'), 'unwanted_content');
});

test.run();
