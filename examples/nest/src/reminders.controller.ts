import { Body, Controller, Get, Headers, Param, Post, Put, UseGuards } from '@nestjs/common';
import { Morrow, MorrowGuard } from 'morrow/nest';
import { Settings } from './settings';

@Controller('reminders')
export class RemindersController {
  /** By `webhook-id`, which a repeated call keeps. A real application has a table for this. */
  private readonly received = new Map<string, string>();

  constructor(
    private readonly morrow: Morrow,
    private readonly settings: Settings,
  ) {}

  @Put(':id')
  async schedule(@Param('id') id: string, @Body('text') text: string, @Body('delay') delay: string) {
    const { dueAt } = await this.morrow.later(`reminder-${id}`, {
      delay,
      http: { url: `${this.settings.ownUrl}/reminders/due`, body: { reminder: text } },
    });
    return { dueAt };
  }

  @Post('due')
  @UseGuards(MorrowGuard)
  due(@Headers('webhook-id') id: string, @Body('reminder') text: string) {
    this.received.set(id, text);
  }

  @Get()
  list() {
    return [...this.received.values()];
  }
}
