package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;

/**
 * Versions of one often-written row that only wait for their HISTORY to run out. They lie in a blob
 * of their own, which no compaction rewrites and no read of the present opens. The versions that
 * one commit made of the row are archived together or not at all.
 *
 * @param lastDelete the greatest timestamp of a delete among them, or -1
 * @param replacedAt none of these was visible from this timestamp on
 * @param replacedBy the greatest commit number among these and the versions that replaced them
 * @param madeAt the commit at which it was judged that only HISTORY keeps them
 */
public record Archive(
    Blob blob,
    long minTimestamp,
    long maxTimestamp,
    long lastDelete,
    long replacedAt,
    long replacedBy,
    long minCommit,
    long madeAt) {
  /** The row number under which the versions are listed. */
  public static final int ROW = 0;

  static Archive read(ByteReader in, BlobStore blobs) {
    return new Archive(
        blobs.open(in),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong());
  }

  void write(ByteWriter out) {
    blob.writeReference(out);
    out.putLong(minTimestamp);
    out.putLong(maxTimestamp);
    out.putLong(lastDelete);
    out.putLong(replacedAt);
    out.putLong(replacedBy);
    out.putLong(minCommit);
    out.putLong(madeAt);
  }

  /** Oldest first. */
  ChangeList versions() {
    return blob.get(0, ChangeList::fromBytes);
  }
}
