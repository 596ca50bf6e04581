import { Text } from '@mantine/core';
import { offerOf, type ActionKind, type BodyKind, type StepKind } from '@morrow/workflow/language';
import { type ReactNode, useState } from 'react';
import type { Field } from '../draft/field.js';
import {
  ChoiceField,
  ConditionField,
  DefaultedField,
  DurationField,
  Fold,
  ListField,
  StatusesField,
  TemplateField,
} from './fields.js';
import { isFormComplete } from './open-form.js';
import { RepeatForm } from './repeat-form.js';
import { LoginField, PairsField, SecretableField, ValueField } from './structured-fields.js';
import { useOptions } from './use-aside.js';
import { WaitForForm } from './wait-for-form.js';
import { WaitForm } from './wait-form.js';

const METHODS = Object.fromEntries(['POST', 'GET', 'PUT', 'PATCH', 'DELETE'].map((method) => [method, method]));
const JSON_EXAMPLE = 'e.g. { "order": "{{ event.data.id }}" }';
const JSON_HINT = 'JSON. A value that is exactly one token keeps its type';

const allowedHosts = (field: Field): ReactNode => (
  <ListField
    field={field}
    label="Hosts that a token may choose"
    write={(hosts) => hosts}
    placeholder="e.g. api.example.com, *.example.com"
  />
);

function Http({ http }: { http: Field }): ReactNode {
  const isForm = http.at('form').isSet;
  const choose = useOptions(http.only('body', 'form'), isForm ? 'form' : 'json');
  const encoding = http.quiet.through(isForm ? 'form' : 'json', (chosen) =>
    chosen === 'form' ? choose('form', { form: {} }) : choose('json', {}),
  );
  // A GET hides a body that is not in the draft yet.
  const method = http
    .at('method')
    .through(http.at('method').value, (chosen) => isFormComplete() && http.at('method').set(chosen));
  const takesBody = isForm || http.at('body').isSet || http.at('method').text.toUpperCase() !== 'GET';
  return (
    <>
      <SecretableField field={http.at('url')} label="URL" placeholder="e.g. https://api.example.com/hooks" />
      <LoginField field={http.at('auth')} />
      <div className="halves">
        <DefaultedField field={method} label="Method" choices={METHODS} />
        {takesBody && <ChoiceField field={encoding} label="Send as" choices={{ json: 'JSON', form: 'Form fields' }} />}
      </div>
      {isForm && <PairsField field={http.at('form')} label="Form fields" noun="field" required />}
      {takesBody && !isForm && (
        <ValueField field={http.at('body')} label="Body" rows={3} placeholder={JSON_EXAMPLE} hint={JSON_HINT} />
      )}
      <Fold title="Headers and answers" of={['headers', 'timeout', 'accept', 'allowHosts'].map((key) => http.at(key))}>
        <PairsField field={http.at('headers')} label="Headers" noun="header" input={SecretableField} />
        <DurationField field={http.at('timeout')} label="Time-out of each attempt" placeholder="30 seconds" />
        <StatusesField field={http.at('accept')} label="Statuses that succeed besides 2xx" />
        {allowedHosts(http.at('allowHosts'))}
      </Fold>
    </>
  );
}

function Email({ email }: { email: Field }): ReactNode {
  return (
    <>
      <ListField field={email.at('to')} label="To" tokens="liquid" required />
      <TemplateField field={email.at('subject')} label="Subject" required />
      <TemplateField field={email.at('text')} label="Text" rows={4} />
      <Fold
        title="HTML, sender and copies"
        of={['html', 'from', 'replyTo', 'cc', 'headers'].map((key) => email.at(key))}
      >
        <TemplateField field={email.at('html')} label="HTML" rows={3} code />
        <TemplateField field={email.at('from')} label="From" placeholder="The server's usual sender" />
        <TemplateField field={email.at('replyTo')} label="Reply to" />
        <ListField field={email.at('cc')} label="Cc" tokens="liquid" />
        <PairsField field={email.at('headers')} label="Headers" noun="header" />
      </Fold>
    </>
  );
}

function Loop({ list }: { list: Field }): ReactNode {
  const [isWrittenOut] = useState(Array.isArray(list.value));
  return isWrittenOut ? (
    <ValueField field={list} label="For each item of" rows={3} required />
  ) : (
    <ConditionField
      field={list}
      label="For each item of"
      required
      placeholder="e.g. event.data.members"
      hint="A list. Its steps can read item and index"
    />
  );
}

type Form = (step: Field) => ReactNode;

const FORMS: Record<BodyKind, Form> & Partial<Record<ActionKind, Form>> = {
  http: (step) => <Http http={step.at('http')} />,
  email: (step) => <Email email={step.at('email')} />,
  kafka: (step) => (
    <>
      <TemplateField field={step.at('kafka').at('topic')} label="Topic" required />
      <TemplateField field={step.at('kafka').at('key')} label="Key" />
      <ValueField
        field={step.at('kafka').at('value')}
        label="Value"
        rows={3}
        required
        hint="Text is sent as it is, anything else as JSON"
      />
      <PairsField field={step.at('kafka').at('headers')} label="Headers" noun="header" />
    </>
  ),
  emit: (step) => (
    <>
      <TemplateField field={step.at('emit').at('type')} label="Event type" required placeholder="e.g. cart.abandoned" />
      <TemplateField field={step.at('emit').at('subject')} label="Subject" />
      <ValueField
        field={step.at('emit').at('data')}
        label="Data"
        rows={3}
        placeholder={JSON_EXAMPLE}
        hint={JSON_HINT}
      />
    </>
  ),
  set: (step) => <PairsField field={step.at('set')} label="Attributes" noun="attribute" required input={ValueField} />,
  log: (step) => <TemplateField field={step.at('log')} label="Text" rows={2} required />,
  redirect: (step) => (
    <>
      <TemplateField field={step.at('redirect')} label="URL" required placeholder="e.g. https://shop.example/thanks" />
      {allowedHosts(step.at('allowHosts'))}
    </>
  ),
  delay: (step) => <WaitForm field={step.at('delay')} of="delay" />,
  later: (step) => <WaitForm field={step.at('later')} of="later" />,
  waitFor: (step) => <WaitForForm waitFor={step.at('waitFor')} />,
  repeat: (step) => <RepeatForm repeat={step.at('repeat')} />,
  block: (step) => (
    <ConditionField
      field={step.at('if')}
      label="Only if"
      placeholder="e.g. event.data.total > 20"
      hint="Without a condition, its steps always run"
    />
  ),
  loop: (step) => <Loop list={step.at('loop')} />,
  stop: () => <Text c="dimmed">The run ends here, and the steps that have not begun are skipped.</Text>,
};

/** The fields that are particular to a kind of step. An action with no form of its own is edited as one value. */
export const bodyForm = (kind: StepKind, step: Field): ReactNode =>
  FORMS[kind]?.(step) ?? <ValueField field={step.at(kind)} label={offerOf(kind).title} rows={6} required />;
