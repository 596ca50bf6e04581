// A Nest application that has Morrow call it back later. docs/nest.md says how to run it.
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { MorrowModule } from 'morrow/nest';
import { RemindersController } from './reminders.controller';
import { Settings, SettingsModule } from './settings';

@Module({
  imports: [
    SettingsModule,
    MorrowModule.forRootAsync({
      imports: [SettingsModule],
      inject: [Settings],
      useFactory: (settings: Settings) => settings.morrow,
    }),
  ],
  controllers: [RemindersController],
})
class AppModule {}

async function main() {
  // The guard verifies the bytes that were signed.
  const app = await NestFactory.create(AppModule, { rawBody: true });
  await app.listen(app.get(Settings).port, '127.0.0.1');
}

void main();
