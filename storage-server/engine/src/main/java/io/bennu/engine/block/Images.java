package io.bennu.engine.block;

import io.bennu.engine.blob.Part;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The few {@link Image}s that a block has. One is built once reads have spent about as long
 * correcting the block's rows one by one, without a write in between. Any thread may use it: a race
 * only costs work.
 */
public final class Images implements Part {
  /** A past, the present, and one more. */
  private static final int KEPT = 3;

  /** Reads that correct less than this fraction of their rows are quick enough. */
  private static final int WORTHWHILE_FRACTION = 32;

  /** How many rows reads have corrected since the block was last written. */
  private static final class Work {
    long commit;
    long rows;
  }

  private final Consumer<Images> weigh;
  private volatile List<Image> newestFirst = List.of();

  /** For reads that see none of the block's changes in memory, and for those that do. */
  private final Work[] work = {new Work(), new Work()};

  /** {@code weigh} is called whenever it has grown. */
  Images(Consumer<Images> weigh) {
    this.weigh = weigh;
  }

  /** The block's, or null if the read has no use for them. */
  static @Nullable Images toServe(Rows rows, Visibility read) {
    Block block = rows.block();
    if (rows.count() == 1
        || (!rows.isChangedFor(read) && block.isVisible(read))
        || read.commit() == Long.MAX_VALUE
        || read.lifetimes().cellsExpire()
        || lastCommit(rows, read) > read.commit()) {
      return null;
    }
    return block.images();
  }

  /** Names the block's state, as every commit up to it has been applied whole. */
  private static long lastCommit(Rows rows, Visibility read) {
    return Math.max(storedCommit(rows.block()), rows.changes().seenBy(read).lastCommit());
  }

  private static long storedCommit(Block block) {
    return Math.max(block.maxCommit(), block.patch().lastCommit());
  }

  private Work workAt(long commit, Block block) {
    Work done = work[commit == storedCommit(block) ? 0 : 1];
    if (done.commit != commit) {
      done.commit = commit;
      done.rows = 0;
    }
    return done;
  }

  /** The image that serves a read, which it may build first; null if there is none. */
  @Nullable
  Image find(Rows rows, Visibility read) {
    long commit = lastCommit(rows, read);
    if (commit > read.commit()) {
      return null;
    }
    Image found = null;
    List<Image> current = newestFirst;
    for (Image image : current) {
      found = image.isOf(commit, read) ? image : found;
    }
    if (found == null && workAt(commit, rows.block()).rows >= rows.block().rowCount()) {
      workAt(commit, rows.block()).rows = 0;
      long stored = storedCommit(rows.block());
      found = new Image(this, Rows.all(rows.block(), rows.changes()), read, commit);
      newestFirst = Stream.concat(
              Stream.of(found),
              current.stream()
                  .filter(image -> image.lastCommit() == stored || image.lastCommit() >= commit))
          .limit(KEPT)
          .toList();
      grew();
    }
    return found == null || found.hasExpiredRows(read) ? null : found;
  }

  /** Called for a read that found no image. */
  void noteWork(Rows rows, Visibility read, Resolution done) {
    if (done.judgedCount() * WORTHWHILE_FRACTION >= rows.count() || done.hidesRows()) {
      workAt(lastCommit(rows, read), rows.block()).rows += rows.count();
    }
  }

  void grew() {
    weigh.accept(this);
  }

  @Override
  public long byteSize() {
    return 128 + newestFirst.stream().mapToLong(Image::byteSize).sum();
  }
}
