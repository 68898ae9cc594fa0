package io.bennu.conformance.grants;

/** A way into a database. */
enum Door {
  EMBEDDED,
  SERVER,
  THIN,
  STOCK,
  CONSOLE,
  /** The wire protocol, with plans that are made from the admin's catalog. */
  WIRE
}
