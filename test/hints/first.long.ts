// The first case of each error code. `npm run stress` has them all.
import { test } from '../support/test.ts';
import { followAll } from './follow.ts';
import { HINTS } from './table.ts';

followAll(HINTS, 1);

test.run();
