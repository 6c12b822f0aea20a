import { tagHighlighter, tags } from '@lezer/highlight'

/** The classes have the colours of DSH's own code blocks. */
export const HIGHLIGHTER = tagHighlighter([
  { tag: tags.keyword, class: 'cl-keyword' },
  { tag: [tags.string, tags.regexp], class: 'cl-string' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], class: 'cl-constant' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: 'cl-function' },
  { tag: [tags.typeName, tags.className], class: 'cl-type' },
  { tag: tags.comment, class: 'cl-comment' },
])
