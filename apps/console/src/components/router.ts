export { guardLeaving, href, mayLeave, useAddress, type Address } from '../api/address.js';

export function navigate(to: string): void {
  location.hash = to;
}
