package io.bennu.engine.feed;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Rows;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.journal.MarkedKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks journals in order, and turns the entries that are wanted into batches of changes. */
final class ChangeScan implements TableScan.PieceReader {
  /** Roughly what gathering a version costs, which moving it to an archive would spare. */
  private static final int NANOS_PER_VERSION = 10;

  private static final int MANY_VERSIONS = 256;

  private final List<Source> sources;
  private final Wanted wanted;
  private final ChangeLayout layout;
  private final Feed.Reader reader;
  private final long rowGoal;
  private long visited;
  private int sourceIndex;
  private Source.@Nullable Walk walk;
  private @Nullable MarkedKeys page;
  private int entry;

  /** A TRUNCATE lies between each source and the next. */
  ChangeScan(
      List<Source> sources, Wanted wanted, ChangeLayout layout, long rowGoal, Feed.Reader reader) {
    this.sources = sources;
    this.wanted = wanted;
    this.layout = layout;
    this.reader = reader;
    this.rowGoal = Math.max(1, rowGoal);
  }

  @Override
  public void open(int piece) {
    enter(0);
  }

  private void enter(int index) {
    sourceIndex = index;
    walk = sources.get(index).walk(wanted, layout, reader);
    page = null;
  }

  @Override
  public @Nullable Batch next() {
    ChangeBatch batch = new ChangeBatch(layout);
    while (batch.isEmpty()) {
      if (reader.cancelled().getAsBoolean()) {
        throw SqlError.CANCELLED.with("The statement was cancelled.");
      }
      MarkedKeys keys = page != null && entry < page.count() ? page : nextPage();
      if (keys != null) {
        readEntries(sources.get(sourceIndex), keys, batch);
      } else if (sourceIndex + 1 < sources.size()) {
        enter(sourceIndex + 1);
        long created =
            sources.get(sourceIndex).table().definition().versions().get(0).commit();
        batch.addWithoutRow(new Mark(created, created));
      } else {
        return null;
      }
    }
    return batch.build();
  }

  private @Nullable MarkedKeys nextPage() {
    Source.Page next = requireNonNull(walk).next();
    page = next == null ? null : next.keys();
    entry = next == null ? 0 : next.first();
    return page;
  }

  private void readEntries(Source source, MarkedKeys keys, ChangeBatch batch) {
    Source.Walk rowsOf = requireNonNull(walk);
    // Up to the goal no entry is read in vain. Past it some were left out, so the steps double.
    long rows = Math.min(Batch.MAX_ROWS, visited < rowGoal ? rowGoal - visited : visited);
    int end = rowsOf.prepare(
        keys,
        entry,
        (int) Math.min(keys.count(), entry + rows),
        each -> isWanted(source, keys, each));
    visited += end - entry;
    long needed = Math.min(wanted.lastCommit(), keys.mark(end - 1).commit());
    RowReplay.Reading reading = layout.reading(source.table());
    BytesVector stored = keys.keys();
    Map<Key, RowReplay> replays = new HashMap<>();
    for (; entry < end && !batch.isFull(); entry++) {
      Rows row = isWanted(source, keys, entry) ? rowsOf.find(stored, entry) : null;
      if (row == null) {
        continue;
      }
      Mark mark = keys.mark(entry);
      Key key = Key.copyOf(stored.data(), stored.start(entry), stored.end(entry));
      RowReplay replay = replays.remove(key);
      replay = replay == null ? reader.busyRows().take(key) : replay;
      if (replay == null || !replay.goesOnWith(mark.commit(), reading)) {
        replay = new RowReplay(row, reading, mark.commit(), needed, wanted.lastCommit());
        if (replay.versionsRead() > MANY_VERSIONS && row.changes().touches(row.from())) {
          long nanos = (long) NANOS_PER_VERSION * replay.versionsRead();
          rowsOf.noteWaste(stored, entry, nanos);
        }
      }
      RowReplay.Step step = replay.step(row, mark.commit());
      if (step != null) {
        batch.add(mark, row, step);
      }
      if (!replay.isDone()) {
        replays.put(key, replay);
      }
    }
    replays.forEach(reader.busyRows()::offer);
  }

  private boolean isWanted(Source source, MarkedKeys keys, int index) {
    BytesVector stored = keys.keys();
    int start = stored.start(index) + source.table().rowKeys().saltBytes();
    if (!wanted.hasKey(stored.data(), start, stored.end(index))) {
      return false;
    }
    Mark mark = keys.mark(index);
    return wanted.start().admits(mark)
        && mark.commit() <= wanted.lastCommit()
        && wanted.mayLieBetween(mark, mark, layout);
  }
}
