package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.List;

/**
 * A piece of the catalog's changes.
 *
 * @param restarted whether it starts the whole catalog, as the front was too far behind
 * @param base the version since which the front needs to hear of removals
 * @param cursor where the next piece starts; after the last one, the catalog's version
 */
record Changes(
    boolean restarted, long base, long cursor, boolean last, List<Oracle.Entry> entries) {
  void write(ByteWriter out) {
    out.putBoolean(restarted);
    out.putLong(base);
    out.putLong(cursor);
    out.putBoolean(last);
    Messages.putEntries(out, entries);
  }

  static Changes read(ByteReader in) {
    return new Changes(
        in.getBoolean(), in.getLong(), in.getLong(), in.getBoolean(), Messages.getEntries(in));
  }
}
