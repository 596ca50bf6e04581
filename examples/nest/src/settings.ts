import { Injectable, Module } from '@nestjs/common';

@Injectable()
export class Settings {
  readonly port = Number(process.env.PORT ?? 3000);
  /** Where Morrow reaches this application. */
  readonly ownUrl = `http://127.0.0.1:${this.port}`;
  readonly morrow = {
    url: process.env.MORROW_URL ?? 'http://127.0.0.1:7070',
    key: process.env.MORROW_API_KEY ?? '',
    signingSecret: process.env.MORROW_SIGNING_SECRET,
  };
}

@Module({ providers: [Settings], exports: [Settings] })
export class SettingsModule {}
