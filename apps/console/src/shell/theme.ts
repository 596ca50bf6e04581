import { createTheme, type CSSVariablesResolver, type MantineColorsTuple } from '@mantine/core';

const shades = (hex: string): MantineColorsTuple =>
  hex.split(' ').map((shade) => `#${shade}`) as unknown as MantineColorsTuple;

/** Shade 7 of every colour carries white text, and reads on white, at the contrast that WCAG AA asks for. */
const colors = {
  indigo: shades('eef2ff e0e7ff c7d2fe a5b4fc 939cfa 7c83f6 6366f1 4f46e5 4338ca 3730a3'),
  green: shades('ecfdf5 d1fae5 a7f3d0 6ee7b7 34d399 10b981 059669 047857 065f46 064e3b'),
  red: shades('fef2f2 fee2e2 fecaca fca5a5 f98080 ef4444 dc2626 c81e1e 991b1b 7f1d1d'),
  orange: shades('fffbeb fef3c7 fde68a fcd34d fbbf24 f59e0b d97706 a84d08 92400e 78350f'),
  blue: shades('f0f9ff e0f2fe bae6fd 7dd3fc 38bdf8 0ea5e9 0284c7 0369a1 075985 0c4a6e'),
  gray: shades('f8f9fb f1f3f6 e7e9ee dfe2e8 cbd0d9 a3aab8 667085 525b6d 363d4b 1b2029'),
  dark: shades('e4e6ec c3c7d1 9da4b3 7c8496 313643 282c37 1f222b 171920 111318 0b0c10'),
};

export const theme = createTheme({
  colors,
  black: '#171a22',
  primaryColor: 'indigo',
  primaryShade: 7,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
  },
  components: {
    Text: { defaultProps: { size: 'sm' } },
    Anchor: { defaultProps: { size: 'sm' } },
    Paper: { defaultProps: { radius: 'md' } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600, fz: 'xs', lts: 0 } },
    Switch: { defaultProps: { withThumbIndicator: false } },
    // Not centred, so that its controls stay put when a preview or a refusal changes its height.
    Modal: { defaultProps: { yOffset: '7dvh', closeButtonProps: { 'aria-label': 'Close' } } },
    Drawer: { defaultProps: { position: 'right', closeButtonProps: { 'aria-label': 'Close' } } },
    Notification: { defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } } },
  },
});

export const themeVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--page': colors.gray[0],
    '--inset': colors.gray[1],
    '--line': colors.gray[2],
    '--mantine-color-dimmed': '#5d677b',
    '--mantine-color-placeholder': colors.gray[6],
    '--mantine-color-error': colors.red[7],
  },
  dark: {
    '--page': colors.dark[8],
    '--inset': colors.dark[6],
    '--line': colors.dark[5],
    '--mantine-color-anchor': colors.indigo[3],
    '--mantine-color-gray-light': colors.dark[4],
    '--mantine-color-placeholder': '#8d95a6',
    '--mantine-color-error': colors.red[4],
  },
});
