package io.bennu.exec.aggregate;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/** A {@link Summary} whose state can go to another process, which then finishes the aggregate. */
abstract class PortableSummary extends Summary {
  /** Writes a group's state. */
  abstract void export(int group, ByteWriter out);

  /** Adds to a group what another summary of the same call has {@link #export exported}. */
  abstract void addExported(int group, ByteReader in);
}
