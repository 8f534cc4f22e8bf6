import * as assert from 'uvu/assert';
import { ERROR_CODES } from '../../lib/system/error-codes.ts';
import { test } from '../support/test.ts';
import { HINTS } from './table.ts';

test('every error code has a case that follows its hint', () => {
  const lacking = Object.keys(ERROR_CODES).filter((code) => Object.keys(HINTS[code] ?? {}).length === 0);
  assert.equal(lacking, []);
});

test.run();
