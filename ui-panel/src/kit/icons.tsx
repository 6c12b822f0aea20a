// The icons that DSH's set lacks, drawn to match it.

function Icon({ size, path }: { size: number; path: string }) {
  return (
    <svg width={size} height={size} viewBox="0 0 16 16" fill="none" aria-hidden="true">
      <path d={path} stroke="currentColor" strokeWidth="1.4" strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  )
}

export function UndoIcon() {
  return <Icon size={14} path="M5.5 2.5 2.5 5.5l3 3M2.5 5.5h7a4 4 0 0 1 0 8H6" />
}

export function FlagIcon() {
  return <Icon size={11} path="M3.5 14.5v-12h9.5l-2 3.5 2 3.5H3.5" />
}
