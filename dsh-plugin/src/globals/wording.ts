// What the model is told about global bindings, and what `/binding` answers.
import type { Draft } from '../api.ts'

export const BRIEFING = {
  /** Goes before Cellar's text, when the model has seen an earlier one. */
  changed: 'The global bindings have changed. This replaces what you were told of them earlier.',
  none: 'What you were told of global bindings earlier no longer applies.',
  /** Takes the place of a briefing in the model's history. */
  withdrawn: 'The user withdrew the description of global bindings that stood here. Do not rely on them.',
}

const ENTRY_SHAPE = `await code.submitBindingDraft({ requestId, entry: {
  name: string,      // an identifier: the object through which cells reach the exports
  source: string,    // the whole module
  purpose: string,   // one sentence, at most 240 characters
  scope?: 'namespace' | 'top-level', // 'top-level' gives cells each export under its own name
  symbols?: string[],                // the exports to offer; empty means all
  modelContext?: { includeDeclaration?: boolean, instructions?: string }, // advice for models that use it
} })`

/** The message that starts the model's turn. The person's words come last, as they were typed. */
export function authoringPrompt({ requestId, request, base }: Draft): string {
  const task = base ? 'revise a global binding' : 'write a global binding'
  const present = base && [
    'Fields that you leave out keep their values, so extend `symbols` if it is not empty and you add an export. The entry now:',
    JSON.stringify({ ...base.entry, enabled: undefined }),
  ]
  return [
    `The user asks you to ${task}: a saved TypeScript module that every session's cells can call without importing it.`,
    '- Use named value exports only: no default export and no re-export. The module may import packages ' +
      "and Node's modules, and call `tools`. It cannot see your variables.",
    '- Other models see only an interface that is generated from the source. Give each export explicit ' +
      "types and a doc comment. Write an imported type as `import('module').Type`.",
    '- Test the code in your REPL first, on samples in memory. Change no file, service or anything else outside.',
    '- Then submit it from a cell, as below. If it is refused, correct it and submit again. ' +
      'Only the first valid submission counts.',
    '- Submitting neither saves nor runs it. The user reviews it and decides, so do not say that it is saved.',
    ENTRY_SHAPE,
    `requestId: ${JSON.stringify(requestId)}`,
    ...(present ?? []),
    "The user's request:",
    request,
  ].join('\n')
}

const ENGLISH = {
  usage: 'Usage: /binding new <request> | edit <id> <request> | status | use <id> | skip <id> | reset',
  turnedOff: "Global bindings are turned off in Cellar's settings.",
  needsRunCode: 'This session has no run_code. Start one with the preset for code (PTC).',
  unknown: (id: string) => `No global binding has the id or name ${id}. /binding status lists them.`,
  ambiguous: (ids: string) => `Several bindings have that name. Give one of their ids: ${ids}.`,
  asked: 'The model is writing a draft. Nothing is saved until you have reviewed it.',
  empty: 'There are no global bindings. /binding new <request> has the model write one.',
  use: (name: string) => `This session uses ${name} from its next cell.`,
  skip: (name: string) => `This session skips ${name} from its next cell.`,
  reset: 'This session uses the bindings that are enabled for all sessions.',
  pending: (name: string) => `The draft ${name} awaits your review.`,
  states: {
    enabled: 'in use',
    used: 'in use, by choice of this session',
    skipped: 'skipped in this session',
    withdrawn: 'withdrawn from this session',
    disabled: 'disabled',
    leftOut: 'left out',
  },
}

export type Replies = typeof ENGLISH

const CHINESE: Replies = {
  usage: '用法：/binding new <需求> | edit <id> <需求> | status | use <id> | skip <id> | reset',
  turnedOff: '全局绑定已在 Cellar 设置中关闭。',
  needsRunCode: '此会话没有 run_code。请用代码（PTC）预设新建会话。',
  unknown: (id) => `没有 id 或名称为 ${id} 的全局绑定。可用 /binding status 查看。`,
  ambiguous: (ids) => `多个绑定使用这个名称，请改用 id：${ids}。`,
  asked: '模型正在编写草稿。经你审阅之前不会保存任何内容。',
  empty: '还没有全局绑定。可用 /binding new <需求> 让模型编写一个。',
  use: (name) => `此会话从下一个单元起使用 ${name}。`,
  skip: (name) => `此会话从下一个单元起跳过 ${name}。`,
  reset: '此会话使用对所有会话启用的绑定。',
  pending: (name) => `草稿 ${name} 等待审阅。`,
  states: {
    enabled: '使用中',
    used: '使用中（此会话选用）',
    skipped: '此会话已跳过',
    withdrawn: '已从此会话撤下',
    disabled: '已停用',
    leftOut: '未能加入',
  },
}

export function repliesIn(locale: string | undefined): Replies {
  return locale?.startsWith('zh') ? CHINESE : ENGLISH
}
