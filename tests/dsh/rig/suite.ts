// One DSH web server with the plugin, for all the tests of a file.
import { after, before } from 'node:test'
import { Home } from './home.ts'
import { Web } from './web.ts'

/** `settings` is YAML for DSH's settings file. */
export async function webSuite(settings?: string): Promise<{ home: Home; web: Web }> {
  const home = await Home.create('web')
  const web = new Web(home, settings)
  before(async () => {
    await home.addPlugin()
    await web.start()
  })
  after(async () => {
    await web.stop()
    home.remove()
  })
  return { home, web }
}
