package io.bennu.conformance.grants;

/** A way into a database. */
enum Door {
  EMBEDDED,
  SERVER,
  THIN,
  STOCK,
  CONSOLE,
  /** The wire protocol, with plans that are made from the admin's catalog. */
  WIRE,
  /** A cluster's URL, so that the session runs in a region server. */
  HOSTED,
  /** Likewise, with plans that are made from the admin's catalog. */
  HOSTED_WIRE,
  /** A server in front of a cluster, which the admin does not go through. */
  FRONTED;

  boolean isWire() {
    return this == WIRE || this == HOSTED_WIRE;
  }

  boolean isOnCluster() {
    return this == HOSTED || this == HOSTED_WIRE || this == FRONTED;
  }
}
