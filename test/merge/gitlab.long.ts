import { onBareRemote } from '../forges/capabilities/bench.ts';
import { Sandbox } from '../support/sandbox.ts';
import { startGitlab } from '../support/services/gitlab.ts';
import { test } from '../support/test.ts';
import { World } from '../support/world.ts';
import { testMerging } from './contract.ts';

testMerging(async (options) => {
  const sandbox = new Sandbox();
  return World.on(await onBareRemote(startGitlab)(sandbox), options, sandbox);
});

test.run();
