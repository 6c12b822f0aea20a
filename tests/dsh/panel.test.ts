// The panel in Chromium, on the real DSH. The parts share one server and one browser.
import './panel/session.ts'
import './panel/cards.ts'
import './panel/workbench.ts'
import './panel/drafts.ts'
import './panel/files.ts'
import './panel/settings.ts'
