import { expect, it } from '@jest/globals';
import { EgressPolicy } from './egress.js';

const permits = (allow: string[], address: string, host = 'example.com') =>
  new EgressPolicy(allow).permits(host, address);

it.each([
  ...['0.0.0.0', '10.1.2.3', '100.64.0.1', '127.0.0.1', '169.254.169.254', '172.31.255.255', '192.168.1.1'],
  ...['198.18.0.1', '224.0.0.1', '255.255.255.255', '0x7f.1', '2130706433', '017700000001', '127.1'],
  ...['::', '::1', '[::1]', '0:0:0:0:0:0:0:1', 'fe80::1%eth0', 'fd00:ec2::254', 'ff02::1', 'fec0::1', '2001:db8::1'],
  ...['::ffff:127.0.0.1', '::FFFF:a00:1', '::127.0.0.1', '64:ff9b::a9fe:a9fe', '64:ff9b::', '64:ff9b:1::808:808'],
  ...['2002:7f00:1::', '2002:c0a8:101::1', '2002::', '2001:0:4136:e378::1', 'not an address', ''],
])('refuses %s by default', (address) => {
  expect(permits([], address)).toBe(false);
});

it.each([
  '8.8.8.8',
  '172.32.0.1',
  '100.128.0.1',
  '2606:4700::1111',
  '::ffff:8.8.8.8',
  '64:ff9b::808:808',
  '2002:808:808::1',
])('permits %s by default', (address) => expect(permits([], address)).toBe(true));

it('permits the listed addresses and ranges, and no others', () => {
  const allow = ['127.0.0.1', '10.0.0.0/8', 'fd00::/8', '[::1]'];
  const addresses = [
    '127.0.0.1',
    '::ffff:127.0.0.1',
    '10.9.9.9',
    'fd12::1',
    '::1',
    '127.0.0.2',
    '192.168.0.1',
    'fc00::1',
  ];
  expect(addresses.filter((address) => !permits(allow, address))).toEqual(['127.0.0.2', '192.168.0.1', 'fc00::1']);
});

it('permits a listed name wherever it leads', () => {
  const allow = ['Billing.Internal', '*.svc.local'];
  const hosts = ['billing.internal', 'billing.internal.', 'a.b.svc.local', 'x.billing.internal', 'evilsvc.local'];
  expect(hosts.filter((host) => !permits(allow, '10.0.0.1', host))).toEqual(['x.billing.internal', 'evilsvc.local']);
});

it.each(['http://billing', 'billing:8080', '10.0.0.0/33', '10.1/16', 'billing/8', '*', '*.10.0.0.1', 'a@b'])(
  'names the setting when an entry is %s',
  (entry) => expect(() => new EgressPolicy([entry])).toThrow(`MORROW_EGRESS_ALLOW: "${entry}"`),
);
