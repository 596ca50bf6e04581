import { Morrow, MorrowError, type ClientOptions } from '@morrow/client';
import { MorrowGuard, type MorrowGuardOptions } from './morrow.guard.js';

export interface MorrowOptions extends ClientOptions, MorrowGuardOptions {}

export interface MorrowAsyncOptions<Import, Token, Injected extends unknown[]> {
  imports?: Import[];
  inject?: Token[];
  useFactory: (...injected: Injected) => MorrowOptions | Promise<MorrowOptions>;
}

/** Nest's `DynamicModule`, in every version. */
export interface MorrowDynamicModule<Import = never, Token = never, Injected extends unknown[] = []> {
  module: typeof MorrowModule;
  global: true;
  imports: Import[];
  providers: [
    { provide: symbol; inject: Token[]; useFactory: (...injected: Injected) => unknown },
    { provide: typeof Morrow; inject: symbol[]; useFactory: (options: MorrowOptions) => Morrow },
  ];
  exports: (symbol | typeof Morrow)[];
}

interface Metadata {
  defineMetadata(key: string, value: unknown, target: object): void;
}

const OPTIONS = Symbol('MorrowOptions');

function clientOf(options: MorrowOptions): Morrow {
  // They usually come from variables, which may be unset whatever their type says.
  const missing = (['url', 'key'] as const).find((name) => !options?.[name]);
  if (missing) throw new MorrowError(`MorrowModule needs the option ${missing}.`);
  return new Morrow(options);
}

/** Import it once, and every module can inject `Morrow` and use `MorrowGuard`. */
export class MorrowModule {
  static forRoot(options: MorrowOptions): MorrowDynamicModule {
    return MorrowModule.forRootAsync({ useFactory: () => options });
  }

  static forRootAsync<Import = never, Token = never, Injected extends unknown[] = []>({
    imports = [],
    inject = [],
    useFactory,
  }: MorrowAsyncOptions<Import, Token, Injected>): MorrowDynamicModule<Import, Token, Injected> {
    // What @Inject would say. Only by now is Nest sure to have loaded reflect-metadata.
    (Reflect as unknown as Metadata).defineMetadata('design:paramtypes', [OPTIONS], MorrowGuard);
    return {
      module: MorrowModule,
      global: true,
      imports,
      providers: [
        { provide: OPTIONS, inject, useFactory },
        { provide: Morrow, inject: [OPTIONS], useFactory: clientOf },
      ],
      exports: [OPTIONS, Morrow],
    };
  }
}
