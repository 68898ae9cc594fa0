package io.bennu.cluster.oracle;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/** The few facts that say what else in the oracle's region counts. They are stored as one cell. */
final class Root {
  private static final int FORMAT = 1;

  final String databaseId;

  /** No time or number of a later millisecond has been given out. */
  long ceilingMillis;

  /** Entries with a greater number belong to a change that did not finish. */
  long catalogVersion;

  /** The last transaction that committed with a change to the catalog. This is its first record. */
  long definedTransaction;

  long definedCommit;

  /** No later commit has locked rows. */
  long lockedUpTo;

  Oracle.Marks marks = new Oracle.Marks(0, 0);
  long forgottenBelow;

  Root(String databaseId) {
    this.databaseId = databaseId;
  }

  byte[] toBytes() {
    ByteWriter out = new ByteWriter(128);
    out.putCount(FORMAT);
    out.putString(databaseId);
    out.putLong(ceilingMillis);
    out.putLong(catalogVersion);
    out.putLong(definedTransaction);
    out.putLong(definedCommit);
    out.putLong(lockedUpTo);
    out.putLong(marks.oldestRead());
    out.putLong(marks.oldestTransaction());
    out.putLong(forgottenBelow);
    return out.toArray();
  }

  static Root read(ByteReader in) {
    int format = in.getCount();
    if (format != FORMAT) {
      throw SqlError.CANNOT_CONNECT.with(
          "The database has format %d, and this bennu-hbase.jar reads format %d. Install the version that wrote it, or a later one."
              .formatted(format, FORMAT));
    }
    Root root = new Root(in.getString());
    root.ceilingMillis = in.getLong();
    root.catalogVersion = in.getLong();
    root.definedTransaction = in.getLong();
    root.definedCommit = in.getLong();
    root.lockedUpTo = in.getLong();
    root.marks = new Oracle.Marks(in.getLong(), in.getLong());
    root.forgottenBelow = in.getLong();
    return root;
  }
}
