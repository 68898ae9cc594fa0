package io.bennu.engine.compaction;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Archive;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves what only HISTORY keeps of a row into {@link Archive}s, so that the row stays small. */
final class Archiver {
  private final RowVersions versions;
  private final long cut;

  /**
   * For each version that may be archived, the greatest timestamp and commit among its replacers.
   */
  private final @Nullable End[] replaced;

  private final List<Version> remaining = new ArrayList<>();
  private final List<Archive> archives = new ArrayList<>();

  /**
   * Writes archives of about {@code archiveBytes} each, for a compaction at the commit {@code cut}.
   */
  Archiver(
      RowVersions versions, Succession succession, int archiveBytes, long cut, BlobStore blobs) {
    this.versions = versions;
    this.cut = cut;
    this.replaced = new End[versions.size()];
    succession.start(versions, cut);
    for (int index = versions.size() - 1; index >= 0; index--) {
      End end = replacement(succession, succession.enter(index));
      // A version after which the row lapses stays, as it alone tells when.
      replaced[index] = versions.expiresAt(index) == Ttl.NEVER ? end : null;
    }
    List<Integer> chosen = new ArrayList<>();
    long chosenBytes = 0;
    for (int from = 0, to = 0; from < versions.size(); from = to) {
      boolean archivable = true;
      for (;
          to < versions.size()
              && versions.get(to).commit() == versions.get(from).commit();
          to++) {
        archivable &= replaced[to] != null && !endsWhatRemains(versions.get(to));
      }
      for (int index = from; index < to; index++) {
        if (archivable) {
          chosen.add(index);
          chosenBytes += versions.get(index).byteSize();
        } else {
          remaining.add(versions.get(index));
        }
      }
      if (chosenBytes >= archiveBytes || (to == versions.size() && !chosen.isEmpty())) {
        archives.add(0, write(chosen, blobs));
        chosen.clear();
        chosenBytes = 0;
      }
    }
  }

  /** Such a delete stays too, or the cells before it would seem to have lasted longer. */
  private boolean endsWhatRemains(Version version) {
    return version.isDelete()
        && !remaining.isEmpty()
        && !remaining.get(remaining.size() - 1).isDelete();
  }

  /** Oldest first. */
  List<Version> remaining() {
    return remaining;
  }

  /** Newest first. */
  List<Archive> archives() {
    return archives;
  }

  /** Null unless later versions have replaced all of it. */
  private static @Nullable End replacement(Succession succession, Version version) {
    End last =
        version.isDelete() ? succession.passDelete() : succession.passCell(VersionFinder.MARKER);
    for (int cell = 0; cell < version.cellCount(); cell++) {
      End end = succession.passCell(version.columnId(cell));
      last = last == null || end == null
          ? null
          : new End(
              Math.max(last.timestamp(), end.timestamp()),
              Math.max(last.commit(), end.commit()),
              last.isExpiry() || end.isExpiry());
    }
    return last == null || last.isExpiry() ? null : last;
  }

  private Archive write(List<Integer> indexes, BlobStore blobs) {
    ByteWriter out = new ByteWriter(1024);
    long lastDelete = -1;
    long replacedAt = 0;
    long replacedBy = 0;
    long minCommit = Long.MAX_VALUE;
    for (int index : indexes) {
      Version version = versions.get(index);
      End end = requireNonNull(replaced[index]);
      ChangeList.put(Archive.ROW, version, out);
      lastDelete = version.isDelete() ? version.timestamp() : lastDelete;
      replacedAt =
          Math.max(replacedAt, end.timestamp() > version.timestamp() ? end.timestamp() : 0);
      replacedBy = Math.max(replacedBy, end.commit());
      minCommit = Math.min(minCommit, version.commit());
    }
    return new Archive(
        blobs.create(List.of(out.toArray())),
        versions.get(indexes.get(0)).timestamp(),
        versions.get(indexes.get(indexes.size() - 1)).timestamp(),
        lastDelete,
        replacedAt,
        replacedBy,
        minCommit,
        cut);
  }
}
