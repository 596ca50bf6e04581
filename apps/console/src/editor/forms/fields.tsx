import { Badge, NativeSelect, Stack, Textarea, TextInput } from '@mantine/core';
import { mergeRefs } from '@mantine/hooks';
import { ChevronDown } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { ZonePicker } from '../../components/zone-picker.js';
import type { Field } from '../draft/field.js';
import { isMapping, isSame, listOf, textOf } from '../draft/value.js';
import { durationText } from '../draft/wait.js';
import { useEditor } from '../editor.context.js';
import { invalidIf } from './open-form.js';
import { TokenPicker } from './token-picker.js';

export interface FieldProps {
  field: Field;
  label: string;
  hint?: string;
  placeholder?: string;
  /** An optional field leaves the draft when it is emptied. */
  required?: boolean;
}

export interface TextFieldProps extends FieldProps {
  /** Offers the token picker. Liquid goes in braces, and CEL without. */
  tokens?: 'liquid' | 'cel';
  rows?: number;
  code?: boolean;
  hideLabel?: boolean;
  /** Why the text is not in the draft. */
  error?: string;
  inputMode?: 'decimal';
}

const HINT_BELOW: ('label' | 'input' | 'description' | 'error')[] = ['label', 'input', 'error', 'description'];

export function TextField(props: TextFieldProps): ReactNode {
  const { field, label, hint, placeholder, required, tokens, rows, code, hideLabel, error, inputMode } = props;
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const { text } = field;
  // A one-line input would drop the line breaks of a text that was written in YAML, and changing inputs the focus.
  const [hasLines, setHasLines] = useState(false);
  if (!hasLines && text.includes('\n')) setHasLines(true);

  function insert(token: string): void {
    const before =
      text.slice(0, input.current?.selectionStart ?? undefined) + (tokens === 'cel' ? token : `{{ ${token} }}`);
    const after = text.slice(input.current?.selectionEnd ?? text.length);
    flushSync(() => field.set(before + after));
    input.current?.focus();
    input.current?.setSelectionRange(before.length, before.length);
  }

  const shared = {
    ref: mergeRefs(input, invalidIf(error)),
    ...(hideLabel ? { 'aria-label': label } : { label }),
    placeholder,
    inputMode,
    description: hint,
    inputWrapperOrder: HINT_BELOW,
    error: error ?? field.error,
    value: text,
    className: code || tokens === 'cel' ? 'code-input' : undefined,
    spellCheck: false,
    autoComplete: 'off',
    rightSection: tokens && <TokenPicker label={label} onPick={insert} />,
    onChange: ({ target }: { target: { value: string } }) => field.set(target.value || (required ? '' : undefined)),
  };
  if (!rows && !hasLines) return <TextInput {...shared} />;
  const rightSectionProps = { style: { alignItems: 'flex-start', paddingTop: 4 } };
  return <Textarea {...shared} autosize minRows={rows} maxRows={16} rightSectionProps={rightSectionProps} />;
}

export const TemplateField = (props: TextFieldProps): ReactNode => <TextField tokens="liquid" {...props} />;
export const ConditionField = (props: TextFieldProps): ReactNode => <TextField tokens="cel" {...props} />;

export function DurationField({ field, ...props }: TextFieldProps): ReactNode {
  return <TextField field={field.as(durationText, (text) => text)} {...props} />;
}

interface ParsedFieldProps extends TextFieldProps {
  show: (value: unknown) => string;
  /** Throws for text that is not a value yet, which then stays out of the draft. */
  read: (text: string) => unknown;
}

interface Typed {
  text: string;
  fault?: string;
  /** The field's value since that text. Absent until the keystroke has reached the field. */
  for?: { value: unknown };
}

/** Keeps the text as it is typed, since the value that it stands for may be spelled otherwise. */
export function ParsedField({ field, show, read, ...props }: ParsedFieldProps): ReactNode {
  const { value } = field;
  const afresh = (): Typed => ({ text: field.isSet ? show(value) : '', for: { value } });
  const [typed, setTyped] = useState(afresh);
  if (!typed.for) setTyped({ ...typed, for: { value } });
  else if (!isSame(typed.for.value, value)) setTyped(afresh());

  function type(text: string): void {
    try {
      field.set(text.trim() ? read(text) : props.required ? '' : undefined);
      setTyped({ text });
    } catch (error) {
      setTyped({ text, fault: (error as Error).message });
    }
  }
  return <TextField {...props} field={field.through(typed.text, (text) => type(textOf(text)))} error={typed.fault} />;
}

/** Commas inside quotes and tokens do not separate. */
const splitList = (text: string): string[] =>
  (text.match(/(?:"[^"]*"|\{\{.*?\}\}|\{%.*?%\}|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);

interface ListFieldProps extends TextFieldProps {
  /** By default, one item is written without a list around it. */
  write?: (items: string[]) => unknown;
}

export function ListField({
  write = (items) => (items.length === 1 ? items[0] : items),
  ...props
}: ListFieldProps): ReactNode {
  return (
    <ParsedField
      show={(value) => listOf(value).map(textOf).join(', ')}
      read={(text) => write(splitList(text))}
      {...props}
    />
  );
}

export function StatusesField(props: FieldProps): ReactNode {
  return (
    <ListField placeholder="e.g. 404, 409" write={(items) => items.map((item) => Number(item) || item)} {...props} />
  );
}

/** Text that is no number goes into the draft as it is, where the check says what is wrong with it. */
export function NumberField(props: FieldProps): ReactNode {
  const read = (text: string): unknown => (/^\s*(\d{1,15}(\.\d*)?|\.\d+)\s*$/.test(text) ? Number(text) : text);
  return <ParsedField inputMode="decimal" show={textOf} read={read} {...props} />;
}

/** The choice `''` leaves the draft. A value that is none of the choices, such as a token, is one more, and stays one. */
export function ChoiceField({
  field,
  label,
  hint,
  choices,
}: FieldProps & { choices: Record<string, string> }): ReactNode {
  const value = isMapping(field.value) ? 'As in the YAML' : field.text;
  const [written] = useState(Object.hasOwn(choices, value) ? undefined : { text: value, value: field.value });
  const others = [written?.text ?? value, value].filter((text) => !Object.hasOwn(choices, text));
  const data = Object.entries({ ...Object.fromEntries(others.map((text) => [text, text])), ...choices });
  return (
    <NativeSelect
      {...{ label, value, description: hint, error: field.error, inputWrapperOrder: HINT_BELOW }}
      data={data.map(([key, text]) => ({ value: key, label: text }))}
      onChange={({ target }) => field.set(target.value === written?.text ? written.value : target.value || undefined)}
    />
  );
}

/** The same, with a default, whether or not the draft spells it out: the first choice, unless `usual` is given. */
export function DefaultedField({
  field,
  usual,
  ...props
}: FieldProps & { choices: Record<string, string>; usual?: string }): ReactNode {
  const first = usual ?? Object.keys(props.choices)[0];
  return (
    <ChoiceField
      {...props}
      field={field.as(
        (value) => value ?? first,
        (value) => (value === first ? undefined : value),
      )}
    />
  );
}

export function ZoneField({ field, inherited, hint }: { field: Field; inherited: string; hint?: string }): ReactNode {
  return (
    <ZonePicker
      {...{ description: hint, inputWrapperOrder: HINT_BELOW, placeholder: inherited }}
      {...{ value: field.text, error: field.error }}
      onChange={(zone) => field.set(zone || undefined)}
    />
  );
}

export function CalendarField({ field }: { field: Field }): ReactNode {
  const names = Object.keys(useEditor().settings.calendars);
  const choices = { '': 'Monday to Friday', ...Object.fromEntries(names.map((name) => [name, name])) };
  return <ChoiceField field={field} label="Business days" choices={choices} />;
}

/** Settings that most steps do without. It starts open when one of them is in use. */
export function Fold({ title, of, children }: { title: string; of: Field[]; children: ReactNode }): ReactNode {
  const isUsed = of.some(({ isSet }) => isSet);
  const [isOpen, setOpen] = useState(isUsed);
  return (
    <details className="fold" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {title} {isUsed && !isOpen && <Badge color="gray">In use</Badge>}
        <ChevronDown size={16} />
      </summary>
      <Stack gap="sm" pb="md">
        {children}
      </Stack>
    </details>
  );
}
