// The address's fragment names a page and perhaps a table. It holds no key and no SQL, as the
// browser remembers it.

export const linkTo = (page, {schema, name}) => `#${new URLSearchParams({page, schema, name})}`;

export function currentPlace() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return {page: parts.get('page') ?? 'sql', schema: parts.get('schema') ?? '', name: parts.get('name') ?? ''};
}
