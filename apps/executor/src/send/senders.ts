import type { Type } from '@nestjs/common';
import type { OutboundKind, RequestOf } from '@morrow/workflow';
import { HttpSender } from './http.sender.js';
import { KafkaSender } from './kafka.sender.js';
import { MailSender } from './mail.sender.js';
import type { Sender } from './sender.js';

export const SENDERS: { [K in OutboundKind]: Type<Sender<RequestOf<K>>> } = {
  http: HttpSender,
  email: MailSender,
  kafka: KafkaSender,
};
