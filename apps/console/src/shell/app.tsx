import { Button, Center, Loader, Stack } from '@mantine/core';
import { ModalsProvider } from '@mantine/modals';
import type { ReactNode } from 'react';
import { CallerContext, onlyWrites } from '../api/caller.js';
import { useApi } from '../api/reading.js';
import { signOut, useSession } from '../api/session.js';
import { Failure } from '../components/failure.js';
import { Frame } from './frame.js';
import { Prompts } from './prompts.js';
import { SignInPage } from './sign-in.page.js';

function SignedIn(): ReactNode {
  const { data: caller, error, refetch } = useApi('GET /v1/me', {});
  if (caller && onlyWrites(caller.role)) {
    const notice = `This is a ${caller.role} key, which only writes. Sign in with a viewer, operator or admin key.`;
    return <SignInPage notice={notice} />;
  }
  if (caller) {
    return (
      <CallerContext value={caller}>
        <ModalsProvider>
          <Frame />
          <Prompts />
        </ModalsProvider>
      </CallerContext>
    );
  }
  return (
    <Center component="main" h="100vh">
      {error ? (
        <Stack>
          <Failure error={error} retry={refetch} />
          <Button variant="default" onClick={signOut}>
            Sign out
          </Button>
        </Stack>
      ) : (
        <Loader role="status" aria-label="Signing in" />
      )}
    </Center>
  );
}

export function App(): ReactNode {
  const { key, notice } = useSession();
  return key ? <SignedIn key={key} /> : <SignInPage notice={notice} />;
}
