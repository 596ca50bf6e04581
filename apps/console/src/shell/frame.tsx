import { AppShell, Box, Burger, Button, Group } from '@mantine/core';
import { useDidUpdate, useDisclosure, useMediaQuery, useWindowEvent } from '@mantine/hooks';
import { modals } from '@mantine/modals';
import { Suspense, useRef, type ReactNode } from 'react';
import { useAddress } from '../api/address.js';
import { Loading } from '../components/loaded.js';
import { PauseBanner } from '../pauses/pause-banner.js';
import { Brand } from './brand.js';
import { CrashBoundary } from './crash-boundary.js';
import { Menu } from './menu.js';
import { pageAt } from './pages.js';

export function Frame(): ReactNode {
  const { segments } = useAddress();
  const path = segments.join('/');
  const [menuOpen, menu] = useDisclosure();
  const main = useRef<HTMLElement>(null);
  const burger = useRef<HTMLButtonElement>(null);
  const isWide = useMediaQuery('(min-width: 48em)', true, { getInitialValueInEffect: false });
  useWindowEvent('keydown', ({ key }) => {
    if (key !== 'Escape' || !menuOpen) return;
    menu.close();
    burger.current?.focus();
  });
  useDidUpdate(() => {
    menu.close();
    modals.closeAll();
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);
  return (
    <AppShell
      header={{ height: { base: 56, sm: 0 } }}
      navbar={{ width: 228, breakpoint: 'sm', collapsed: { mobile: !menuOpen } }}
      padding={{ base: 'md', md: 'xl' }}
    >
      <Button className="skip-link" pos="fixed" onClick={() => main.current?.focus()}>
        Skip to content
      </Button>
      <AppShell.Header hiddenFrom="sm">
        <Group h="100%" px="md" justify="space-between">
          <Brand />
          <Burger
            ref={burger}
            opened={menuOpen}
            onClick={menu.toggle}
            size="sm"
            aria-label="Menu"
            aria-expanded={menuOpen}
          />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="sm" aria-label="Main" inert={!isWide && !menuOpen}>
        <Menu section={segments[0] ?? ''} onChoose={menu.close} />
      </AppShell.Navbar>
      <AppShell.Main ref={main} tabIndex={-1} inert={!isWide && menuOpen}>
        <Box maw={1320} mx="auto">
          <PauseBanner />
          <CrashBoundary key={path}>
            <Suspense fallback={<Loading />}>{pageAt(segments)}</Suspense>
          </CrashBoundary>
        </Box>
      </AppShell.Main>
    </AppShell>
  );
}
