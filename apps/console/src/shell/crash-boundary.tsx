import { Component, type ReactNode } from 'react';
import { Failure } from '../components/failure.js';

/** Keeps the menu alive when a page throws, or when an upgrade has removed the page's script. */
export class CrashBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <Failure title="This page could not be shown" error={error} retry={() => location.reload()} />;
  }
}
