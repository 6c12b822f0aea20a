// The panel's entry: puts each view in its slot of DSH, for as long as the settings want it there.
import type { ComponentType } from 'react'
import { DraftDock } from './bindings/DraftDock.tsx'
import { SparkleMenu } from './bindings/SparkleMenu.tsx'
import { ToolCard } from './cards/ToolCard.tsx'
import { type ClientContext, pageOf, type SlotOptions } from './dsh.ts'
import type { Settings } from './route.ts'
import { HeaderBadge } from './session/HeaderBadge.tsx'
import { ReplTab } from './session/ReplTab.tsx'
import { PluginCard, SettingsSection } from './settings/pages.tsx'
import { loadSettings, settings } from './settings/state.ts'
import { setLanguage } from './text/index.ts'
import { guardUnsavedText } from './unsaved.ts'
import './kit/kit.css'
import './kit/code.css'
import './editor/editor.css'
import './session/session.css'
import './bindings/bindings.css'
import './cards/cards.css'
import './files/files.css'
import './settings/settings.css'

interface Seat extends SlotOptions {
  view: ComponentType<never>
  /** The settings that must all be on. Without a list, it is there even if the settings cannot be read. */
  needs?: (keyof Settings)[]
}

const id = 'cellar'
const SEATS: Seat[] = [
  { name: 'settings.section', id, order: 50, label: () => 'Cellar', view: SettingsSection },
  { name: 'settings.plugin.item', key: id, view: PluginCard },
  // It also watches the session, and so learns when Cellar is turned on from elsewhere.
  { name: 'conversation.input.dock', id, view: DraftDock, needs: [] },
  { name: 'conversation.input.left', id, view: SparkleMenu, needs: [] },
  {
    name: 'conversation.view',
    id,
    order: 20,
    label: () => 'REPL',
    view: ReplTab,
    needs: ['enabled', 'replViewEnabled'],
  },
  { name: 'conversation.session.header.actions', id, view: HeaderBadge, needs: ['enabled'] },
  { name: 'tool.call.toolview', key: 'run_code', view: ToolCard, needs: ['enabled', 'enhancedToolView'] },
  {
    name: 'tool.call.toolview',
    key: 'edit_run_code',
    view: ToolCard,
    needs: ['enabled', 'enhancedToolView'],
  },
]

export { inject } from './dsh.ts'

export function apply(ctx: ClientContext): void {
  const page = pageOf(ctx)
  page.followLanguage(setLanguage)
  for (const { view, needs, ...options } of SEATS) {
    page.seat(options, view, settings, () => {
      const values = settings.get().view?.values
      return !needs || (values !== undefined && needs.every((key) => values[key]))
    })
  }
  page.listen('focus', loadSettings)
  page.listen('beforeunload', guardUnsavedText)
  void loadSettings()
}
