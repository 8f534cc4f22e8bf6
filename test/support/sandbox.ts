import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { openRepository, type Repository } from '../../lib/git/repository.ts';
import { packagePath } from '../../lib/system/package.ts';
import { createRuntime } from '../../lib/system/runtime.ts';

export const CLI = packagePath('bin', 'ticketgit.js');

export type Files = Record<string, string | Uint8Array>;
type Env = Record<string, string | undefined>;

export interface Outcome {
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ticketgit-test-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

const GIT_CONFIG = `[user]
name = Grace Hopper
email = grace@example.com
[init]
defaultBranch = main
[gc]
auto = 0
[receive]
autogc = false
[maintenance]
auto = false
[core]
fsync = none
`;

/** A folder with its own home, git settings and environment. Nothing of the machine's gets in but the PATH. */
export class Sandbox {
  readonly root = mkdtempSync(join(scratch, 's'));
  readonly env: Env;

  constructor() {
    const home = join(this.root, 'home');
    const bin = join(this.root, 'bin');
    mkdirSync(home);
    mkdirSync(bin);
    writeFileSync(join(home, '.gitconfig'), GIT_CONFIG);
    this.env = {
      HOME: home,
      PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
      TMPDIR: this.root,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CEILING_DIRECTORIES: scratch,
      GIT_TERMINAL_PROMPT: '0',
      GIT_EDITOR: 'true',
    };
    this.program('gh', 'exit 1');
    this.program('glab', 'exit 1');
  }

  /** Puts a shell script first on the sandbox's PATH. */
  program(name: string, script: string): void {
    writeFileSync(join(this.root, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  folder(name: string): Folder {
    mkdirSync(join(this.root, name), { recursive: true });
    return new Folder(join(this.root, name), this.env);
  }

  /** A bare repository whose main holds `files`. */
  remote(files: Files = { 'README.md': 'hello\n' }, name = 'origin.git'): Folder {
    const remote = this.folder(name);
    remote.git('init', '--quiet', '--bare', '--template=');
    const seed = this.folder(`${name}.seed`);
    seed.git('init', '--quiet', '--template=');
    seed.commit('Initial commit', files);
    seed.git('push', '--quiet', remote.path, 'main');
    return remote;
  }

  clone(from: Folder | string, name: string, ...flags: string[]): Folder {
    const clone = this.folder(name);
    clone.git('clone', '--quiet', ...flags, typeof from === 'string' ? from : `file://${from.path}`, '.');
    return clone;
  }
}

/** A folder in a sandbox, and what a user can do in it. */
export class Folder {
  readonly path: string;
  readonly env: Env;

  constructor(path: string, env: Env) {
    this.path = path;
    this.env = env;
  }

  /** The same sandbox from another folder, or with more variables. */
  at(path: string, env: Env = {}): Folder {
    return new Folder(path, { ...this.env, ...env });
  }

  /** Blocks the event loop, so a stand-in in this process cannot answer: where a hook calls one, use `exec`. */
  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.path, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  async exec(command: string, args: string[], input?: string): Promise<Outcome> {
    const stdin = input === undefined ? ({ stdin: 'ignore' } as const) : { input };
    const { exitCode, stdout, stderr } = await execa(command, args, {
      cwd: this.path,
      env: this.env,
      extendEnv: false,
      reject: false,
      ...stdin,
    });
    return { exitCode, stdout, stderr };
  }

  /** The built command line. */
  cli(...args: string[]): Promise<Outcome> {
    return this.exec(process.execPath, [CLI, ...args]);
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), content);
    }
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), 'utf8');
  }

  /** Writes files and commits everything past the hooks. Returns the SHA. */
  commit(message: string, files: Files = {}): string {
    this.write(files);
    this.git('add', '--all');
    this.git('commit', '--quiet', '--no-verify', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** The options that run a library function here. */
  get call(): { cwd: string; env: Env } {
    return { cwd: this.path, env: this.env };
  }

  repository(): Promise<Repository> {
    return openRepository(createRuntime(this.call), this.path);
  }
}
