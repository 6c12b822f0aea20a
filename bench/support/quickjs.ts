// QuickJS on wasmtime, from the PyPI package quickjs-rs. It needs Python 3.11 or later.
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

const WINDOWS = process.platform === 'win32'
const VENV = join(import.meta.dirname, '../../target/bench-venv')
const PYTHON = join(VENV, WINDOWS ? 'Scripts/python.exe' : 'bin/python')

export function installQuickJs(): void {
  if (!existsSync(PYTHON)) execFileSync(WINDOWS ? 'python' : 'python3', ['-m', 'venv', VENV])
  const quietly = ['--quiet', '--disable-pip-version-check']
  execFileSync(PYTHON, ['-m', 'pip', 'install', ...quietly, 'quickjs-rs==0.2.6'])
}

export function startQuickJs() {
  const script = join(import.meta.dirname, 'quickjs.py')
  const python = spawn(PYTHON, [script], { stdio: ['pipe', 'pipe', 'inherit'] })
  const answers = createInterface(python.stdout)[Symbol.asyncIterator]()
  return {
    pid: python.pid,
    /** The milliseconds that the script takes, measured inside Python. A wrong answer throws. */
    async time(code: string, expected: unknown): Promise<number> {
      python.stdin.write(`${JSON.stringify(code)}\n`)
      const answer = await answers.next()
      if (answer.done) throw new Error('QuickJS ended without an answer')
      const { ms, value } = JSON.parse(answer.value)
      assert.deepEqual(value, expected)
      return ms
    },
    [Symbol.dispose]: () => void python.stdin.end(),
  }
}
