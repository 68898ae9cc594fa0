package io.bennu.engine.compaction;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Retention;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Archive;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.Stamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves what only HISTORY keeps of a row into {@link Archive}s, so that the row stays small. */
final class Archiver {
  private final List<Version> versions;

  /**
   * For each version that may be archived, the greatest timestamp and commit among its replacers.
   */
  private final @Nullable Stamp[] replaced;

  private final List<Version> remaining = new ArrayList<>();
  private final List<Archive> archives = new ArrayList<>();

  /** Writes archives of about {@code archiveBytes} each. */
  Archiver(List<Version> newestFirst, Retention retention, int archiveBytes, BlobStore blobs) {
    this.versions = newestFirst;
    this.replaced = new Stamp[versions.size()];
    Succession succession = new Succession(versions, retention);
    Arrays.setAll(replaced, index -> replacement(succession, index));
    List<Integer> chosen = new ArrayList<>();
    long chosenBytes = 0;
    for (int from = 0, to = 0; from < versions.size(); from = to) {
      boolean archivable = true;
      for (;
          to < versions.size()
              && versions.get(to).commit() == versions.get(from).commit();
          to++) {
        archivable &= replaced[to] != null;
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
        archives.add(write(chosen, blobs));
        chosen.clear();
        chosenBytes = 0;
      }
    }
  }

  /** Newest first. */
  List<Version> remaining() {
    return remaining;
  }

  /** Newest first. */
  List<Archive> archives() {
    return archives;
  }

  private @Nullable Stamp replacement(Succession succession, int index) {
    Version version = versions.get(index);
    List<@Nullable Version> replacers = new ArrayList<>();
    replacers.add(
        version.isDelete()
            ? succession.passDelete(index)
            : succession.passCell(index, Succession.MARKER));
    for (int columnId : version.columnIds()) {
      replacers.add(succession.passCell(index, columnId));
    }
    long timestamp = version.timestamp();
    long commit = version.commit();
    for (Version replacer : replacers) {
      if (replacer == null) {
        return null;
      }
      timestamp = Math.max(timestamp, replacer.timestamp());
      commit = Math.max(commit, replacer.commit());
    }
    return new Stamp(timestamp, commit, false);
  }

  private Archive write(List<Integer> indexes, BlobStore blobs) {
    ChangeList list = ChangeList.EMPTY;
    long replacedAt = Long.MIN_VALUE;
    long replacedBy = 0;
    for (int i = indexes.size() - 1; i >= 0; i--) {
      Version version = versions.get(indexes.get(i));
      Stamp stamp = requireNonNull(replaced[indexes.get(i)]);
      list = list.append(Archive.ROW, version.data(), version.start());
      replacedAt = Math.max(replacedAt, stamp.timestamp());
      replacedBy = Math.max(replacedBy, stamp.commit());
    }
    return new Archive(
        blobs.create(List.of(list.toBytes())),
        versions.get(indexes.get(indexes.size() - 1)).timestamp(),
        versions.get(indexes.get(0)).timestamp(),
        replacedAt,
        replacedBy);
  }
}
