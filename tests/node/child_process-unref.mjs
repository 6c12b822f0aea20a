import { spawn } from 'node:child_process'
import { once } from 'node:events'

// The child runs until its input closes, so the script ends only if nothing of it is referenced.
const child = spawn('cat', { stdio: ['pipe', 'pipe', 'inherit'] })
child.stdin.write('echoed')
console.log(String((await once(child.stdout, 'data'))[0]))
child.unref()
console.log(child.stdout.unref() === child.stdout)
