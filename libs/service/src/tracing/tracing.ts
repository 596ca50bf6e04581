export type SpanAttributes = Record<string, string | number | undefined>;

export interface Span {
  /** The W3C header that names this span. */
  readonly traceparent: string;
  /** Whether it begins a trace, having no valid parent. */
  readonly isRoot: boolean;
  /** `error` is a code and never a message, which could quote a secret. */
  end(error?: string, attributes?: SpanAttributes): void;
}

export interface Tracer {
  /** The parent is given outright, since it may have been stored for months. */
  start(name: string, kind: 'consumer' | 'client', traceparent: string | undefined, attributes: SpanAttributes): Span;
  /** Exports what is left, if the collector answers soon. */
  close(): Promise<void>;
}

/** The injection token. With tracing off there is no tracer, and OpenTelemetry is never loaded. */
export abstract class Tracing {
  abstract readonly tracer?: Tracer;
}
