import { Module } from '@nestjs/common';
import { TimerConsumer } from './timer.consumer.js';
import { TimerService } from './timer.service.js';

@Module({ controllers: [TimerConsumer], providers: [TimerService] })
export class TimerModule {}
