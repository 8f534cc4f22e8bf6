import { differentTasks, keepingWork, racingClones, sameTask } from '../support/fleet.ts';
import { HOLDINGS } from '../support/holdings.ts';
import { test } from '../support/test.ts';
import { World } from '../support/world.ts';

test('4 runs of one task start the command once', async () => void (await sameTask(4)));

test('4 tasks in one clone give 4 pull requests', async () => void (await differentTasks(4)));

test('4 racing clones give one owner', async () => void (await racingClones(await World.create(), 4)));

test('release, prune and run keep unpushed work', async () => void (await keepingWork([HOLDINGS['unpushed commit']])));

test.run();
